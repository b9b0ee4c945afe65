// One pair of bodies, on both processors. `V` is a number or a vector of them, which goes by reference.
// `Math` has `add_product`, `spread`, `guess` for an inverse root, and `terms`: how many of a series make
// that guess exact.
#pragma once

#include "yoke/core/math.hpp"

namespace yoke::detail::gravitation {

/// What is summed for each row's body.
enum class Sum {
  one_way,    ///< The pulls of all other bodies.
  both_ways,  ///< Those of later bodies, which get the opposite pull.
  potential,  ///< The later bodies' masses over their distances.
};

YOKE_HD constexpr int components(Sum sum, int dimensions) { return sum == Sum::potential ? 1 : dimensions; }

/// Puts 0 for the weight if the row and the column make no pair of this sum.
template <Sum S, class V, class Row, class Column>
YOKE_HD void mask_diagonal(V& weight, const Row& row, const Column& column) {
  if constexpr (S == Sum::one_way) {
    weight = column != row ? weight : V{};
  } else {
    weight = column > row ? weight : V{};
  }
}

template <class V>
struct Point {
  V at[3];
  V mass;
};

/// square^(-Power / 2). With a guess y, and e = 1 - square y², that is y^Power (1 - e)^(-Power / 2).
template <int Power, class Math, class V>
YOKE_HD void inverse_power(V& result, const V& square) {
  V root;
  Math::guess(root, square);
  const V inverse = root * root;
  result = Power == 1 ? root : root * inverse;
  if constexpr (Math::terms > 0) {
    constexpr double first = Power / 2.0, second = first * (first + 1) / 2, third = second * (first + 2) / 3;
    constexpr double factors[] = {first, second, third, third * (first + 3) / 4};
    V error, series;
    Math::spread(error, 1);
    Math::add_product(error, -square, inverse);
    Math::spread(series, factors[Math::terms - 1]);
    for (int k = Math::terms - 2; k >= 0; --k) {
      const V higher = series;
      Math::spread(series, factors[k]);
      Math::add_product(series, higher, error);
    }
    Math::add_product(result, result * error, series);
  }
}

/// Adds to the row's sums, and both ways also to the column's, whose sign is then the wrong one.
/// `mask(weight)` may put 0 for what is no pair. With an exact guess in three dimensions, it takes 13
/// instructions one way, and 17 both ways.
template <Sum S, int D, class Math, class V, class Mask>
YOKE_HD void interact(const Point<V>& row, const Point<V>& column, const V& softening_squared, V* row_sums,
                      V* column_sums, const Mask& mask) {
  V apart[D], square = softening_squared, weight;
  for (int k = 0; k < D; ++k) {
    apart[k] = column.at[k] - row.at[k];
    Math::add_product(square, apart[k], apart[k]);
  }
  inverse_power<S == Sum::potential ? 1 : 3, Math>(weight, square);
  mask(weight);
  if constexpr (S == Sum::potential) {
    Math::add_product(row_sums[0], weight, column.mass);
  } else {
    const V pull = weight * column.mass;
    for (int k = 0; k < D; ++k) Math::add_product(row_sums[k], pull, apart[k]);
  }
  if constexpr (S == Sum::both_ways) {
    const V pull = weight * row.mass;
    for (int k = 0; k < D; ++k) Math::add_product(column_sums[k], pull, apart[k]);
  }
}

}  // namespace yoke::detail::gravitation
