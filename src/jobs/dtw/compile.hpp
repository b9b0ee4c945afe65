// Compiles the rules of warping.hpp.
#pragma once

#include "jobs/dtw/kernels.hpp"
#include "jobs/pairs/compiled.hpp"

namespace yoke::detail {

// Beside the difference of two points, a band's test costs nothing.
template <class Points, class Input>
Batch WarpingKernels<Points, Input>::batch(const Points& points, std::optional<Index> window) {
  const Warping<Points> rule{points};
  if constexpr (!std::is_same_v<Points, OfPoints>) {
    if (!window) return compile_batch<Input, Input>(rule);
  }
  return compile_batch<Input, Input, BatchForm::banded>(rule, window.value_or(Band::most_sides));
}

template <class Points, class Input>
Warped WarpingKernels<Points, Input>::trace(const Context& context, const Points& points, bool is_search,
                                            const TracedRequest& request) {
  auto solution =
      solve_traced<Input, Input, true>(context, TracedWarping<Points>{{points}, is_search}, request);
  return {solution.last, std::move(solution.path), std::move(solution.report)};
}

}  // namespace yoke::detail
