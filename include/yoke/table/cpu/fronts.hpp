// The CPU kernel of the `fronts` schedule: one thread's block of a front.
#pragma once

#include "yoke/table/cpu/lanes.hpp"
#include "yoke/table/fronts/front.hpp"

namespace yoke::detail::cpu {

template <class P, FrontShape Shape>
YOKE_INLINE void run_block(const FrontTile& tile, const P& program) {
  const Index number = tile.baton != nullptr ? *tile.baton : tile.front;
  if (tile.baton != nullptr) *tile.next_baton = number + 1;
  const FrontCells<P, Shape> front(tile, number, program);
  const Span places = tile.baton != nullptr ? front.places() : tile.places;
  const Span inner = front.inner_places().within(places);
  Candidate<typename P::Key> best{};
  for (const Span end : {Span{places.first, inner.first}, Span{inner.end, places.end}}) {
    for (Index place = end.first; place < end.end; ++place) front.template compute<false>(place, best);
  }
  YOKE_LANES
  for (Index place = inner.first; place < inner.end; ++place) front.template compute<true>(place, best);
  if constexpr (given<typename P::Key>) P::offer_to_slot(*tile.best, best);
}

template <class P>
YOKE_INLINE void run_tile(const FrontTile& tile, const P& program) {
  if constexpr (P::Reads::pattern == Pattern::inverted_l) {
    if (tile.fronts.shape == FrontShape::horizontal)
      return run_block<P, FrontShape::horizontal>(tile, program);
  }
  run_block<P, native_shape<P>>(tile, program);
}

}  // namespace yoke::detail::cpu
