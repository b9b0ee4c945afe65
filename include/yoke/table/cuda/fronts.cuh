// The GPU kernel of the `fronts` schedule: a launch for each front, and a thread for each cell.
#pragma once

#include "yoke/table/cuda/warp.cuh"
#include "yoke/table/fronts/front.hpp"

namespace yoke::detail::gpu {

inline constexpr int front_threads = 256;

template <class P, FrontShape Shape>
YOKE_DEVICE void run_cell(const FrontTile& tile, const P& program) {
  const Index thread = Index{blockIdx.x} * front_threads + threadIdx.x;
  const Index number = tile.baton != nullptr ? *tile.baton : tile.front;
  if (tile.baton != nullptr && thread == 0) *tile.next_baton = number + 1;
  const FrontCells<P, Shape> front(tile, number, program);
  const Span places = tile.baton != nullptr ? front.places() : tile.places;
  if (thread >= places.size()) return;
  Candidate<typename P::Key> best{};
  front.template compute<false>(places.first + thread, best);
  if constexpr (given<typename P::Key>) P::offer_to_slot(tile.best[places.first + thread], best);
}

template <class P>
__global__ void __launch_bounds__(front_threads)
    fronts(const __grid_constant__ FrontTile tile, const __grid_constant__ P program) {
  if constexpr (P::Reads::pattern == Pattern::inverted_l) {
    if (tile.fronts.shape == FrontShape::horizontal)
      return run_cell<P, FrontShape::horizontal>(tile, program);
  }
  run_cell<P, native_shape<P>>(tile, program);
}

}  // namespace yoke::detail::gpu
