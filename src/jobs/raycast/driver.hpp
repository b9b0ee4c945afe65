// One frame, on the devices that a context forces.
#pragma once

#include "jobs/arrays/operands.hpp"
#include "jobs/arrays/steps.hpp"
#include "jobs/raycast/shot.hpp"

namespace yoke::detail::rays {

/// `here` is the mesh on the host, and `there` on the steps' GPU if that takes part. See Manner::is_brief.
RaycastResult draw(Steps& steps, const Mesh& here, const Mesh& there, const Shot& shot, const RawImage& image,
                   bool is_brief);

}  // namespace yoke::detail::rays
