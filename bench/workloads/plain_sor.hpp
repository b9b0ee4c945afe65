// Relaxation as plain loops. The terms are added in the job's order, so the bits are the job's.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "yoke/jobs/sor.hpp"

namespace yoke::bench {

/// The options need their omega. `source` may be empty.
template <class T>
SorResult plain_sor(std::vector<T>& grid, Index columns, const SorOptions& options,
                    const std::vector<T>& source = {}) {
  const Index rows = std::ssize(grid) / columns;
  const T omega = T(options.omega.value_or(1)), area = T(options.spacing * options.spacing);
  const bool is_jacobi = options.method == SorMethod::jacobi;
  const Index colours = options.method == SorMethod::red_black ? 2 : 1;
  std::vector<T> other = is_jacobi ? grid : std::vector<T>();
  SorResult result;
  while (!result.converged && result.sweeps < options.max_sweeps) {
    if (is_jacobi) std::swap(grid, other);
    const T *u = is_jacobi ? other.data() : grid.data(), *given = source.data();
    T* to = grid.data();
    T change = 0;
    for (Index colour = 0; colour < colours; ++colour) {
      for (Index i = 1; i < rows - 1; ++i) {
        const Index first = i * columns + 1 + (i + 1 + colour) % colours;
        for (Index k = first; k < (i + 1) * columns - 1; k += colours) {
          const T vertical = u[k - columns] + u[k + columns] - (source.empty() ? 0 : area * given[k]);
          const T value = u[k] + omega * (T(0.25) * (vertical + (u[k - 1] + u[k + 1])) - u[k]);
          change = std::max(change, std::abs(value - u[k]));
          to[k] = value;
        }
      }
    }
    result.change = change;
    ++result.sweeps;
    const bool checks = result.sweeps % options.check_every == 0 || result.sweeps == options.max_sweeps;
    result.converged = checks && change <= options.threshold;
  }
  return result;
}

}  // namespace yoke::bench
