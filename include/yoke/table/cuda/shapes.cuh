// The GPU kernels of one table, numbered in order of height. nvcc and NVRTC both compile them from here.
#pragma once

#include "yoke/table/cuda/ranges.cuh"
#include "yoke/table/cuda/strips.cuh"
#include "yoke/table/detail/kernel.hpp"

namespace yoke::detail::gpu {

template <class P>
inline constexpr int shape_count =
    P::in_strips && StripShapes<P>::fewest_rows < StripShapes<P>::most_rows ? 3 : 1;

template <class P, int Number>
inline constexpr int rows_in_shape = Number == shape_count<P> - 1 ? StripShapes<P>::most_rows
                                     : Number == 1                ? StripShapes<P>::middle_rows
                                                                  : StripShapes<P>::fewest_rows;

template <class P, int Number>
constexpr auto entry_of() {
  if constexpr (P::in_strips) {
    return strips<P, rows_in_shape<P, Number>>;
  } else {
    return ranges<P>;
  }
}

/// All of a kernel but its entry.
template <class P, int Number>
constexpr Kernel shape_of() {
  Kernel kernel;
  if constexpr (P::in_strips) {
    using Work = Strip<P, rows_in_shape<P, Number>>;
    kernel.lanes = Work::lanes;
    kernel.height = Work::height;
    kernel.threads = Work::warps * warp_size;
    kernel.front_bytes = warp_size * sizeof(typename Work::Front);
    kernel.warps_per_scheduler = StripShape<P, rows_in_shape<P, Number>>::warps_per_scheduler;
  } else {
    kernel.height = RangeShape<P>::depth;
    kernel.width = RangeShape<P>::width;
    kernel.threads = RangeShape<P>::threads;
  }
  return kernel;
}

}  // namespace yoke::detail::gpu
