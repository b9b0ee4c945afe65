// From a caller's tissue to what the kernels take, and from their sums to a caller's tallies.
#pragma once

#include <span>
#include <vector>

#include "jobs/photons/scene.hpp"
#include "yoke/jobs/photons.hpp"

namespace yoke::detail::photons {

struct Model {
  Scene scene;
  std::vector<Medium> media;
  double specular;
};

/// Throws Error for arguments beyond the limits.
Model model_of(const Tissue& tissue, const PhotonOptions& options);

/// In steps, and to within a factor of a few.
struct Lives {
  double mean, longest;
};
Lives expected_lives(const Tissue& tissue, Index max_steps);

PhotonTallies tallies_of(const Tissue& tissue, const PhotonOptions& options, const Model& model,
                         std::span<const Sum> sums);

}  // namespace yoke::detail::photons
