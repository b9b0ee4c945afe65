// Result: the Levenshtein distance of two strings.
// Method: the table of Wagner and Fischer, an anti-diagonal pattern.
// Source: "A Novel Heterogeneous Framework for Local Dependency Dynamic Programming Problems", section VI-A.
#pragma once

#include "yoke/core/math.hpp"
#include "yoke/table/reads.hpp"

namespace yoke::detail {

template <class Count>
struct Levenshtein {
  using Cell = Count;
  using Reads = yoke::Reads<west, north_west, north>;

  YOKE_HD Index bound(Index rows, Index columns) const { return yoke::max(rows, columns) + 1; }
  YOKE_HD Cell border(Index i, Index j) const { return static_cast<Cell>(i + j); }
  YOKE_HD Cell operator()(const auto& at, auto x, auto y) const {
    return where(x == y, at.north_west(), yoke::min(at.north_west(), at.west(), at.north()) + 1);
  }
};

}  // namespace yoke::detail
