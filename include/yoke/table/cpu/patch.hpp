// The last stage of a path: a small part of the table, computed with all its cells kept, and walked through.
//
// Cells are stored by lines that have no dependency inside them, so that each is one vectorised loop. For
// patterns that run in ranges these are the rows, and otherwise the fronts of a wavefront.
#pragma once

#include <algorithm>

#include "yoke/table/cpu/lanes.hpp"
#include "yoke/table/cpu/tuning.hpp"
#include "yoke/table/detail/kernels.hpp"

namespace yoke::detail::cpu {

template <class Recurrence, class... Arguments>
concept HasOrigin = requires(const Recurrence& recurrence, const Arguments&... arguments) {
  Origin{recurrence.origin(arguments...)};
};

template <class Recurrence, class At>
struct OriginCall {
  const Recurrence& recurrence;
  const At& at;
  const typename Recurrence::Cell& cell;
  int part;

  template <class... Inputs>
  Origin operator()(const Inputs&... inputs) const {
    static_assert(
        HasOrigin<Recurrence, At, typename Recurrence::Cell, int, Inputs...>,
        "keep_path needs a const function origin() in the recurrence. It takes the neighbours, the Cell, an "
        "int for its part, and then the inputs as the rule does, and returns a yoke::Origin");
    return recurrence.origin(at, cell, part, inputs...);
  }
};

template <class P>
class Patch {
  using Cell = typename P::Cell;
  using South = typename P::South;
  static constexpr int east = P::reach_east;
  static constexpr int slant = 1 + east;  // fronts from a cell to the one below it

 public:
  static constexpr int height = PatchShape<P>::height;
  static constexpr int width = (P::in_strips ? 1 + east : P::reach_west + east) * height + 1;

  YOKE_INLINE void compute(const PatchTile& tile, const P& original) {
    const P program = original;  // which no store can change
    const auto rows = static_cast<int>(tile.table.rows);
    const auto columns = static_cast<int>(tile.table.columns);
    load(tile, program, rows, columns);
    if constexpr (P::in_strips) {
      const typename P::CellInput any_input = P::cell_input(tile.table, 0, 0);
      for (int t = 0; t < columns + slant * (rows - 1); ++t) {
        const int first = t < columns ? 0 : (t - columns) / slant + 1;
        const int end = std::min(rows, t / slant + 1);
        const typename P::Row top = top_row(std::min(t, columns - 1));
        for (int base = first - first % group; base < end; base += group) {
          YOKE_LANES
          for (int lane = 0; lane < group; ++lane)
            keep_on_front(program, t, base + lane, rows, columns, top, any_input);
        }
      }
    } else {
      const auto needed = [&](int r) {
        return Span{tile.last_column, tile.last_column + 1}
            .widened((rows - 1 - r) * P::reach_west, (rows - 1 - r) * east)
            .within({0, columns});
      };
      for (int r = 0, asked = 0; r < rows; ++r) {
        for (; asked < std::min(r + PatchShape<P>::rows_ahead, rows); ++asked)
          ask_for_inputs(tile.table, asked, needed(asked));
        r == 0 ? keep_row<true>(tile.table, program, r, needed(r))
               : keep_row<false>(tile.table, program, r, needed(r));
      }
    }
  }

  void follow(const PatchTile& tile, const P& program, Walk& walk) const {
    const Frame& frame = program.frame;
    while (walk.state == Origin::Kind::neighbour) {
      const Index row = walk.row - frame.first_row;
      const Index column = walk.column - frame.first_column;
      if (row < 0 || column < 0 || column >= tile.table.columns) return;
      const Origin origin =
          origin_of(tile, program, static_cast<int>(row), static_cast<int>(column), walk.part);
      walk.state = origin.kind;
      if (origin.kind != Origin::Kind::neighbour) return;
      if (!P::Reads::contains(origin.from))
        throw Error("solve: origin() names a neighbour that is not in the recurrence's Reads");
      const Place place = program.place_of(walk.row, walk.column);
      walk.steps.push_back({place.row, place.column, walk.part, origin.from});
      const Offset move = turned(origin.from, P::Reads::sweep);
      walk.row += rows_of(move);
      walk.column += columns_of(move);
      walk.part = origin.part;
      if (P::banded && !frame.band.holds(walk.row, walk.column)) walk.state = Origin::Kind::nowhere;
    }
  }

 private:
  static constexpr int group = PatchShape<P>::group;
  static constexpr int overhang =
      P::in_strips ? slant * group : 0;  // columns to which a group may reach outside
  // A line has room for the borders, and starts on a whole vector.
  static constexpr int pitch = static_cast<int>(round_up((P::in_strips ? height : width) + 2, group));
  static constexpr int lines = P::in_strips ? width + east + 1 + slant * height : height;
  static constexpr int size = group + lines * pitch;

  YOKE_INLINE static int at(int r, int c) {
    return group + (P::in_strips ? (c + 1 + slant * (r + 1)) * pitch + r : r * pitch + c);
  }
  // Column inputs lie in the order in which a line meets them.
  YOKE_INLINE static int y_at(int c) { return P::in_strips ? overhang + width - 1 - c : c; }

