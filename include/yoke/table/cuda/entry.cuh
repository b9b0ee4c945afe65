// The GPU kernels of a recurrence, as the drivers see them.
#pragma once

#include <vector>

#include "yoke/table/batch/kernels.hpp"
#include "yoke/table/cuda/batch.cuh"
#include "yoke/table/cuda/fronts.cuh"
#include "yoke/table/cuda/ranges.cuh"
#include "yoke/table/cuda/strips.cuh"
#include "yoke/table/detail/kernels.hpp"

namespace yoke::detail::gpu {

template <class P, int Depth>
void add_strips(std::vector<Kernel>& list) {
  Kernel& kernel = list.emplace_back();
  kernel.entry = reinterpret_cast<const void*>(strips<P, Depth>);
  kernel.lanes = Strip<P, Depth>::lanes;
  kernel.height = Strip<P, Depth>::height;
  kernel.threads = Strip<P, Depth>::warps * warp_size;
  kernel.front_bytes = warp_size * sizeof(typename Strip<P, Depth>::Front);
  kernel.warps_per_scheduler = StripShape<P, Depth>::warps_per_scheduler;
}

template <class P>
std::vector<Kernel> kernels() {
  std::vector<Kernel> list;
  if constexpr (P::in_strips) {
    using Shapes = StripShapes<P>;
    if constexpr (Shapes::fewest_rows < Shapes::most_rows) {
      add_strips<P, Shapes::fewest_rows>(list);
      add_strips<P, Shapes::middle_rows>(list);
    }
    add_strips<P, Shapes::most_rows>(list);
  } else {
    Kernel& kernel = list.emplace_back();
    kernel.entry = reinterpret_cast<const void*>(ranges<P>);
    kernel.height = RangeShape<P>::depth;
    kernel.width = RangeShape<P>::width;
    kernel.threads = RangeShape<P>::threads;
  }
  return list;
}

template <class P>
Kernel fronts_kernel() {
  Kernel kernel;
  kernel.entry = reinterpret_cast<const void*>(fronts<P>);
  kernel.threads = front_threads;
  return kernel;
}

template <class F>
GpuBatchKernel batch_kernel() {
  return {.entry = reinterpret_cast<const void*>(batch<F>),
          .depth = BatchGroup<F>::depth,
          .pack = F::pack,
          .launch = [](const BatchTile& tile, const void* erased, Index warps, Stream stream) {
            cudaMemsetAsync(tile.ticket, 0, sizeof(unsigned), stream);
            batch<F><<<static_cast<unsigned>(warps), warp_size, 0, stream>>>(
                tile, *static_cast<const typename F::P*>(erased));
          }};
}

}  // namespace yoke::detail::gpu

#undef YOKE_DEVICE
