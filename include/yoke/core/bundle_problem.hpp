// Cameras, points, and where each camera saw each point, as "Bundle Adjustment in the Large" defines them.
#pragma once

#include <cstdint>
#include <vector>

#include "yoke/core/view.hpp"

namespace yoke {

/// A rotation as its axis times its angle, a translation, a focal length f, and radial distortions k1 and k2.
inline constexpr int bundle_camera_size = 9;

/// Each array may be in host or GPU memory. `T` is double, or const double for cameras and points that are
/// only read.
template <class T>
struct BundleView {
  View<T> cameras;                          ///< Nine numbers each.
  View<T> points;                           ///< Three each.
  View<const std::int32_t> camera_indices;  ///< One for each observation, from 0.
  View<const std::int32_t> point_indices;   ///< Likewise.
  View<const double> pixels;                ///< Two for each observation, from the image's centre.

  Index camera_count() const { return cameras.size / bundle_camera_size; }
  Index point_count() const { return points.size / 3; }
  Index observation_count() const { return camera_indices.size; }

  template <class Const>
    requires std::is_same_v<Const, const T>
  operator BundleView<Const>() const {
    return {cameras, points, camera_indices, point_indices, pixels};
  }
};

/// The same arrays, owned, on the host.
struct BundleProblem {
  std::vector<double> cameras, points;
  std::vector<std::int32_t> camera_indices, point_indices;
  std::vector<double> pixels;

  BundleView<double> view() { return {cameras, points, camera_indices, point_indices, pixels}; }
  BundleView<const double> view() const { return {cameras, points, camera_indices, point_indices, pixels}; }
  operator BundleView<double>() & { return view(); }
  operator BundleView<const double>() const { return view(); }
};

}  // namespace yoke
