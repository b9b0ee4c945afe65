// Any contributing set as one that the kernels know.
//
// Kernels sweep from the top left, and give a cell its west neighbour and the row above, from one column to
// its left to two to its right. Other sweeps are turned into that one. Whatever lies further back, a cell
// remembers for those after it: its own west, north and north-west neighbours.
#pragma once

#include "yoke/table/detail/hooks.hpp"
#include "yoke/table/reads.hpp"

namespace yoke::detail {

/// The newest cells of the row above, from right to left.
template <class South, int Count>
struct Above {
  South past[Count];
};

template <class Line>
struct TwoLines {
  Line one_up, two_up;
};

template <class Value, int Values, class Line, int Lines>
struct Remembering {
  Value values[Values];  ///< Its own, and its west neighbour's.
  Line lines[Lines];  ///< Its north neighbour's, and then its north-west neighbour's and the one above that.
};
template <class Value, int Values, class Line>
struct Remembering<Value, Values, Line, 0> {
  Value values[Values];
};

template <class Recurrence>
struct Stencil {
  using Reads = typename Recurrence::Reads;
  static constexpr bool upward = Reads::sweep.upward, leftward = Reads::sweep.leftward;
  static constexpr bool transposed = Reads::sweep.transposed;

  static constexpr bool reads_west = Reads::reach.back > 0, reads_above = Reads::reach.up > 0;
  static constexpr bool reads_north = Reads::reach.straight_up;
  static constexpr int reach_west = Reads::reach.left > 0 ? 1 : 0, reach_east = Reads::reach.right;
  static constexpr bool two_up = Reads::reach.up == 2, far_west = Reads::reach.back == 2;
  static constexpr bool far_north_west = Reads::reach.left == 2;
  static constexpr bool remembers = two_up || far_west || far_north_west;
  static constexpr int history = reach_west + 1 + reach_east;

  /// The user's cell, and the part of it that the next line of the sweep reads.
  using Value = typename Recurrence::Cell;
  using Line = stdlib::conditional_t<
      transposed, Value, decltype(detail::south_of(stdlib::declval<Recurrence>(), stdlib::declval<Value>()))>;

  /// The same two for the kernels.
  using Cell = stdlib::conditional_t<
      remembers, Remembering<Value, 1 + far_west, Line, two_up + far_north_west * (1 + two_up)>, Value>;
  using South = stdlib::conditional_t<two_up, TwoLines<Line>, Line>;

  YOKE_HD static const Value& value(const Cell& cell) {
    if constexpr (remembers) {
      return cell.values[0];
    } else {
      return cell;  // NOLINT(bugprone-return-const-ref-from-parameter): an accessor
    }
  }

  template <int Up = 1>
  YOKE_HD static const Line& line(const South& passed) {
    if constexpr (!two_up) {
      return passed;  // NOLINT(bugprone-return-const-ref-from-parameter): an accessor
    } else if constexpr (Up == 1) {
      return passed.one_up;
    } else {
      return passed.two_up;
    }
  }

  YOKE_HD static Line line_of(const Recurrence& recurrence, const Value& own) {
    if constexpr (transposed) {
      return own;
    } else {
      return detail::south_of(recurrence, own);
    }
  }

  YOKE_HD static South south(const Recurrence& recurrence, const Cell& cell) {
    if constexpr (two_up) {
      return {line_of(recurrence, value(cell)), cell.lines[0]};
    } else {
      return line_of(recurrence, value(cell));
    }
  }

  /// A cell of the border, from the values `at(rows, columns)` away from it. Only one on the left border has
  /// cells after it in its row.
  template <class At>
  YOKE_HD static Cell border(const Recurrence& recurrence, bool is_left, const At& at) {
    if constexpr (remembers) {
      Cell cell{};
      cell.values[0] = at(0, 0);
      if constexpr (far_west) cell.values[1] = is_left ? at(0, -1) : cell.values[0];
      if constexpr (two_up) cell.lines[0] = line_of(recurrence, at(-1, 0));
      if constexpr (far_north_west) {
        for (int up = 1; up <= 1 + two_up; ++up) {
          cell.lines[two_up + up - 1] = line_of(recurrence, is_left ? at(-up, -1) : cell.values[0]);
        }
      }
      return cell;
    } else {
      return at(0, 0);
    }
  }

  /// What lies around one cell.
  struct Surroundings {
    const Recurrence& recurrence;
    const Cell& before;
    const Above<South, history>& above;

    template <Offset Place>
    YOKE_HD decltype(auto) get() const {
      constexpr Offset seen = turned(Place, {upward, leftward, transposed});
      if constexpr (transposed && rows_of(Place) != 0) {
        return detail::south_of(recurrence, stored<-rows_of(seen), columns_of(seen)>());
      } else {
        return stored<-rows_of(seen), columns_of(seen)>();
      }
    }

    YOKE_HD Cell cell(const Value& own) const {
      if constexpr (remembers) {
        Cell made;
        made.values[0] = own;
        if constexpr (far_west) made.values[1] = stored<0, -1>();
        if constexpr (two_up) made.lines[0] = stored<1, 0>();
        if constexpr (far_north_west) made.lines[two_up] = stored<1, -1>();
        if constexpr (far_north_west && two_up) made.lines[2] = stored<2, -1>();
        return made;
      } else {
        return own;
      }
    }

    template <int Up, int Right>
    YOKE_HD const auto& stored() const {
      if constexpr (Up == 0 && Right == -2) {
        return before.values[1];
      } else if constexpr (Up == 0) {
        return value(before);
      } else if constexpr (Right == -2) {
        return before.lines[two_up + Up - 1];
      } else {
        return line<Up>(above.past[reach_east - Right]);
      }
    }
  };
};

}  // namespace yoke::detail
