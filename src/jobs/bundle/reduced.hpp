// The cameras' equations, once the points have been eliminated. The CPU solves them.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "jobs/bundle/cholesky.hpp"
#include "jobs/bundle/tables.hpp"

namespace yoke::detail::bundling {

struct Reduced {
  std::span<const CameraSums> cameras;
  const double* pairs;  ///< See Sweep::eliminate.
  double damping;
};

/// False if the equations are not positive definite, to rounding.
bool solve_directly(const Reduced& system, Isa isa, const Parallel& parallel, Cholesky& matrix, double* step);

/// Preconditioned by each camera's own block.
class ConjugateGradients {
 public:
  /// Returns the undamped matrix times the direction.
  using Multiply = std::function<const double*()>;

  /// `direction` is where the vector for `multiply` is put.
  ConjugateGradients(Index cameras, double* direction);

  /// Returns the number of products, or nothing if the equations are not positive definite.
  std::optional<Index> solve(const Reduced& system, Isa isa, const Parallel& parallel,
                             const Multiply& multiply, double* step);

 private:
  bool prepare(const Reduced& system, const Parallel& parallel);

  Index size_;
  double* direction_;
  std::vector<double> inverses_, added_, target_, residual_, product_;
};

}  // namespace yoke::detail::bundling
