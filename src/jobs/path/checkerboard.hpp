// Result: the cheapest way down a table, by steps down, down-left and down-right.
// Method: each cell adds its cost to the least of the three above, a two-sided horizontal pattern.
// Source: "A Novel Heterogeneous Framework for Local Dependency Dynamic Programming Problems", section VI-C.
#pragma once

#include <algorithm>

#include "yoke/core/math.hpp"
#include "yoke/table/path.hpp"

namespace yoke::detail {

template <class Sum>
struct Checkerboard {
  using Cell = Sum;
  using Reads = yoke::Reads<north_west, north, north_east>;

  // The sides are never chosen: the cell straight above is in the table, and wins a tie.
  YOKE_HD Cell border(Index i, Index /*j*/) const { return i == 0 ? Sum{0} : highest<Sum>; }
  YOKE_HD Cell operator()(const auto& at, auto cost) const {
    return yoke::min(at.north(), at.north_west(), at.north_east()) + static_cast<Sum>(cost);
  }
  Origin origin(const auto& at, Cell total, int /*part*/, auto /*cost*/) const {
    if (total == highest<Sum>) return no_path;
    const Sum least = yoke::min(at.north(), at.north_west(), at.north_east());
    return came_from(at.north() == least ? north : at.north_west() == least ? north_west : north_east);
  }
};

/// Of a last row: where its first least value is.
struct Cheapest {
  Index operator()(const auto& totals) const { return std::ranges::min_element(totals) - totals.begin(); }
};

}  // namespace yoke::detail
