// What the drivers hand to a kernel. Plain data, the same for the CPU and the GPU.
//
// Rows and columns count from 0 here, so the borders are row -1 and columns -1 and `columns`.
#pragma once

#include "yoke/core/math.hpp"

namespace yoke::detail {

/// A half-open range.
struct Span {
  Index first = 0;
  Index end = 0;

  YOKE_HD Index size() const { return end - first; }
  YOKE_HD bool empty() const { return end <= first; }
  YOKE_HD bool holds(Index index) const { return first <= index && index < end; }
  YOKE_HD Index nearest(Index index) const { return yoke::clamp(index, first, end - 1); }
  YOKE_HD Span shifted(Index by) const { return {first + by, end + by}; }
  YOKE_HD Span widened(Index before, Index after) const { return {first - before, end + after}; }
  YOKE_HD Span within(Span outer) const {
    const Index low = yoke::clamp(first, outer.first, outer.end);
    return {low, yoke::clamp(end, low, outer.end)};
  }
};

/// The part of a matrix that one device holds, addressed by the table's rows and columns.
/// A row input is a matrix of one column, and a column input one of one row.
struct Window {
  void* data = nullptr;
  Index stride = 0;
  Index first_row = 0;
  Index first_column = 0;
  Index step = 1;  ///< From column to column. Another sweep makes it, or the stride, negative or swaps them.

  /// Kernels know the step of most windows when they are compiled.
  template <class T>
  YOKE_HD T& at(Index row, Index column, Index known_step = 1) const {
    return static_cast<T*>(data)[(row - first_row) * stride + (column - first_column) * known_step];
  }
};

/// The cells whose column less their row is from `lowest` to `lowest + width`. It has 32 bits so that a test
/// of it fits the lanes of a usual cell, which limits the sum of the table's sides.
struct Band {
  /// A cell further than this from the band is read by none in it, and remembers none.
  static constexpr Index margin = 4;
  static constexpr Index most_sides = Index{1} << 30;

  int lowest = 0;
  unsigned width = 0;

  /// `radius` cells to either side of the diagonals through both corners.
  YOKE_HD static Band around(Index radius, Index rows, Index columns) {
    const Index reach = yoke::min(radius, yoke::max(rows, columns) + margin);
    const Index first = yoke::min<Index>(columns - rows, 0) - reach;
    return {static_cast<int>(first),
            static_cast<unsigned>(yoke::max<Index>(columns - rows, 0) + reach - first)};
  }

  YOKE_HD bool holds(Index row, Index column) const {
    return static_cast<unsigned>(column) - static_cast<unsigned>(row) - static_cast<unsigned>(lowest) <=
           width;
  }
  /// The columns of a row that are in it, and those with the margin.
  YOKE_HD Span columns(Index row) const { return {row + lowest, row + lowest + width + 1}; }
  YOKE_HD Span near(Index row) const { return columns(row).widened(margin, margin); }
};

/// The whole table, and where the part that is being run lies in it.
struct Frame {
  Index rows = 0, columns = 0;
  Band band;
  Index first_row = 0, first_column = 0, part_columns = 0;
};

/// Where a path's first pass leaves its checkpoints: the last row and the last column of each square of a
/// grid, unless the table ends there.
struct Marks {
  int shift = 0;   ///< A square's side is 2 to this power. Nothing is saved if it is 0.
  Window rows;     ///< Row k is below k + 1 squares, as an edge holds it.
  Window columns;  ///< Strips only. Row k has the whole cells of the column to the right of k + 1 squares.

  YOKE_HD Index side() const { return Index{1} << shift; }
  /// How many there are in so many rows or columns.
  YOKE_HD Index count(Index length) const { return shift == 0 || length == 0 ? 0 : (length - 1) >> shift; }
  YOKE_HD bool is_at(Index line, Index length) const {
    return shift != 0 && ((line + 1) & (side() - 1)) == 0 && line + 1 < length;
  }
};

struct Table {
  /// A strip starts at a multiple of this.
  static constexpr Index start_unit = 64;

