#include "jobs/sor/convergence.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace yoke::detail::sor {

SorResult converge(const SorOptions& options, Monitor& monitor, const std::function<double(Index)>& sweep) {
  SorResult result;
  result.omega = options.omega.value_or(1);
  const Stopwatch stopwatch;
  double first_change = 0, told = 0;
  while (!result.converged && result.sweeps < options.max_sweeps) {
    const Index count = std::min(options.check_every, options.max_sweeps - result.sweeps);
    result.change = sweep(count);
    if (!std::isfinite(result.change))
      throw Error(
          "sor: the grid or the source has a value that is not finite, or so large that sums overflow");
    result.sweeps += count;
    result.converged = result.change <= options.threshold;

    // The change falls by about the same factor in each sweep.
    first_change = std::max(first_change, result.change);
    const double by_change = result.converged ? 1
                                              : std::log(first_change / result.change) /
                                                    std::log(first_change / options.threshold);
    const double done = std::max(
        {told, by_change, static_cast<double>(result.sweeps) / static_cast<double>(options.max_sweeps)});
    monitor.advance_by((done - told) * whole_progress);
    told = done;
  }
  result.sweep_seconds = stopwatch.seconds();
  return result;
}

Index expected_sweeps(const SorOptions& options, Index rows, Index columns) {
  const auto side = static_cast<double>(std::min(rows, columns));
  const double threshold = std::max(options.threshold, 1e-16), digits = std::max(-std::log10(threshold), 1.0);
  const double sweeps =
      options.omega > 1.0 ? 0.4 * digits * side : std::min(0.25 / threshold, 0.4 * digits * side * side);
  return std::llround(std::min(sweeps, static_cast<double>(options.max_sweeps)));
}

// It is rounded to a float, so that the last bit of a library's cosine cannot change the answer.
double best_omega(Index rows, Index columns) {
  const auto slowest = [](Index side) {
    return std::cos(std::numbers::pi / static_cast<double>(std::max<Index>(side - 1, 2)));
  };
  const double jacobi = (slowest(rows) + slowest(columns)) / 2;
  return static_cast<float>(2 / (1 + std::sqrt(1 - jacobi * jacobi)));
}

}  // namespace yoke::detail::sor
