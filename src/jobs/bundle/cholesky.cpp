// By rows of squares. A row's square on the diagonal is factored first, and then the threads share the rest.
#include "jobs/bundle/cholesky.hpp"

#include <algorithm>
#include <cmath>

#include "jobs/arrays/vectors.hpp"

namespace yoke::detail::bundling {
namespace {

constexpr int side = Square::side, tile_rows = 4;
constexpr Index least_shared_products = 128;  // of two squares

// Takes a' b, over their first `depth` rows, from the tile's rows that start at `top`.
template <int Columns>
void take_product(const Square& a, const Square& b, int depth, Square& from, int top) {
  for (int left = 0; left < side; left += Columns) {
    double sums[tile_rows][Columns];
    for (int i = 0; i < tile_rows; ++i) std::memcpy(sums[i], &from.at[top + i][left], sizeof sums[i]);
    for (int k = 0; k < depth; ++k) {
      for (int i = 0; i < tile_rows; ++i) {
#pragma GCC unroll 4  // no further, so that this is the loop that is vectorised
        for (int j = 0; j < Columns; ++j)
          sums[i][j] = yoke::fma(-a.at[k][top + i], b.at[k][left + j], sums[i][j]);
      }
    }
    for (int i = 0; i < tile_rows; ++i) std::memcpy(&from.at[top + i][left], sums[i], sizeof sums[i]);
  }
}

// Finishes square `row` of `column`, given the column that meets the diagonal in that row. If they are the
// same, it finds the pivots, and says if all are positive. What it leaves below the diagonal means nothing.
template <int Columns>
bool finish_square(const Square* diagonal_column, Square* column, Index row) {
  const Square& pivots = diagonal_column[row];
  Square& own = column[row];
  for (Index k = 0; k < row; ++k) {
    for (int top = 0; top < side; top += tile_rows)
      take_product<Columns>(diagonal_column[k], column[k], side, own, top);
  }
  for (int top = 0; top < side; top += tile_rows) {
    take_product<Columns>(pivots, own, top, own, top);
    for (int i = top; i < top + tile_rows; ++i) {
      double* __restrict const line = own.at[i];
      for (int k = top; k < i; ++k) {
        const double factor = -pivots.at[k][i];
#pragma GCC unroll 4
        for (int j = 0; j < side; ++j) line[j] = yoke::fma(factor, own.at[k][j], line[j]);
      }
      const bool is_diagonal = &own == &pivots;
      if (is_diagonal && !(line[i] > 0)) return false;
      const double pivot = is_diagonal ? std::sqrt(line[i]) : pivots.at[i][i], inverse = 1 / pivot;
      for (int j = 0; j < side; ++j) line[j] *= inverse;
      if (is_diagonal) line[i] = pivot;
    }
  }
  return true;
}

}  // namespace

Cholesky::Cholesky(Index size)
    : size_(size), order_(divide_up(size, side)), squares_(static_cast<std::size_t>(start_of(order_))) {}

// Zeros below the diagonal, and the identity beyond the size.
void Cholesky::pad() {
  for (Index i = 0; i < order_ * side; ++i) {
    std::fill(&(*this)(i, i / side * side), &(*this)(i, i), 0.0);
    for (Index j = std::max(size_, i); j < order_ * side; ++j) (*this)(i, j) = i == j ? 1 : 0;
  }
}

bool Cholesky::factor(Isa isa, const Parallel& parallel) {
  pad();
  const auto finish = [&](Index row, Index column) {
    return with_isa(isa, [&]<class Set>(Set /*set*/) {
      constexpr int columns = Set::lanes * Set::registers / 16;  // so a tile takes half of the registers
      return finish_square<columns>(squares_.data() + start_of(row), squares_.data() + start_of(column), row);
    });
  };
  const Parallel alone;
  for (Index row = 0; row < order_; ++row) {
    if (!finish(row, row)) return false;
    const Index rest = order_ - row - 1;
    (row * rest < least_shared_products ? alone : parallel).for_each(rest, [&](Index k) {
      finish(row, row + 1 + k);
    });
  }
  return true;
}

void Cholesky::solve(double* values) const {
  std::vector<double> padded(values, values + size_);
  padded.resize(static_cast<std::size_t>(order_ * side));
  for (Index column = 0; column < order_; ++column) {  // with U'
    const Square* square = squares_.data() + start_of(column);
    double* __restrict const own = padded.data() + column * side;
    for (const double* known = padded.data(); known < own; known += side, ++square) {
      for (int i = 0; i < side; ++i) {
        for (int j = 0; j < side; ++j) own[j] -= known[i] * square->at[i][j];
      }
    }
    for (int i = 0; i < side; ++i) {
      own[i] /= square->at[i][i];
      for (int j = i + 1; j < side; ++j) own[j] -= own[i] * square->at[i][j];
    }
  }
  for (Index column = order_ - 1; column >= 0; --column) {  // with U
    const Square* const squares = squares_.data() + start_of(column);
    double* const own = padded.data() + column * side;
    for (int j = side - 1; j >= 0; --j) {
      own[j] /= squares[column].at[j][j];
      for (int i = 0; i < j; ++i) own[i] -= squares[column].at[i][j] * own[j];
    }
    for (Index i = 0; i < column * side; ++i) {
      double sum = 0;
      for (int j = 0; j < side; ++j) sum += squares[i / side].at[i % side][j] * own[j];
      padded.data()[i] -= sum;
    }
  }
  std::copy_n(padded.begin(), size_, values);
}

}  // namespace yoke::detail::bundling
