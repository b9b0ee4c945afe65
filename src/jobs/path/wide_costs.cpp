// Costs of 64 bits, which take a first pass to bound their sums.
#include <limits>

#include "jobs/path/solve_path.hpp"

namespace yoke {

PathResult<std::int64_t> cheapest_path(const Context& context, MatrixView<const std::int64_t> costs,
                                       PathOptions options) {
  constexpr double limit = 9.2e18;  // under 2^63 by more than the rounding of the check
  return detail::solve_path<std::int64_t, std::int64_t>(context.for_part(detail::checked_part, 1), costs,
                                                        options, detail::check_sums(context, costs, limit));
}

PathResult<double> cheapest_path(const Context& context, MatrixView<const double> costs,
                                 PathOptions options) {
  constexpr double limit = std::numeric_limits<double>::max() / 2;
  return detail::solve_path<double, double>(context.for_part(detail::checked_part, 1), costs, options,
                                            detail::check_sums(context, costs, limit));
}

}  // namespace yoke