  Index rows = 0;
  Index columns = 0;
  Window row_input;
  Window column_input;
  Window cell_input;
  Window cell_output;
  Window left_edge;  ///< Whole cells, for a part that does not start at the border.
  Span diagonals;    ///< The columns of row 0 that strips must cover. Each row's are one further right.
  Marks marks;

  /// Those that a strip of these rows sweeps: at least one.
  YOKE_HD Span columns_of(Span strip) const {
    const auto first = yoke::clamp<Index>(strip.first + diagonals.first, 0, columns - 1);
    return {first - first % start_unit, yoke::clamp<Index>(strip.end - 1 + diagonals.end, 1, columns)};
  }
};

/// The best cell that a kernel has met so far. All bytes zero means none yet.
template <class Key>
struct Candidate {
  Key key;
  Index row;
  Index column;
  bool found;
};

/// The drivers hold a Candidate of any key in this.
using CandidateSlot = Candidate<Index>;

/// The threads in a GPU's warp, which does one strip or one block of a range.
inline constexpr int gpu_warp = 32;

/// What a cell takes in a GPU's relay row, where each of its words has a tag.
YOKE_HD constexpr Index relay_bytes(Index cell_bytes) { return 2 * round_up(cell_bytes, 4); }

/// Some steps of the strips of a band of rows.
///
/// A strip has `lanes` lanes of several rows each. Step t takes column t of the top edge into lane 0, and
/// each lane hands its last row to the next lane one step later. A stencil that reads to the east
/// leans by as many columns: each row also runs that far behind the row above. So row q of a strip, in lane
/// l, is at column t - l - lean (q + 1). The tile's left and right edges are the strips' fronts: they lean
/// with the lanes, so that a strip stops and resumes at full speed.
struct StripTile {
  Table table;
  Span rows;      ///< The band. Its last strip may be short.
  Span strips;    ///< Those of the band's strips that have work.
  Span steps;     ///< Strip s does these steps less s × stagger, so far as it has them: see `columns_of`.
  Index stagger;  ///< On the GPU this and both ends of `steps` are multiples of `gpu_warp`.
  void* edge;     ///< A cell for each column: the row above the band, replaced in place by its last row.
  void* fronts;   ///< One for each of the band's strips. Unused by a strip that starts and ends here.
  CandidateSlot* best;  ///< One for each of the band's strips.

  // The GPU alone uses these.
  void* relay;         ///< The row between two strips: `relay_bytes` for each column, at first all zero.
  unsigned first_tag;  ///< Strip s writes the tag first_tag + s. Earlier bands have used only lower ones.
  unsigned* ticket;    ///< Zero at the launch.
  Index turn_steps;    ///< Strips take turns of so many steps, a multiple of `gpu_warp`.
  Index* reached;      ///< For each of the band's strips, the step of its saved front: at first zero.
};

/// The steps from a column entering a strip to the same column of its last row leaving it.
YOKE_HD constexpr Index strip_lag(int lanes, int lean, Index rows) { return lanes - 1 + lean * rows; }

/// Some rows of a range of columns, for patterns that do not read west.
///
/// The kernel goes down `depth` rows at a time, from one edge to the other and back, and recomputes a halo
/// instead of exchanging cells after each row. It takes everything outside `known` for border. Where that is
/// untrue, wrong values spread inward by one column a row, and the driver leaves a margin for them.
struct RangeTile {
  Table table;
  Span rows;
  Span known;     ///< The columns whose inputs and top edge may be read.
  Span computed;  ///< The columns to write to the other edge. All of `known`, if there are more than `depth`
                  ///< rows.
  Span kept;      ///< The columns whose cells are projected and ranked.
  Window edges[2];      ///< The first holds the row above.
  CandidateSlot* best;  ///< One for each `width` computed columns.

  // The GPU alone uses these.
  void* relay;         ///< Two rows between blocks: `relay_bytes` for each known column, at first all zero.
  unsigned first_tag;  ///< Block b writes the tag first_tag + b. Earlier launches have used only lower ones.
  unsigned* ticket;    ///< Zero at the launch.
};

}  // namespace yoke::detail
