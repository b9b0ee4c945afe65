// Makes a generated recurrence modules for a GPU, of one kernel each, so that they compile side by side.
#pragma once

#include "yoke/table/cuda/batch.cuh"
#include "yoke/table/cuda/shapes.cuh"

namespace yoke::python {

/// The modules before this one have a table's kernels.
inline constexpr int batch_module = 3;

template <class F>
__global__ void no_kernel() {}

template <class F, int Number>
constexpr auto module_entry() {
  if constexpr (Number == batch_module) {
    return detail::gpu::batch<F>;
  } else if constexpr (Number < detail::gpu::shape_count<typename F::P>) {
    return detail::gpu::entry_of<typename F::P, Number>();
  } else {
    return no_kernel<F>;
  }
}

/// Its height is 0 if there is no such kernel. A batch's is the rows in a lane.
template <class F, int Number>
constexpr detail::Kernel module_shape() {
  if constexpr (Number == batch_module) {
    return {.height = detail::gpu::BatchGroup<F>::depth};
  } else if constexpr (Number < detail::gpu::shape_count<typename F::P>) {
    return detail::gpu::shape_of<typename F::P, Number>();
  } else {
    return {};
  }
}

}  // namespace yoke::python
