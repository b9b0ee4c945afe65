// A matrix as slices of 32 lanes, which a warp or a thread's vectors read in step: sliced ELLPACK, after "A
// unified sparse matrix data format for efficient general sparse matrix-vector multiplication on modern
// processors with wide SIMD units".
//
// A long row is cut into segments, each of which is a slice whose lanes take its entries in turn. Short rows
// follow, from the longer to the shorter, with a row in each lane. The order of a row's sums then depends on
// its length alone, and so every device gives the same bits.
#pragma once

#include <cstdint>

#include "yoke/core/parallel.hpp"
#include "yoke/core/sparse.hpp"
#include "yoke/runtime/context.hpp"
#include "yoke/runtime/work.hpp"

namespace yoke::detail::slicing {

inline constexpr int lanes = 32;
inline constexpr int longest_short_row = 128;
inline constexpr int segment_entries = 1024;

template <class T>
struct Slices {
  Index count, segments, long_rows;
  const Index* starts;          ///< Of each slice's entries, and their end.
  const std::int32_t* indices;  ///< -1 pads a lane.
  const T* values;
  const std::int32_t* rows;     ///< The long ones, and then one for each lane of the short ones, or -1.
  const Index* first_segments;  ///< Of each long row, and their end.

  /// A segment has one sum, and any other slice has one for each lane.
  YOKE_HD Index sums_before(Index slice) const {
    return slice < segments ? slice : segments + (slice - segments) * lanes;
  }
  YOKE_HD const std::int32_t* rows_of(Index slice) const {
    return rows + long_rows + (slice - segments) * lanes;
  }
};

/// Slices in one block of host memory.
template <class T>
struct SlicedMatrix {
  /// Of a well-formed matrix on the host.
  SlicedMatrix(const SparseView<T>& matrix, const Parallel& parallel);

  /// The same slices in a copy of the block.
  Slices<T> in(const void* copy) const;

  Slices<T> slices{};
  std::vector<std::int32_t> reach;  ///< For each slice, how much of x it and those before it read.
  Index bytes = 0;
  std::shared_ptr<void> block;
};

/// Where the results go. With no `y`, short rows' go to `sums` too.
template <class T>
struct Vectors {
  const T* x;
  T* y;
  T* sums;
};

/// On one thread.
template <class T>
struct OnCpu {
  static void multiply(Isa isa, const Slices<T>& slices, Interval part, const Vectors<T>& vectors);
  /// From `sums` to `y`, for some short rows' slices.
  static void scatter(const Slices<T>& slices, Interval part, const Vectors<T>& vectors);
  /// Adds up some long rows' segments.
  static void join(const Slices<T>& slices, Interval long_rows, const Vectors<T>& vectors);
  /// The same sums in the same order, from the matrix as it is. Returns false for an index out of range.
  static bool multiply_rows(const SparseView<T>& matrix, Interval rows, const T* x, T* y);
};

/// Multiplies the first `count` slices. With a `y`, those are all, and it joins the long rows too.
template <class T>
void launch_product(const Slices<T>& slices, Index count, const Vectors<T>& vectors, Stream stream);

}  // namespace yoke::detail::slicing
