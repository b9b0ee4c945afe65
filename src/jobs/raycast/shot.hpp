// The caller's options, as the kernels take them.
#pragma once

#include "jobs/raycast/walk.hpp"
#include "yoke/jobs/raycast.hpp"

namespace yoke::detail::rays {

/// The film has no pixels yet, and no tones.
struct Shot {
  Lens lens;
  Film film{};
  std::vector<Tone> tones{};

  /// In the unit sphere's measure.
  double pixel_side() const { return lens.columns.step / lens.grid_scale; }
};

/// These throw Error for options that make no sense.
Shot picture_shot(const PreparedMesh& mesh, const RaycastOptions& options, Index height, Index width);
Shot x_ray_shot(const PreparedMesh& mesh, const OrbitCamera& camera, Index height, Index width);

}  // namespace yoke::detail::rays
