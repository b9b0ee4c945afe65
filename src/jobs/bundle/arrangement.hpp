// A problem's observations in the order in which the sweeps take them: by point, with the points by their
// first camera, so that a slab sees few cameras.
#pragma once

#include <vector>

#include "jobs/arrays/steps.hpp"
#include "jobs/bundle/tables.hpp"

namespace yoke::detail::bundling {

/// See Runs.
struct RunList {
  View<Term> terms;
  std::vector<std::int32_t> starts, key_starts, by_key;
  std::vector<std::int32_t> slab_starts;  ///< Of each slab's runs.

  Index size() const { return std::ssize(by_key); }
};

/// The key of the cameras i <= j.
constexpr Index pair_key(Index i, Index j) { return j * (j + 1) / 2 + i; }

/// Each point's observations, of a problem on the host whose indices are right.
class Tracks {
 public:
  Tracks(const BundleView<const double>& problem, const Parallel& parallel);

  Index points() const { return std::ssize(starts_) - 1; }
  Index length(Index point) const { return starts_.data()[point + 1] - starts_.data()[point]; }
  /// The problem's number for a point's observation `n`.
  Index observation(Index point, Index n) const {
    const Index place = starts_.data()[point] + n;
    return sorted_.empty() ? place : sorted_.data()[place];
  }

 private:
  std::vector<std::int32_t> starts_, sorted_;  // the second is empty if the problem is in order, as is usual
};

/// Its large arrays are the steps' host memory.
struct Arrangement {
  /// Pairs of cameras are only for Cholesky.
  Arrangement(Steps& steps, const BundleView<const double>& problem, const Tracks& tracks, bool has_pairs);

  Index slabs() const { return std::ssize(slab_starts) - 1; }
  Span span(Index first_slab, Index end_slab) const;
  Index observations_before(Index slab) const { return point_starts.data()[slab_starts.data()[slab]]; }

  Index cameras, pairs;
  std::vector<std::int32_t>
      order;  ///< The problem's number for each point. Those that none sees are left out.
  std::vector<std::int32_t> point_starts, slab_starts;
  View<std::int32_t> camera_of;
  View<Pair> pixels;
  RunList by_camera, by_pair;
};

}  // namespace yoke::detail::bundling
