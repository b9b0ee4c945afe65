// A recurrence with its input types and what is kept of it: the one template argument of every kernel.
//
// Kernels see the table turned to the usual sweep, and perhaps only a part of it. Every row and column here
// counts that way, unless it is a `Place`.
#pragma once

#include "yoke/core/narrow.hpp"
#include "yoke/table/detail/ranking.hpp"
#include "yoke/table/detail/stencil.hpp"
#include "yoke/table/detail/words.hpp"
#include "yoke/table/neighbours.hpp"

namespace yoke::detail {

template <class Function, class Argument>
struct ResultOf {
  using Type = stdlib::remove_cvref_t<decltype(stdlib::declval<const Function&>()(
      stdlib::declval<const Argument&>()))>;
};
template <class Argument>
struct ResultOf<None, Argument> {
  using Type = None;
};

template <class Recurrence, class Rank>
using KeyOf = typename ResultOf<decltype(Rank::key), typename Recurrence::Cell>::Type;

/// A cell as the user counts it.
struct Place {
  Index row, column;
};

/// `X`, `Y` and `CellInputType` are the user's row, column and cell inputs.
template <class Recurrence, class X, class Y, class CellInputType, class Projection = None,
          class Rank = NoRanking, bool Banded = false, bool Traced = false>
struct Program : Order<KeyOf<Recurrence, Rank>, Rank::greatest> {
  using Reads = typename Recurrence::Reads;
  using Shape = Stencil<Recurrence>;
  using Value = typename Shape::Value;
  using Cell = typename Shape::Cell;
  using South = typename Shape::South;
  using RowInput = stdlib::conditional_t<Shape::transposed, Y, X>;
  using ColumnInput = stdlib::conditional_t<Shape::transposed, X, Y>;
  using CellInput = CellInputType;
  using RowData =
      stdlib::conditional_t<Shape::transposed, Y,
                            decltype(detail::prepared(stdlib::declval<Recurrence>(), stdlib::declval<X>()))>;
  using ColumnData = stdlib::conditional_t<Shape::transposed, X,
                                           decltype(detail::prepared_column(stdlib::declval<Recurrence>(),
                                                                            stdlib::declval<Y>()))>;
  using Output = typename ResultOf<Projection, Value>::Type;
  using Key = KeyOf<Recurrence, Rank>;
  /// The last cell, as the user gets it.
  using Last = decltype(detail::south_of(stdlib::declval<Recurrence>(), stdlib::declval<Value>()));

  static constexpr bool banded = Banded, traced = Traced;
  static constexpr bool is_narrow = stdlib::is_same_v<X, Narrow>;
  static constexpr bool has_score_table = HasScoreTable<Recurrence>;
  /// Whether a kernel may look the scores up itself, several at a time.
  static constexpr bool has_profile = has_score_table && !Shape::transposed && Shape::reach_east == 0;
  static constexpr bool reads_above = Shape::reads_above;
  static constexpr int reach_west = Shape::reach_west, reach_east = Shape::reach_east;
  static constexpr int history = Shape::history;
  /// Whether it has one of the paper's contributing sets, in the whole table.
  static constexpr bool is_published = !Shape::remembers && reach_east < 2 && !Banded && !is_narrow;
  static constexpr bool in_strips = Shape::reads_west || Shape::far_north_west || reach_east == 2 || Banded;
  static constexpr int lean = in_strips ? reach_east : 0;
  static constexpr int cell_traffic = size_if_given<CellInput> + size_if_given<Output>;
  /// From a column's input to the next column's.
  static constexpr int column_step = (Shape::transposed ? Shape::upward : Shape::leftward) ? -1 : 1;
  static constexpr int row_step = (Shape::transposed ? Shape::leftward : Shape::upward) ? -1 : 1;
  static constexpr bool has_plain_rows = !Shape::transposed && column_step == 1;

  using Row = Above<South, history>;

  Recurrence recurrence;
  Projection projection;
  Rank rank;
  Frame frame;
  stdlib::conditional_t<Traced, South, None> part_corner;  ///< Above the left edge of a part.

