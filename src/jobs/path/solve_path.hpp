// cheapest_path for any type of cost. Each type is instantiated in a file of its own.
#pragma once

#include <algorithm>
#include <string>

#include "jobs/path/checkerboard.hpp"
#include "yoke/jobs/path.hpp"
#include "yoke/table/solve.hpp"

namespace yoke::detail {

/// Each cost's size, or infinity for one that cannot be summed. A wall counts as nothing.
struct Magnitude {
  using Cell = double;
  using Reads = yoke::Reads<north>;

  YOKE_HD Cell border(Index /*i*/, Index /*j*/) const { return 0; }
  YOKE_HD Cell operator()(const auto& /*at*/, auto cost) const {
    const auto value = static_cast<double>(cost);
    return where(value == highest<double>, 0.0,
                 where(value >= 0, value, where(value < 0, -value, highest<double>)));
  }
};

/// The part of the progress that `check_sums` stands for.
inline constexpr double checked_part = 0.4;

/// Throws unless every sum of one cost from each row stays under `limit`.
template <class Cost>
Report check_sums(const Context& context, MatrixView<const Cost> costs, double limit) {
  auto solution = solve(context.for_part(0, checked_part), Magnitude{}, cells(costs), keep_max());
  const auto [largest, row, column] = solution.best;
  if (row < 0 || largest * static_cast<double>(costs.rows) < limit) return std::move(solution.report);
  const std::string place =
      "the cost in row " + std::to_string(row) + ", column " + std::to_string(column) + " (from 0)";
  throw Error(largest == highest<double> ? place + " is NaN or minus infinity"
                                         : place + " is so large that a sum over " +
                                               std::to_string(costs.rows) + " rows might overflow");
}

/// `Sum` must hold every sum. `report` is that of any work before this.
template <class Sum, class Result, class Cost>
PathResult<Result> solve_path(const Context& context, MatrixView<const Cost> costs, PathOptions options,
                              Report report = {}) {
  if (costs.rows <= 0 || costs.columns <= 0) throw Error("cheapest_path: the table has no cells");
  std::vector<Sum> totals(static_cast<std::size_t>(costs.columns));
  const Checkerboard<Sum> rule;
  std::vector<Index> columns;
  if (options.cost_only) {
    report += solve(context, rule, cells(costs), keep_last_row(totals)).report;
  } else {
    const auto solution = solve(context, rule, cells(costs), keep_last_row(totals),
                                keep_path({options.memory_bytes}, Cheapest{}));
    report += solution.report;
    if (solution.path)
      std::ranges::transform(solution.path->steps, std::back_inserter(columns), &PathStep::column);
  }
  return {std::ranges::min(totals), std::move(columns), std::move(report)};
}

}  // namespace yoke::detail
