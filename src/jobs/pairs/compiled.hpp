// Compiles a job's recurrence, so that the job's other files can run it without its types.
#pragma once

#include "jobs/pairs/traced.hpp"
#include "yoke/table/solve_batch.hpp"

namespace yoke::detail {  // NOLINT(modernize-concat-nested-namespaces): the inner one is inline
inline namespace YOKE_COMPILED {

enum class BatchForm { plain, banded, narrow };

/// For `score_pairs`. The first field of the last cell is the answer.
template <class X, class Y, BatchForm How = BatchForm::plain, class Rule>
Batch compile_batch(const Rule& rule, std::optional<Index> radius = std::nullopt) {
  using P = Program<Rule, X, Y, None, None, NoRanking, How == BatchForm::banded>;
  Batch batch =
      detail::make_batch<Form<P, X, Y, How == BatchForm::narrow>, X, Y>(P{{}, rule, {}, {}, {}, {}}, radius);
  batch.a.element_bytes = sizeof(X);
  batch.b.element_bytes = sizeof(Y);
  return batch;
}

/// `solve` for one pair, as `request` says. It has a radius if `IsBanded`, and only then.
template <class X, class Y, bool IsBanded, class Rule, class Rank = NoRanking>
auto solve_traced(const Context& context, const Rule& rule, const TracedRequest& request, Rank rank = {}) {
  using P = Program<Rule, X, Y, None, None, Rank, IsBanded, true>;
  detail::check_program<P>();
  Problem problem;
  problem.row_input = as_column(View(static_cast<const X*>(request.x), request.rows, request.x_location));
  problem.column_input = as_row(View(static_cast<const Y*>(request.y), request.columns, request.y_location));
  problem.is_alone = request.is_alone;
  problem.path = request.path;
  return detail::solve_program(context, P{{}, rule, {}, rank, {}, {}}, problem, request.radius);
}

}  // namespace YOKE_COMPILED
}  // namespace yoke::detail
