// From an entry back to its row, on either processor.
#pragma once

#include "yoke/core/config.hpp"

namespace yoke::detail {

/// The row is from `low` on and before `high`. So is the result, even if the starts are not in order.
template <class Starts>
YOKE_HD Index row_of(const Starts& starts, Index entry, Index low, Index high) {
  while (high - low > 1) {
    const Index middle = (low + high) / 2;
    (starts[middle] <= entry ? low : high) = middle;
  }
  return low;
}

}  // namespace yoke::detail
