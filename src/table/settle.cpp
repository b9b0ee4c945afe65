// Checks the arguments of solve against each other, and turns them to the sweep.
#include <fmt/format.h>

#include <array>
#include <cstdint>
#include <tuple>

#include "yoke/table/detail/kernels.hpp"

namespace yoke::detail {
namespace {

constexpr Index most_side = Index{1} << 40;  // far beyond any memory; it keeps sums of sizes from overflowing

struct Named {
  const char* name;
  const Operand& operand;
  bool has_rows, has_columns;
};

// One side of the table, and which argument gave it.
struct Side {
  const char* unit;
  Index& size;
  const char* source = "shape";

  void agree(const char* name, Index claimed) {
    if (size < 0) {
      size = claimed;
      source = name;
    } else if (claimed != size) {
      throw Error(fmt::format("solve: {}() has {} {}, but {}() has {}", name, claimed, unit, source, size));
    }
  }

  void check() const {
    if (size < 0)
      throw Error(
          fmt::format("solve: nothing says how many {0} there are: give {0}(), cells() or shape()", unit));
    if (size > most_side) throw Error(fmt::format("solve: a table cannot have {} {}", size, unit));
  }
};

bool is_empty(const Operand& operand) { return operand.rows == 0 || operand.columns == 0; }

void check_view(const Named& named) {
  const Operand& view = named.operand;
  if (view.rows < 0 || view.columns < 0)
    throw Error(fmt::format("solve: {}() has a negative size", named.name));
  if (is_empty(view)) return;
  if (view.data == nullptr) throw Error(fmt::format("solve: {}() is a null pointer", named.name));
  if (view.stride < view.columns) {
    throw Error(
        fmt::format("solve: {}() has {} columns, but a stride of {}", named.name, view.columns, view.stride));
  }
}

// Exact for views with one pitch, such as the two halves of a matrix, and otherwise cautious.
bool overlap(const Operand& a, const Operand& b) {
  if (!a || !b || is_empty(a) || is_empty(b) || a.location != b.location) return false;
  const auto address = [](const Operand& view) {
    return static_cast<Index>(reinterpret_cast<std::uintptr_t>(view.data));
  };
  const auto& [low, high] = address(a) <= address(b) ? std::tie(a, b) : std::tie(b, a);
  const Index gap = address(high) - address(low);
  const Index pitch = low.stride * low.element_bytes;
  const Index width = low.columns * low.element_bytes;
  if (gap >= (low.rows - 1) * pitch + width) return false;
  if (high.rows > 1 && high.stride * high.element_bytes != pitch) return true;
  return gap % pitch < width || gap % pitch + high.columns * high.element_bytes > pitch;
}

void settle_shape(Problem& problem) {
  const std::array<Named, 5> arguments{{{"rows", problem.row_input, true, false},
                                        {"columns", problem.column_input, false, true},
                                        {"cells", problem.cell_input, true, true},
                                        {"keep_cells", problem.cell_output, true, true},
                                        {"keep_last_row", problem.last_row, false, true}}};
  Side rows{"rows", problem.rows};
  Side columns{"columns", problem.columns};
  for (const Named& named : arguments) {
    if (!named.operand) continue;
    check_view(named);
    if (named.has_rows) rows.agree(named.name, named.operand.rows);
    if (named.has_columns) columns.agree(named.name, named.operand.columns);
  }
  rows.check();
  columns.check();
  if (problem.columns > 0 && problem.rows > highest<Index> / 64 / problem.columns) {
    throw Error(fmt::format("solve: a table cannot have {} x {} cells", problem.rows, problem.columns));
  }
  for (const Named& input : {arguments[0], arguments[1], arguments[2]}) {
    if (overlap(input.operand, problem.cell_output)) {
      throw Error(fmt::format("solve: keep_cells() overlaps {}(), and inputs may be read more than once",
                              input.name));
    }
  }
}

void turn(Operand& operand, Sweep sweep) {
  const auto reverse = [&](Index count, Index& distance) {
    if (!is_empty(operand))
      operand.data = static_cast<char*>(operand.data) + (count - 1) * distance * operand.element_bytes;
    distance = -distance;
  };
  if (sweep.upward) reverse(operand.rows, operand.stride);
  if (sweep.leftward) reverse(operand.columns, operand.step);
  if (!sweep.transposed) return;
  std::swap(operand.rows, operand.columns);
  std::swap(operand.stride, operand.step);
  operand.transposed = true;
}

}  // namespace

Band checked_band(Index radius, Index rows, Index columns) {
  if (radius < 0) throw Error("solve: a band's radius cannot be negative");
  if (rows + columns >= Band::most_sides) {
    throw Error(fmt::format(
        "solve: a table with a band cannot have {} x {} cells: the sum of its sides must be under {}", rows,
        columns, Band::most_sides));
  }
  return Band::around(radius, rows, columns);
}

void check_score_table(const ScoreTable& table) {
  for (int byte = 0; byte < std::ssize(table.code_of); ++byte) {
    if (table.code_of[byte] < ScoreTable::codes) continue;
    throw Error(fmt::format("solve: score_table.code_of[{}] is {}, but a code must be less than {}", byte,
                            table.code_of[byte], ScoreTable::codes));
  }
  for (int place = 0; place < std::ssize(table.scores); ++place) {
    if (table.scores[place] <= ScoreTable::most_score) continue;
    throw Error(fmt::format("solve: score_table.scores[{}] is {}, but a score must be from 0 to {}", place,
                            table.scores[place], ScoreTable::most_score));
  }
}

Frame settle(Problem& problem, std::optional<Index> band_radius) {
  settle_shape(problem);
  const Sweep sweep = problem.kernels->sweep;
  for (Operand* operand :
       {&problem.row_input, &problem.column_input, &problem.cell_input, &problem.cell_output})
    turn(*operand, sweep);
  if (sweep.transposed) {
    std::swap(problem.row_input, problem.column_input);
    std::swap(problem.rows, problem.columns);
  }
  if (band_radius) problem.band = checked_band(*band_radius, problem.rows, problem.columns);
  return {problem.rows, problem.columns, problem.band.value_or(Band{}), 0, 0, problem.columns};
}

}  // namespace yoke::detail