  // Whatever a group reads outside the patch is the input of some real cell.
  YOKE_INLINE void load(const PatchTile& tile, const P& program, int rows, int columns) {
    const Table& table = tile.table;
    top_[0] = program.corner(table, -1, 0);
    std::copy_n(static_cast<const South*>(tile.edge), columns, top_ + 1);
    for (int c = columns; c < columns + east; ++c) top_[c + 1] = program.south(program.border(-1, c));
    for (int c = -overhang; c < columns + overhang; ++c)
      y_.set(y_at(c), program.column_data(table, std::clamp(c, 0, columns - 1)));
    YOKE_ROLLED
    for (int r = 0; r < rows; ++r) {
      x_.set(r, program.row_data(table, r));
      cells_.set(at(r, -1), program.left(table, r, 0));
      for (int c = columns; c < columns + east; ++c) cells_.set(at(r, c), program.border(r, c));
      if constexpr (P::in_strips && given<typename P::CellInput>) {
        for (int c = 0; c < columns; ++c) input_.set(at(r, c), P::cell_input(table, r, c));
      }
    }
    for (int r = rows; r % group != 0; ++r) x_.set(r, x_.get(rows - 1));
  }

  YOKE_INLINE typename P::Row row_above(const P& program, int r, int c) const {
    typename P::Row row;
    YOKE_UNROLL
    for (int h = 0; h < P::history; ++h) row.past[h] = program.south(cells_.get(at(r - 1, c + east - h)));
    return row;
  }
  YOKE_INLINE typename P::Row top_row(int c) const {
    typename P::Row row;
    YOKE_UNROLL
    for (int h = 0; h < P::history; ++h) row.past[h] = top_[c + 1 + east - h];
    return row;
  }

  // Row r of front t, whether or not that is in the patch.
  YOKE_INLINE void keep_on_front(const P& program, int t, int r, int rows, int columns,
                                 const typename P::Row& top, const typename P::CellInput& any_input) {
    const int c = t - slant * r;
    const bool live = both(r < rows, static_cast<unsigned>(c) < static_cast<unsigned>(columns));
    typename P::Row above = row_above(program, r, c);
    YOKE_UNROLL
    for (int h = 0; h < P::history; ++h) above.past[h] = detail::blend(r == 0, top.past[h], above.past[h]);
    const auto input = detail::blend(live, input_.get(at(r, c)), any_input);
    const Cell cell = program.compute(cells_.get(at(r, c - 1)), above, yoke::min(r, rows - 1),
                                      yoke::clamp(c, 0, columns - 1), x_.get(r), y_.get(y_at(c)), input);
    cells_.set(at(r, c), detail::blend(live, cell, cells_.get(at(r, c))));
  }

  YOKE_INLINE static void ask_for_inputs(const Table& table, int r, Span columns) {
    if constexpr (given<typename P::CellInput> && P::has_plain_rows) {
      const auto* first =
          &P::template element<const typename P::CellInput>(table.cell_input, r, columns.first);
      __builtin_prefetch(first);
      cpu::prefetch(first, static_cast<int>(columns.size()));
    }
  }

  template <bool IsFirst>
  YOKE_INLINE void keep_row(const Table& table, const P& program, int r, Span columns) {
    YOKE_LANES
    for (auto c = static_cast<int>(columns.first); c < static_cast<int>(columns.end); ++c) {
      cells_.set(at(r, c), program.compute(Cell{}, IsFirst ? top_row(c) : row_above(program, r, c), r, c,
                                           x_.get(r), y_.get(c), P::cell_input(table, r, c)));
    }
  }

  Origin origin_of(const PatchTile& tile, const P& program, int r, int c, int part) const {
    const Cell west_cell = P::in_strips ? cells_.get(at(r, c - 1)) : Cell{};
    const typename P::Row row = r == 0 ? top_row(c) : row_above(program, r, c);
    const typename P::Shape::Surroundings around{program.recurrence, west_cell, row};
    const auto place = program.neighbours(around, r, c, program.frame);
    const typename P::Value value = P::Shape::value(cells_.get(at(r, c)));
    const OriginCall<decltype(P::recurrence), decltype(place)> ask{program.recurrence, place, value, part};
    return program.with_inputs(ask, x_.get(r), y_.get(y_at(c)), P::cell_input(tile.table, r, c));
  }

  Lanes<Cell, size> cells_;
  Lanes<std::conditional_t<P::in_strips, typename P::CellInput, None>, size> input_;
  Lanes<typename P::RowData, height> x_;
  Lanes<typename P::ColumnData, width + 2 * overhang> y_;
  South top_[1 + width + east];
};

template <class P>
YOKE_INLINE void run_tile(const PatchTile& tile, const P& program) {
  static_cast<Patch<P>*>(tile.cells)->compute(tile, program);
}

}  // namespace yoke::detail::cpu
