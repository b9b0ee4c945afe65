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
    const auto i = static_cast<std::size_t>(row),
               j = static_cast<std::size_t>(column);  // to divide by shifts
    return squares_[place(i / side, j / side)].at[i % side][j % side];
  }

  /// False if the matrix is not positive definite.
  bool factor(Isa isa, const Parallel& parallel);
  /// Replaces a right-hand side with the solution.
  void solve(double* values);

 private:
  static constexpr int side = Square::side;
  template <class Number>
  static constexpr Number place(Number row, Number column) {
    return column * (column + 1) / 2 + row;
  }
  Square* column_at(Index column) { return squares_.data() + place<Index>(0, column); }
  void pad();

  Index size_, order_;           // in elements, and in squares
  std::vector<Square> squares_;  // those on and above the diagonal, column by column
};

}  // namespace yoke::detail::bundling
