// A thread for each item of a pass. Small blocks, since a pass has few items and each takes many registers.
#include "jobs/bundle/passes.hpp"

namespace yoke::detail::bundling {
namespace {

constexpr int threads = 64;

__device__ Index own_item() { return Index{blockIdx.x} * threads + threadIdx.x; }
unsigned blocks_for(Index items) { return static_cast<unsigned>(divide_up(items, threads)); }

template <class Pass>
__global__ void __launch_bounds__(threads) run_pass(const __grid_constant__ Tables tables, Interval items) {
  if (const Index item = items.first + own_item(); item < items.end) Pass::run(tables, item);
}

__global__ void add_runs(Runs runs, Index end_run, int width, Index items, double* totals) {
  if (const Index item = own_item(); item < items) totals[item] = sum_of_runs(runs, end_run, width, item);
}

}  // namespace

void launch_sweep(Sweep sweep, const Tables& tables, const Span& span, Stream stream) {
  for_each_pass<1>(sweep, span, [&]<class Pass>(Pass /*pass*/, Interval items) {
    if (!items.empty()) run_pass<Pass><<<blocks_for(items.size()), threads, 0, stream>>>(tables, items);
  });
  for_each_sum(sweep, tables, span,
               [&](const Runs& runs, Index end_run, int width, Index keys, double* totals) {
                 add_runs<<<blocks_for(keys * width), threads, 0, stream>>>(runs, end_run, width,
                                                                            keys * width, totals);
               });
}

}  // namespace yoke::detail::bundling
