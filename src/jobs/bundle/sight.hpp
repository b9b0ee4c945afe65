// One camera's sight of one point: the residual and its analytic derivatives, for both processors.
//
// P = R X + t, p = -(P.x, P.y) / P.z, and the pixel is f (1 + k1 |p|^2 + k2 |p|^4) p. A camera's step is in
// its own frame, P <- exp(w) P + v. So the derivatives need no trigonometry, and do not depend on how far the
// scene lies from the origin. They cost so little that they are made anew for each use: stored, they would be
// 192 bytes an observation to read.
#pragma once

#include <cmath>

#include "yoke/core/bundle_problem.hpp"
#include "yoke/core/math.hpp"

namespace yoke::detail::bundling {

inline constexpr int camera_size = bundle_camera_size;

struct Pair {
  double x, y;
};
struct Triple {
  double x, y, z;
};

YOKE_HD Pair operator+(Pair a, Pair b) { return {a.x + b.x, a.y + b.y}; }
YOKE_HD Pair operator-(Pair a, Pair b) { return {a.x - b.x, a.y - b.y}; }
YOKE_HD Pair operator*(double s, Pair a) { return {s * a.x, s * a.y}; }
YOKE_HD double dot(Pair a, Pair b) { return yoke::fma(a.x, b.x, a.y * b.y); }

YOKE_HD Triple operator+(Triple a, Triple b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
YOKE_HD Triple operator-(Triple a, Triple b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
YOKE_HD Triple operator*(double s, Triple a) { return {s * a.x, s * a.y, s * a.z}; }
YOKE_HD double dot(Triple a, Triple b) { return yoke::fma(a.x, b.x, yoke::fma(a.y, b.y, a.z * b.z)); }
YOKE_HD Triple cross(Triple a, Triple b) {
  return {yoke::fma(a.y, b.z, -(a.z * b.y)), yoke::fma(a.z, b.x, -(a.x * b.z)),
          yoke::fma(a.x, b.y, -(a.y * b.x))};
}
/// s a + b.
YOKE_HD Triple add_scaled(double s, Triple a, Triple b) {
  return {yoke::fma(s, a.x, b.x), yoke::fma(s, a.y, b.y), yoke::fma(s, a.z, b.z)};
}
YOKE_HD Triple triple_at(const double* three) { return {three[0], three[1], three[2]}; }

/// A camera with its rotation as the rows of a matrix.
struct alignas(16) Pose {
  Triple rows[3], translation;
  double focal, k1, k2;

  YOKE_HD Triple turn(Triple a) const { return {dot(rows[0], a), dot(rows[1], a), dot(rows[2], a)}; }
  YOKE_HD Triple turn_back(Triple a) const {
    return add_scaled(a.x, rows[0], add_scaled(a.y, rows[1], a.z * rows[2]));
  }
};

/// Nine numbers that go with a camera's step.
struct Nine {
  double at[camera_size];
};

struct Model {
  double huber = 0;              ///< Or 0 for none.
  double intrinsics_weight = 1;  ///< Or 0 if they are fixed.
};

/// J_c and J_p are the residual's derivatives by the camera's step and by the point. With Huber's loss, all
/// three are scaled by the root of the loss's slope, which makes it a problem of least squares.
class Sight {
 public:
  YOKE_HD Sight(const Pose& pose, Triple point, Pair seen, Model model)
      : Sight(pose, point, seen, model, model.huber > 0) {}
  /// For a loop that must have no branch.
  YOKE_HD Sight(const Pose& pose, Triple point, Pair seen, Model model, bool has_loss)
      : pose_(pose), local_(pose.turn(point) + pose.translation) {
    const double shrink = -1 / local_.z;
    plane_ = {shrink * local_.x, shrink * local_.y};
    const double square = dot(plane_, plane_);
    const double distortion = yoke::fma(square, yoke::fma(square, pose.k2, pose.k1), 1.0);
    residual = pose.focal * distortion * plane_ - seen;
    cost = dot(residual, residual) / 2;
    double weight = 1;
    if (has_loss) {
      const double length = std::sqrt(2 * cost);
      cost = where(length > model.huber, model.huber * (length - model.huber / 2), cost);
      weight = std::sqrt(model.huber / yoke::max(length, model.huber));
      residual = weight * residual;
    }
    const double scale = weight * pose.focal * shrink, even = scale * distortion;
    const Pair radial = 2 * scale * yoke::fma(2 * square, pose.k2, pose.k1) * plane_;
    const Pair across{yoke::fma(radial.x, plane_.x, even), radial.x * plane_.y};
    const Pair up{across.y, yoke::fma(radial.y, plane_.y, even)};
    across_ = {across.x, across.y, dot(across, plane_)};
    up_ = {up.x, up.y, dot(up, plane_)};
    const double free = model.intrinsics_weight * weight, by_k1 = free * pose.focal * square;
    by_intrinsics_ = {free * distortion, by_k1, by_k1 * square};
  }

  /// J_c times a step.
  YOKE_HD Pair by_camera(const double* step) const {
    return by_local(cross(triple_at(step), local_) + triple_at(step + 3)) +
           dot(by_intrinsics_, triple_at(step + 6)) * plane_;
  }
  /// J_p times a step.
  YOKE_HD Pair by_point(Triple step) const { return by_local(pose_.turn(step)); }

  /// The transposes of J_c and J_p, times an error.
  YOKE_HD Nine onto_camera(Pair error) const { return onto_camera(onto_local(error), dot(plane_, error)); }
  YOKE_HD Triple onto_point(Pair error) const { return pose_.turn_back(onto_local(error)); }

  /// Row 0 or 1 of each.
  YOKE_HD Nine camera_row(int row) const {
    return row == 0 ? onto_camera(across_, plane_.x) : onto_camera(up_, plane_.y);
  }
  YOKE_HD Triple point_row(int row) const { return pose_.turn_back(row == 0 ? across_ : up_); }

  Pair residual;
  double cost;

 private:
  YOKE_HD Pair by_local(Triple move) const { return {dot(across_, move), dot(up_, move)}; }
  YOKE_HD Triple onto_local(Pair error) const { return add_scaled(error.x, across_, error.y * up_); }
  YOKE_HD Nine onto_camera(Triple force, double outward) const {
    const Triple torque = cross(local_, force), lens = outward * by_intrinsics_;
    return {{torque.x, torque.y, torque.z, force.x, force.y, force.z, lens.x, lens.y, lens.z}};
  }

  const Pose& pose_;
  Triple local_;
  Pair plane_;
  Triple across_, up_;    // the derivatives by P
  Triple by_intrinsics_;  // each times `plane_`
};

}  // namespace yoke::detail::bundling