  YOKE_HD South south(const Cell& cell) const { return Shape::south(recurrence, cell); }
  YOKE_HD Last last_of(const South& passed) const {
    if constexpr (Shape::transposed) {
      return detail::south_of(recurrence, Shape::line(passed));
    } else {
      return Shape::line(passed);
    }
  }
  YOKE_HD Output project(const Cell& cell) const { return projection(Shape::value(cell)); }

  // Each member of a batch has a frame of its own.
  YOKE_HD Key key(const Cell& cell, Index row, Index column) const { return key(cell, row, column, frame); }
  YOKE_HD Key key(const Cell& cell, Index row, Index column, const Frame& own) const {
    if constexpr (Banded) {
      return where(is_in(own.band, row, column), rank.key(Shape::value(cell)), Program::worst());
    } else {
      return rank.key(Shape::value(cell));
    }
  }

  /// A cell that is outside the table, or far outside the band. A part has the whole table's sides.
  YOKE_HD Cell border(Index row, Index column) const { return border(row, column, frame); }
  YOKE_HD Cell border(Index row, Index column, const Frame& own) const {
    if constexpr (Traced) {
      row += frame.first_row;
      column += column < 0                    ? 0
                : column < frame.part_columns ? frame.first_column
                                              : frame.columns - frame.part_columns;
    }
    return Shape::border(recurrence, row >= 0 && column < 0, BorderValues{recurrence, own, row, column});
  }
  YOKE_HD Cell far_outside() const {
    const Frame diagonal{};
    return Shape::border(recurrence, false, BorderValues{recurrence, diagonal, 2 * Band::margin, 0});
  }

  /// The cell to the left of a strip that starts at a column.
  YOKE_HD Cell left(const Table& table, Index row, Index first_column) const {
    if constexpr (Traced) {
      if (has_left_edge(table, row, first_column)) return table.left_edge.at<const Cell>(row, 0);
      if (table.left_edge.data != nullptr) return far_outside();
    }
    return border(row, first_column - 1);
  }
  /// The same as the row below reads it. The row may be -1.
  YOKE_HD South corner(const Table& table, Index row, Index first_column) const {
    if constexpr (Traced) {
      if (row < 0 && has_left_edge(table, row, first_column)) return part_corner;
    }
    return south(left(table, row, first_column));
  }

  /// The columns that a strip of these rows sweeps.
  YOKE_HD static Span columns_of(const Table& table, Span rows) {
    return Banded ? table.columns_of(rows) : Span{0, table.columns};
  }

  YOKE_HD RowData row_data(const Table& table, Index row) const {
    if constexpr (given<RowInput>) {
      return row_data(table.row_input.at<const RowInput>(row, 0));
    } else {
      return {};
    }
  }
  YOKE_HD RowData row_data(const RowInput& input) const {
    if constexpr (Shape::transposed) {
      return input;
    } else {
      return detail::prepared(recurrence, input);
    }
  }
  YOKE_HD ColumnData column_data(const Table& table, Index column) const {
    if constexpr (given<ColumnInput>) {
      return column_data(table.column_input.at<const ColumnInput>(0, column, column_step));
    } else {
      return {};
    }
  }
  YOKE_HD ColumnData column_data(const ColumnInput& input) const {
    if constexpr (Shape::transposed) {
      return input;
    } else {
      return detail::prepared_column(recurrence, input);
    }
  }
  YOKE_HD static CellInput cell_input(const Table& table, Index row, Index column) {
    if constexpr (given<CellInput>) {
      return element<const CellInput>(table.cell_input, row, column);
    } else {
      return {};
    }
  }

  /// Whether cells are to be projected. The parts of a path, which are right only where it may go, are not.
  YOKE_HD static bool has_output(const Table& table) { return !Traced || table.cell_output.data != nullptr; }

  /// For per-cell data: from one column to the next, and one element.
  YOKE_HD static Index step_of(const Window& matrix) { return Shape::transposed ? matrix.step : column_step; }
  template <class T>
  YOKE_HD static T& element(const Window& matrix, Index row, Index column) {
    return matrix.at<T>(row, column, step_of(matrix));
  }

