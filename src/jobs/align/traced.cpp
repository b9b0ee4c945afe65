#include "jobs/align/kernels.hpp"
#include "jobs/pairs/compiled.hpp"

namespace yoke::detail {

Traced trace(const Context& context, const TracedAlignment<int, ByEquality>& rule,
             const TracedRequest& request) {
  using Byte = std::uint8_t;
  if (request.radius) {
    auto solution = solve_traced<Byte, Byte, true>(context, rule, request);
    return {solution.last.best, std::move(solution.path), std::move(solution.report)};
  }
  auto solution = solve_traced<Byte, Byte, false>(context, rule, request,
                                                  Ranking<TracedAlignment<int, ByEquality>::Key, true>{});
  return {solution.best.value, std::move(solution.path), std::move(solution.report)};
}

// One program does both, with a band that holds everything or with a path that ends in the last column.
Traced trace(const Context& context, const TracedAlignment<Index, ByAnything>& rule, TracedRequest request) {
  const bool is_global = request.radius.has_value();
  const PathRequest to_last_cell{{}, [](const void* /*row*/, Index columns) { return columns - 1; }};
  if (is_global && request.path != nullptr) request.path = &to_last_cell;
  if (!is_global) request.radius = request.rows + request.columns;
  auto solution = solve_traced<std::uint32_t, std::uint32_t, true>(
      context, rule, request, Ranking<TracedAlignment<Index, ByAnything>::Key, true>{});
  return {is_global ? solution.last.best : solution.best.value, std::move(solution.path),
          std::move(solution.report)};
}

}  // namespace yoke::detail
