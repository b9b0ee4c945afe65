// Monte Carlo transport of light in layered tissue, as MCML defines it. docs/photons.md is the guide.
#pragma once

#include <cstdint>

#include "yoke/core/tissue.hpp"
#include "yoke/runtime/context.hpp"

namespace yoke {

struct PhotonOptions {
  Index photons = 1'000'000;
  std::uint64_t seed = 0;
  PhotonGrid grid{};
  /// A photon is given up after so many interactions and boundaries, and its weight counts as `unfinished`.
  /// At most 100,000,000.
  Index max_steps = 1'000'000;
};

struct PhotonResult : PhotonTallies {
  Report report;  ///< Its work is in photons.
};

/// Follows photons of a narrow beam that meets the tissue's top at a right angle. The tallies depend on the
/// arguments alone: they are the same to the bit on every device, however the photons are shared out.
PhotonResult transport_photons(const Context& context, const Tissue& tissue,
                               const PhotonOptions& options = {});

}  // namespace yoke
