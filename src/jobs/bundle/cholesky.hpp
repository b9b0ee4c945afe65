// Dense Cholesky. Each element's sum has one order, so neither the threads nor the vectors change a bit.
#pragma once

#include "yoke/core/matrix.hpp"
#include "yoke/core/parallel.hpp"
#include "yoke/runtime/context.hpp"

namespace yoke::detail::bundling {

/// A symmetric matrix, which becomes U of U' U.
class Cholesky {
 public:
  explicit Cholesky(Index size);

  /// Before each `factor`, the caller fills the elements with column >= row.
  double& operator()(Index row, Index column) { return upper_(row, column); }

  /// False if the matrix is not positive definite.
  bool factor(Isa isa, const Parallel& parallel);
  /// Replaces a right-hand side with the solution.
  void solve(double* values) const;

 private:
  Index size_;
  Matrix<double> upper_;  // padded to whole tiles
};

}  // namespace yoke::detail::bundling
