#include <algorithm>

#include "jobs/arrays/vectors.hpp"
#include "jobs/bundle/passes.hpp"

namespace yoke::detail::bundling {

void sweep_on_cpu(Isa isa, Sweep sweep, const Tables& tables, const Span& span) {
  if (sweep == Sweep::multiply) return multiply_in_lanes(isa, tables, span);
  for_each_pass<camera_size>(sweep, span, [&]<class Pass>(Pass /*pass*/, Interval items) {
    with_isa(isa, [&](auto /*set*/) {
      const Tables own = tables;  // which no store can change
      for (Index k = items.first; k < items.end; ++k) Pass::run(own, k);
    });
  });
}

void add_runs_on_cpu(Isa isa, const Runs& runs, Index first_run, int width, Interval keys, double* totals) {
  with_isa(isa, [&](auto /*set*/) {
    for (Index key = keys.first; key < keys.end; ++key) {
      const std::int32_t* const end = runs.by_key + runs.key_starts[key + 1];
      double* __restrict const total = totals + key * width;
      for (const auto* run = std::lower_bound(runs.by_key + runs.key_starts[key], end, first_run); run < end;
           ++run) {
        for (int k = 0; k < width; ++k) total[k] += runs.sums[Index{*run} * width + k];
      }
    }
  });
}

void sweep_on_test_device(Sweep sweep, const Tables& tables, const Span& span) {
  for_each_pass<1>(sweep, span, [&]<class Pass>(Pass /*pass*/, Interval items) {
    for (Index k = items.first; k < items.end; ++k) Pass::run(tables, k);
  });
  for_each_sum(sweep, tables, span,
               [](const Runs& runs, Index end_run, int width, Index keys, double* totals) {
                 for (Index item = 0; item < keys * width; ++item)
                   totals[item] = sum_of_runs(runs, end_run, width, item);
               });
}

}  // namespace yoke::detail::bundling
