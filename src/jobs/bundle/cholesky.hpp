// Dense Cholesky. Each element's sum has one order, so neither the threads nor the vectors change a bit.
#pragma once

#include <vector>

#include "yoke/core/parallel.hpp"
#include "yoke/runtime/context.hpp"

namespace yoke::detail::bundling {

/// A part of the matrix that lies together. The three that a product touches fit in the nearest cache.
struct alignas(64) Square {
  static constexpr int side = 32;
  double at[side][side];
};

/// A symmetric matrix, which becomes U of U' U.
class Cholesky {
 public:
  explicit Cholesky(Index size);

  /// Before each `factor`, the caller fills the elements with column >= row.
  double& operator()(Index row, Index column) {
    return squares_.data()[start_of(column / side) + row / side].at[row % side][column % side];
  }

  /// False if the matrix is not positive definite.
  bool factor(Isa isa, const Parallel& parallel);
  /// Replaces a right-hand side with the solution.
  void solve(double* values) const;

 private:
  static constexpr int side = Square::side;
  static constexpr Index start_of(Index column) { return column * (column + 1) / 2; }
  void pad();

  Index size_, order_;           // in elements, and in squares
  std::vector<Square> squares_;  // those on and above the diagonal, column by column
};

}  // namespace yoke::detail::bundling
