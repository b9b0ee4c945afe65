#include "jobs/bundle/cameras.hpp"

#include <algorithm>

namespace yoke::detail::bundling {
namespace {

struct Quaternion {
  double real;
  Triple axis;
};

Quaternion quaternion_of(Triple turn) {
  const double angle = std::sqrt(dot(turn, turn));
  return {std::cos(angle / 2), (angle > 0 ? std::sin(angle / 2) / angle : 0.5) * turn};
}

// Of at most half a turn.
Triple turn_of(Quaternion q) {
  const double sine = std::sqrt(dot(q.axis, q.axis));
  const double scale = sine > 0 ? 2 * std::atan2(sine, std::abs(q.real)) / sine : 2;
  return std::copysign(scale, q.real) * q.axis;
}

Quaternion product(Quaternion a, Quaternion b) {
  return {a.real * b.real - dot(a.axis, b.axis), a.real * b.axis + b.real * a.axis + cross(a.axis, b.axis)};
}

}  // namespace

Pose pose_of(const double* camera) {
  const auto [w, axis] = quaternion_of(triple_at(camera));
  const auto [x, y, z] = axis;
  return {{{1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)},
           {2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)},
           {2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)}},
          triple_at(camera + 3),
          camera[6],
          camera[7],
          camera[8]};
}

void move_camera(const double* camera, const double* step, double* moved) {
  Triple placing[] = {triple_at(camera), triple_at(camera + 3)};
  if (std::any_of(step, step + 3, [](double each) { return each != 0; })) {
    const Quaternion turn = quaternion_of(triple_at(step));
    const Triple twice = 2 * cross(turn.axis, placing[1]);
    placing[0] = turn_of(product(turn, quaternion_of(placing[0])));
    placing[1] = placing[1] + (turn.real * twice + cross(turn.axis, twice));
  }
  std::memcpy(moved, placing, sizeof placing);
  for (int k = 3; k < camera_size; ++k) moved[k] = (k < 6 ? moved[k] : camera[k]) + step[k];
}

}  // namespace yoke::detail::bundling
