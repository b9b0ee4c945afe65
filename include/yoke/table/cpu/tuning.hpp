// The shapes of the CPU kernels. Nothing here changes a result.
#pragma once

#include <algorithm>

#include "yoke/table/detail/program.hpp"

namespace yoke::detail::cpu {

/// Whether a row takes so many registers that a lane should have few.
template <class P>
inline constexpr bool has_large_rows = sizeof(typename P::Cell) > 16 || sizeof(typename P::RowData) >= 16;

template <class P>
struct StripShape {
  /// Several vectors' worth, so that a lane's value has left the store buffer before the next lane loads it.
  static constexpr int lanes = P::cell_traffic > 0 ? 32 : P::is_narrow ? 128 : 64;
  static constexpr int rows_per_lane = P::cell_traffic > 0 || has_large_rows<P> ? 4 : 8;
  /// Where a leaning strip crosses a side of the table, its lanes run in masked groups of so many, unless
  /// there are no more than `scalar_lanes`.
  static constexpr int group = 8;
  static constexpr int scalar_lanes = 2;
  /// Steps between refills of the strip's buffers, which should stay in the first-level cache.
  static constexpr int chunk = P::cell_traffic == 0 ? 256 : P::cell_traffic <= 4 ? 64 : 32;
};

template <class P>
struct RangeShape {
  /// Rows between exchanges, and so the halo's width.
  static constexpr int depth = 64;
  /// The next row's inputs are fetched at this many places at once, which keeps more of them on their way
  /// from memory than one stream does.
  static constexpr int streams = 4;
  /// Columns in one go: two rows of them stay in the core's own caches.
  static constexpr int width = std::max<int>(256, 32768 / sizeof(typename P::South));
};

template <class P>
struct BatchShape {
  /// Two of the widest vectors. More would need more tables of one size.
  static constexpr int lanes = P::is_narrow ? 64 : 32;
  static constexpr int depth = has_large_rows<P> ? 4 : 8;
  /// Each lane's inputs are gathered so many at a time, into columns that stay in the first-level cache.
  static constexpr int gathered = 16;
};

template <class P>
struct PatchShape {
  /// A power of two. A path costs this many cells for each of its steps, and lower patches more checkpoints.
  static constexpr int height = P::in_strips ? 64 : 128;
  /// A front is computed in whole groups of so many rows, with those outside the patch masked.
  static constexpr int group = 16;
  /// A row's inputs are asked for so many rows early: they are too few for the hardware to find a stream.
  static constexpr int rows_ahead = 8;
};

}  // namespace yoke::detail::cpu
