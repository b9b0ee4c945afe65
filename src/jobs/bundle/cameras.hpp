// A camera's nine numbers: its pose, and where a step takes it. Only the host does trigonometry.
#pragma once

#include "jobs/bundle/sight.hpp"

namespace yoke::detail::bundling {

Pose pose_of(const double* camera);

/// The first three of a step turn the camera about its own centre, and the others are then added. `moved` may
/// be `camera`.
void move_camera(const double* camera, const double* step, double* moved);

}  // namespace yoke::detail::bundling
