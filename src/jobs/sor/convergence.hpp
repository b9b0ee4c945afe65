// Sweeps until the change is small enough, for every method.
#pragma once

#include <functional>

#include "runtime/monitor.hpp"
#include "yoke/jobs/sor.hpp"

namespace yoke::detail::sor {

/// What the monitor counts up to.
inline constexpr Index whole_progress = 1'000'000;

/// `sweep(count)` returns the change of the last of them. The options have their omega. Throws Error if the
/// change is not finite.
SorResult converge(const SorOptions& options, Monitor& monitor, const std::function<double(Index)>& sweep);

/// About how many sweeps it will take.
Index expected_sweeps(const SorOptions& options, Index rows, Index columns);

/// The omega of the fastest convergence, by Young's formula.
double best_omega(Index rows, Index columns);

}  // namespace yoke::detail::sor
