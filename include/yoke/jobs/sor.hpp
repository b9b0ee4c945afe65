// Laplace's and Poisson's equations on a 2-D grid, by relaxation. docs/sor.md is the guide.
#pragma once

#include <optional>

#include "yoke/core/view.hpp"
#include "yoke/runtime/context.hpp"

namespace yoke {

enum class SorMethod {
  red_black,      ///< The cells whose row + column is even, and then the others.
  jacobi,         ///< Every cell from the values of the sweep before.
  lexicographic,  ///< Row by row, from the left. It computes in double, and each rank does all of it.
};

struct SorOptions {
  SorMethod method = SorMethod::red_black;
  /// Above 0 and below 2, or for Jacobi up to 1. By default the best one for the grid, or for Jacobi 1.
  std::optional<double> omega{};
  /// It stops at the first check at which no cell has changed by more than this in the latest sweep.
  double threshold = 1e-4;
  Index max_sweeps = 100'000;
  /// The sweeps from one check to the next. At a check, all devices and ranks wait for each other.
  Index check_every = 10;
  double spacing = 1;  ///< From a cell to the next. It scales the source.
};

struct SorResult {
  bool converged = false;
  Index sweeps = 0;
  double change = 0;  ///< The largest in the last sweep.
  double omega = 1;
  double sweep_seconds = 0;  ///< The report's time, less that of placing the grid and fetching it.
  Report report;             ///< Its work is in cells times sweeps.
};

/// Solves u_xx + u_yy = source by the five-point stencil, in place and with the same bits on every device.
///
/// The grid's outermost rows and columns are the boundary values, and the rest is the first guess. `source`
/// has the grid's shape, or is left out for Laplace's equation. Both may be in host or GPU memory.
/// Among ranks, each gives the whole grid, and gets the whole answer.
///
/// Throws Error for options that make no sense and for values that are not finite, and leaves the grid as it
/// was. If it does not converge, the grid holds the last sweep.
SorResult sor(const Context& context, MatrixView<float> grid, const SorOptions& options = {},
              MatrixView<const float> source = {});
SorResult sor(const Context& context, MatrixView<double> grid, const SorOptions& options = {},
              MatrixView<const double> source = {});

}  // namespace yoke
