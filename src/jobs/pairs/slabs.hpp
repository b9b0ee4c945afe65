// Result: the least cost of a path through a table, in a time that grows with that cost.
// Method: band doubling. A pass tries a limit, a slab of rows at a time. From each slab's last row it drops
// the cells whose cost, with the gap that they still need, is over the limit, and the next slab is a
// rectangle around what the others can reach. Cells beside a rectangle get the cost of some real path, so
// none is ever too low, and those on a path within the limit are exact. Source: "Algorithms for Approximate
// String Matching" (Ukkonen), which has a fixed band.
//
// Rows and columns count from the border here, so row i follows i letters.
#pragma once

#include <vector>

#include "yoke/table/batch/kernels.hpp"

namespace yoke::detail {

/// A part of a row.
struct Line {
  Index row = 0, first = 0;
  std::vector<Index> costs{0};  ///< From column `first` on.
  std::vector<int> cells{};     ///< From the next column on, as an edge holds them.

  Index last() const { return first + std::ssize(costs) - 1; }
  Index cost(Index column) const { return costs[static_cast<std::size_t>(column - first)]; }
};

/// A cell, and the most that a path to it may cost.
struct Goal {
  Index row, column, limit;
};

/// A table whose costs never fall along a path.
class SlabTable {
 public:
  struct Shape {
    Index rows, columns;
    Index gap;        ///< The least that a step to another diagonal costs.
    Index cell_rows;  ///< Rows in one of the engine's cells. A slab ends with a whole one, or with the table.
    Index least_height;  ///< Of a slab that is worth a call.
  };

  explicit SlabTable(const Shape& size) : shape(size) {}
  virtual ~SlabTable() = default;

  /// Computes the slab below `top`, between two columns. The first is its left border, and is one of `top`'s.
  virtual Line advance(const Context& context, const Line& top, Index end_row, Index first, Index last) = 0;

  /// The cost of the last cell, from the whole table.
  virtual Index solve_whole(const Context& context) = 0;

  Shape shape;
  Report report;  ///< Of all slabs so far.
};

/// The cost of the table's last cell, or nothing if that is over `most`.
std::optional<Index> least_cost(const Context& context, SlabTable& table, std::optional<Index> most);

/// The columns that a slab needs, below `top` and down to a row. Empty if the goal cannot be reached.
Span needed_columns(const SlabTable& table, const Line& top, const Goal& goal, Index end_row);

/// `top`, and the last row of each slab down to a goal that can be reached.
std::vector<Line> lines_to(const Context& context, SlabTable& table, Line top, const Goal& goal,
                           Index height);

/// The cells of `top` above a slab, with `beyond` where it has none.
std::vector<int> cells_above(const Line& top, Index first, Index last, std::span<const int> beyond);

/// Runs a batch's recurrence on a table, and gives the start of its last cell.
template <class Number>
Report run_whole(const Context& context, const Batch& batch, Member table, const Single& how,
                 Number& number) {
  std::vector<Number> record(static_cast<std::size_t>(batch.record_bytes) / sizeof(Number) + 1);
  table.record = record.data();
  Report report = batch.solve_single(context, table, how);
  number = record.front();
  return report;
}

/// Runs a batch's recurrence on a slab, and replaces the cells above it with its last row. At the top of the
/// table, those are the recurrence's border.
Report run_slab(const Context& context, const Batch& batch, const Member& slab, const Single& how,
                bool is_top, std::vector<int>& cells);

}  // namespace yoke::detail
