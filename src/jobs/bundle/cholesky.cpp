// By panels of rows. A panel's square on the diagonal is factored first, and then the threads share the rest.
#include "jobs/bundle/cholesky.hpp"

#include <cmath>

#include "jobs/arrays/vectors.hpp"

namespace yoke::detail::bundling {
namespace {

constexpr int tile_rows = 4;
constexpr int panel = 32;
constexpr Index least_shared_products = Index{1} << 21;

using Upper = MatrixView<double>;

// Takes from a tile what the rows above it contribute.
template <int Columns>
void update_tile(const Upper& u, Index top, Index left) {
  double sums[tile_rows][Columns];
  for (int i = 0; i < tile_rows; ++i) std::memcpy(sums[i], &u(top + i, left), sizeof sums[i]);
  for (const double *row = u.data, *end = &u(top, 0); row < end; row += u.stride) {
    for (int i = 0; i < tile_rows; ++i) {
#pragma GCC unroll 1  // so that this is the loop that is vectorised
      for (int j = 0; j < Columns; ++j) sums[i][j] = yoke::fma(-row[top + i], row[left + j], sums[i][j]);
    }
  }
  for (int i = 0; i < tile_rows; ++i) std::memcpy(&u(top + i, left), sums[i], sizeof sums[i]);
}

// Finishes the square at `top` and `left`. One on the diagonal finds the pivots, and says if all are
// positive.
template <int Columns>
bool finish_square(const Upper& u, Index top, Index left) {
  const Index right = left + panel;
  for (Index first = top; first < top + panel; first += tile_rows) {
    for (Index j = std::max(left, first / Columns * Columns); j < right; j += Columns)
      update_tile<Columns>(u, first, j);
    for (Index i = first; i < first + tile_rows; ++i) {
      double* __restrict const row = &u(i, 0);
      for (Index k = first; k < i; ++k) {
        const double factor = -u(k, i);
        for (Index j = std::max(left, i); j < right; ++j) row[j] = yoke::fma(factor, u(k, j), row[j]);
      }
      if (left == top) {
        if (!(row[i] > 0)) return false;
        row[i] = std::sqrt(row[i]);
      }
      const double inverse = 1 / row[i];
      for (Index j = std::max(left, i + 1); j < right; ++j) row[j] *= inverse;
    }
  }
  return true;
}

}  // namespace

// The spare cache line at the end of each row keeps a column's elements out of one set of the cache.
Cholesky::Cholesky(Index size) : size_(size), upper_(round_up(size, panel), round_up(size, panel) + 8, 0.0) {}

bool Cholesky::factor(Isa isa, const Parallel& parallel) {
  const Upper u = upper_.view();
  for (Index i = 0; i < u.rows; ++i) {
    std::fill(&u(i, i / panel * panel), &u(i, i), 0.0);
    for (Index j = std::max(size_, i); j < u.rows; ++j) u(i, j) = i == j ? 1 : 0;
  }
  const auto finish = [&](Index top, Index left) {
    return with_isa(isa, [&](auto set) { return finish_square<decltype(set)::lanes>(u, top, left); });
  };
  const Parallel alone;
  for (Index top = 0; top < u.rows; top += panel) {
    if (!finish(top, top)) return false;
    const Index squares = (u.rows - top) / panel - 1;
    (top * squares * panel * panel < least_shared_products ? alone : parallel)
        .for_each(squares, [&](Index k) { finish(top, top + (k + 1) * panel); });
  }
  return true;
}

void Cholesky::solve(double* values) const {
  for (Index i = 0; i < size_; ++i) {
    const double value = values[i] /= upper_(i, i);
    for (Index j = i + 1; j < size_; ++j) values[j] -= value * upper_(i, j);
  }
  for (Index i = size_ - 1; i >= 0; --i) {
    double value = values[i];
    for (Index j = i + 1; j < size_; ++j) value -= upper_(i, j) * values[j];
    values[i] = value / upper_(i, i);
  }
}

}  // namespace yoke::detail::bundling
