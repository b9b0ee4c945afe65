// Which edit leads to a cell. This order of preference is the one that docs/distance.md promises.
#pragma once

#include "jobs/pairs/cigar_runs.hpp"
#include "jobs/pairs/slabs.hpp"
#include "yoke/jobs/distance.hpp"

namespace yoke::detail {

/// Moves `at`, which is below the top border, to the cell before it. `cost(row, column)` is negative for one
/// that the path cannot cross.
void step_back(Goal& at, bool are_letters_equal, Metric metric, const auto& cost, Cigar& backward) {
  const auto step = [&](char operation, Index rows, Index columns) {
    append(backward, operation, std::max(rows, columns));
    at = {at.row - rows, at.column - columns, at.limit - (operation == '=' ? 0 : 1)};
  };
  const auto is_one_less = [&](Index rows, Index columns) {
    return cost(at.row - rows, at.column - columns) == at.limit - 1;
  };
  if (are_letters_equal) {
    step('=', 1, 1);
  } else if (metric != Metric::lcs && is_one_less(1, 1)) {
    step('X', 1, 1);
  } else if (is_one_less(1, 0)) {
    step('I', 1, 0);
  } else if (is_one_less(0, 1)) {
    step('D', 0, 1);
  } else {
    step('X', 2, 2);
  }
}

}  // namespace yoke::detail
