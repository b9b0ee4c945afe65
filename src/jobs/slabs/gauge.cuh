// A gauge on a GPU.
#pragma once

#include "jobs/slabs/stencil.hpp"

namespace yoke::detail::slabs {

/// Every lane of a warp calls it. Few warps have a new record, so few queue for the atomic.
__device__ inline void raise(Gauge* gauge, Gauge own) {
  for (int distance = 16; distance > 0; distance /= 2) {
    const Gauge other = __shfl_xor_sync(~0U, own, distance);
    own = other > own ? other : own;
  }
  if (threadIdx.x % 32 == 0 && own > __ldcg(gauge)) atomicMax(gauge, own);
}

}  // namespace yoke::detail::slabs