  YOKE_HD Cell compute(const Cell& w, const Row& above, Index row, Index column, const RowData& x,
                       const ColumnData& y, const CellInput& c) const {
    return compute(w, above, row, column, x, y, c, frame);
  }
  /// With a score table, `x` may be None, and `y` is then the score.
  template <class RowValue, class ColumnValue>
  YOKE_HD Cell compute(const Cell& w, const Row& above, Index row, Index column, const RowValue& x,
                       const ColumnValue& y, const CellInput& c, const Frame& own) const {
    const typename Shape::Surroundings around{recurrence, w, above};
    const auto at = neighbours(around, row, column, own);
    const Value value = with_inputs(RuleCall<Recurrence, decltype(at)>{recurrence, at}, x, y, c);
    if constexpr (Banded) {
      return around.cell(detail::blend(is_in(own.band, row, column), value, Value(recurrence.outside())));
    } else {
      return around.cell(value);
    }
  }

  /// The row above, from its three nearest cells.
  YOKE_HD static Row row_of(const South& nw, const South& n, const South& ne) {
    Row above;
    if constexpr (reach_east > 0) above.past[0] = ne;
    above.past[reach_east] = n;
    if constexpr (reach_west > 0) above.past[reach_east + 1] = nw;
    return above;
  }

  YOKE_HD auto neighbours(const typename Shape::Surroundings& around, Index row, Index column,
                          const Frame& own) const {
    const Place place = place_of(own, whole_row(row), whole_column(column));
    return Neighbours<Reads, typename Shape::Surroundings>(around, place.row, place.column);
  }

  /// Calls a function with the user's inputs, in the user's order.
  template <class Function, class RowValue, class ColumnValue>
  YOKE_HD auto with_inputs(const Function& function, const RowValue& x, const ColumnValue& y,
                           const CellInput& c) const {
    if constexpr (Shape::transposed) {
      return with_prepared(function, detail::prepared(recurrence, y), detail::prepared_column(recurrence, x),
                           c);
    } else {
      return with_prepared(function, x, y, c);
    }
  }

  /// Of a row and a column of the whole table.
  YOKE_HD Place place_of(Index row, Index column) const { return place_of(frame, row, column); }
  YOKE_HD static Place place_of(const Frame& own, Index row, Index column) {
    const Index line = row_step < 0 ? own.rows - 1 - row : row;
    const Index along = column_step < 0 ? own.columns - 1 - column : column;
    return Shape::transposed ? Place{along, line} : Place{line, along};
  }

 private:
  template <class Function, class RowValue, class ColumnValue>
  YOKE_HD auto with_prepared(const Function& function, const RowValue& x, const ColumnValue& y,
                             const CellInput& c) const {
    if constexpr (has_score_table && given<RowValue>) {
      return detail::call_with_given<2>(function, yoke::lookup(recurrence.score_table.scores, x + y), c);
    } else {
      return detail::call_with_given<3>(function, x, y, c);
    }
  }

  struct BorderValues {
    const Recurrence& rule;
    const Frame& own;
    Index row, column;

    YOKE_HD Value operator()(int down, int right) const {
      if constexpr (Banded) {
        if (!own.band.holds(row + down, column + right)) return rule.outside();
      }
      const Place place = place_of(own, row + down, column + right);
      return rule.border(place.row + 1, place.column + 1);
    }
  };

  YOKE_HD Index whole_row(Index row) const { return Traced ? row + frame.first_row : row; }
  YOKE_HD Index whole_column(Index column) const { return Traced ? column + frame.first_column : column; }
  YOKE_HD bool is_in(const Band& band, Index row, Index column) const {
    return band.holds(whole_row(row), whole_column(column));
  }

  // Far outside a band, an edge has never been written.
  YOKE_HD bool has_left_edge(const Table& table, Index row, Index first_column) const {
    if (table.left_edge.data == nullptr) return false;
    return !Banded || (first_column == 0 && frame.band.near(whole_row(row)).holds(whole_column(-1)));
  }
};

}  // namespace yoke::detail
