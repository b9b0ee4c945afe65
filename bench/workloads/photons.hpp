// The workloads of photon transport.
#pragma once

#include "workloads/workload.hpp"
#include "yoke/core/tissue.hpp"

namespace yoke::bench {

/// A made-up skin of three layers, in which a photon takes about 100 steps.
Tissue skin();
inline constexpr PhotonGrid skin_grid{0.005, 0.01, 50, 50, 15};

/// Photons in that skin: one for every 100 cells, so that a cell is about a step.
std::unique_ptr<Workload> skin_photons(const Setup& setup);

}  // namespace yoke::bench
