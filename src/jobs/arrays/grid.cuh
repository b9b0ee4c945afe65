// What simple kernels share: a loop over any number of items, and sums across a warp.
#pragma once

#include <algorithm>

#include "yoke/core/math.hpp"

namespace yoke::detail::grid {

inline constexpr int threads = 256;

/// Enough for `for_each` to fill any GPU.
inline unsigned blocks_for(Index items) {
  return static_cast<unsigned>(std::clamp<Index>(divide_up(items, threads), 1, 8192));
}

template <class Visit>
__device__ void for_each(Index items, const Visit& visit) {
  for (Index k = Index{blockIdx.x} * threads + threadIdx.x; k < items; k += Index{gridDim.x} * threads)
    visit(k);
}

/// Calls `use(k, load(k))`, with several loads on their way at once: one for each thread cannot fill the bus.
template <class Load, class Use>
__device__ void for_each_loaded(Index items, const Load& load, const Use& use) {
  constexpr int at_once = 4;
  for (Index first = Index{blockIdx.x} * threads * at_once + threadIdx.x; first < items;
       first += Index{gridDim.x} * threads * at_once) {
    decltype(load(first)) loaded[at_once];
#pragma unroll
    for (int k = 0; k < at_once; ++k)
      loaded[k] = load(first + k * threads < items ? first + k * threads : first);
#pragma unroll
    for (int k = 0; k < at_once; ++k) {
      if (first + k * threads < items) use(first + k * threads, loaded[k]);
    }
  }
}

/// Every lane calls these, and the first gives each the same.
template <class T>
__device__ T warp_sum(T value) {
  for (int distance = 16; distance > 0; distance /= 2) value += __shfl_xor_sync(~0U, value, distance);
  return value;
}

template <class T>
__device__ T warp_running_sum(T value) {
  for (unsigned distance = 1; distance < 32; distance *= 2) {
    const T before = __shfl_up_sync(~0U, value, distance);
    if (threadIdx.x % 32 >= distance) value += before;
  }
  return value;
}

}  // namespace yoke::detail::grid
