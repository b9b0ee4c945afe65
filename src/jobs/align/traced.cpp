#include "jobs/align/kernels.hpp"
#include "jobs/pairs/compiled.hpp"

namespace yoke::detail {
namespace {

// One program does all, with a band that holds everything or with a path that ends in the last column.
template <class Letter, class Rule>
Traced trace_any_mode(const Context& context, const Rule& rule, TracedRequest request) {
  const bool is_global = request.radius.has_value();
  const PathRequest to_last_cell{{}, [](const void* /*row*/, Index columns) { return columns - 1; }};
  if (is_global && request.path != nullptr) request.path = &to_last_cell;
  if (!is_global) request.radius = request.rows + request.columns;
  auto solution =
      solve_traced<Letter, Letter, true>(context, rule, request, Ranking<typename Rule::Key, true>{});
  return {is_global ? solution.last.best : solution.best.value, std::move(solution.path),
          std::move(solution.report)};
}

}  // namespace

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

Traced trace(const Context& context, const TracedAlignment<int, ByTable>& rule,
             const TracedRequest& request) {
  return trace_any_mode<std::uint8_t>(context, rule, request);
}

Traced trace(const Context& context, const TracedAlignment<Index, ByAnything>& rule,
             const TracedRequest& request) {
  return trace_any_mode<std::uint32_t>(context, rule, request);
}

}  // namespace yoke::detail
