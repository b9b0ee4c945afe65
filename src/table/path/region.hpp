// A part of a table that a path's tracer can compute again, from the checkpoints around it.
#pragma once

#include <memory>

#include "table/operands.hpp"
#include "table/path/mark_memory.hpp"

namespace yoke::detail {

class Region {
 public:
  /// The whole table.
  explicit Region(const Problem& problem);
  /// A part that starts on a row of the parent's grid, and for strips on a column of it too. The parent's
  /// checkpoints must outlive it.
  Region(const Region& parent, Rectangle part);
  Region(const Region&) = delete;
  Region& operator=(const Region&) = delete;
  ~Region() = default;

  /// Makes room for the checkpoints that a run of `problem()` will leave.
  void add_grid(int shift, MarkMemory& memory, Location writer);
  /// Copies row and column inputs that are on a GPU, so that parts need not each fetch their own.
  void bring_inputs(Runtime& runtime, const Monitor& monitor, Report& report);

  const Problem& problem() const { return problem_; }
  Problem& problem() { return problem_; }
  /// In the whole table.
  const Rectangle& cells() const { return cells_; }
  bool holds(Index row, Index column) const { return cells_.rows.holds(row) && cells_.columns.holds(column); }
  /// The square of its grid that holds a cell, or all of it if it has no grid.
  Rectangle square_at(Index row, Index column) const;
  void write_top_edge(void* edge) const;

 private:
  const char* top_at(Index row, Index column) const;
  const char* left_at(Index row, Index column) const;
  void place(const Region& parent);

  Problem problem_;
  Frame frame_;
  Rectangle cells_;
  const char* top_ = nullptr;     // null at the border
  const char* corner_ = nullptr;  // null at the left border
  std::shared_ptr<void> program_, marks_, own_corner_;
  std::array<std::shared_ptr<void>, 2> inputs_;
};

}  // namespace yoke::detail
