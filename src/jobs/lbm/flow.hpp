// From a caller's flow to a lattice.
#pragma once

#include <numbers>

#include "jobs/lbm/lattice.hpp"
#include "yoke/jobs/lbm.hpp"

namespace yoke::detail::lbm {

/// Throws Error for a flow that makes no sense. The layers go along z, or along y if that is longer, so that
/// a flat flow has slabs too.
template <class T>
Lattice<T> lattice_for(const Flow& flow);

/// A plane of links for each of these layers, from a mask on the host.
template <class T>
void find_obstacles(const Parallel& threads, const Lattice<T>& lattice, const std::uint8_t* mask,
                    Interval layers, Links* links);

inline constexpr double sound_speed = std::numbers::inv_sqrt3;

}  // namespace yoke::detail::lbm
