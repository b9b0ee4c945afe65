// A recurrence's contributing set, and the sweep and the pattern that follow from it.
//
// The eight sweeps are the representative sets, and the classification is Table I, of "A Novel Heterogeneous
// Framework for Local Dependency Dynamic Programming Problems".
#pragma once

#include "yoke/core/config.hpp"

namespace yoke {

/// Where a neighbour lies, seen from the cell being computed: a place in the 5 x 5 square around it.
enum class Offset {
  north_west = 6,
  north = 7,
  north_east = 8,
  west = 11,
  none = 12,  ///< The cell itself, or a place beyond the square.
  east = 13,
  south_west = 16,
  south = 17,
  south_east = 18,
};

inline constexpr Offset west = Offset::west;
inline constexpr Offset north_west = Offset::north_west;
inline constexpr Offset north = Offset::north;
inline constexpr Offset north_east = Offset::north_east;
inline constexpr Offset east = Offset::east;
inline constexpr Offset south_east = Offset::south_east;
inline constexpr Offset south = Offset::south;
inline constexpr Offset south_west = Offset::south_west;

/// The neighbour so many rows down and columns to the right, each from -2 to 2.
YOKE_HD constexpr Offset offset(int rows, int columns) {
  const bool near = -2 <= rows && rows <= 2 && -2 <= columns && columns <= 2;
  return near ? static_cast<Offset>((rows + 2) * 5 + columns + 2) : Offset::none;
}
YOKE_HD constexpr int rows_of(Offset place) { return static_cast<int>(place) / 5 - 2; }
YOKE_HD constexpr int columns_of(Offset place) { return static_cast<int>(place) % 5 - 2; }

/// The order of a table's cells. With nothing set, it is row by row from the top left.
struct Sweep {
  bool upward = false;
  bool leftward = false;
  bool transposed = false;  ///< Column by column.

  constexpr bool operator==(const Sweep&) const = default;
};

/// Which cells of a table can be computed at the same time, as seen in the direction of the sweep.
enum class Pattern {
  anti_diagonal,         ///< W N; W NW N
  knight_move,           ///< W and NE, with or without NW and N
  horizontal_one_sided,  ///< N; NW N; N NE
  horizontal_two_sided,  ///< NW NE; NW N NE
  inverted_l,            ///< NW; NE
  vertical,              ///< W; W NW
};

namespace detail {

/// An offset in the table that is turned so that the sweep goes row by row from the top left.
YOKE_HD constexpr Offset turned(Offset place, Sweep sweep) {
  const int down = sweep.upward ? -rows_of(place) : rows_of(place);
  const int right = sweep.leftward ? -columns_of(place) : columns_of(place);
  return sweep.transposed ? offset(right, down) : offset(down, right);
}

/// How far a turned contributing set reaches.
struct Reach {
  bool is_earlier = true;  ///< Whether the sweep has met every neighbour before the cell.
  int back = 0;            ///< In the cell's own row.
  int up = 0;
  int left = 0, right = 0;  ///< In the rows above.
  bool straight_up = false;

  YOKE_HD constexpr void add(Offset place) {
    const auto extend = [](int& most, int length) { most = length > most ? length : most; };
    is_earlier = is_earlier && place < Offset::none;
    extend(up, -rows_of(place));
    extend(rows_of(place) == 0 ? back : left, -columns_of(place));
    extend(right, columns_of(place));
    straight_up = straight_up || columns_of(place) == 0;
  }

  YOKE_HD constexpr Pattern pattern() const {
    if (back > 0 && right > 0) return Pattern::knight_move;
    if (back > 0) return straight_up ? Pattern::anti_diagonal : Pattern::vertical;
    if (left > 0 && right > 0) return Pattern::horizontal_two_sided;
    return straight_up ? Pattern::horizontal_one_sided : Pattern::inverted_l;
  }
};

template <Offset... Offsets>
YOKE_HD constexpr Reach reach_of(Sweep sweep) {
  Reach reach;
  (reach.add(turned(Offsets, sweep)), ...);
  return reach;
}

// In this order, the backward form of a recurrence starts in the corner where the forward one ends.
template <Offset... Offsets>
YOKE_HD constexpr Sweep sweep_of() {
  for (int k = 0; k < 8; ++k) {
    const Sweep sweep{k % 2 == 1, k % 4 == 1 || k % 4 == 2, k >= 4};
    if (reach_of<Offsets...>(sweep).is_earlier) return sweep;
  }
  return {};
}

}  // namespace detail

/// The neighbours that a recurrence reads, in any order.
template <Offset... Offsets>
struct Reads {
  static_assert(sizeof...(Offsets) > 0, "yoke::Reads needs at least one neighbour");
  static_assert(((Offsets != Offset::none) && ...),
                "a neighbour is another cell, at most two rows and two columns away");

  template <Offset Wanted>
  static constexpr bool has = ((Offsets == Wanted) || ...);

  /// The same for an offset that is known only at run time.
  YOKE_HD static constexpr bool contains(Offset wanted) { return ((Offsets == wanted) || ...); }

  static constexpr Sweep sweep = detail::sweep_of<Offsets...>();
  /// For yoke's own use.
  static constexpr detail::Reach reach = detail::reach_of<Offsets...>(sweep);
  static_assert(
      reach.is_earlier,
      "no sweep, by rows or by columns from any corner, meets all of these neighbours before the cell");

  static constexpr Pattern pattern = reach.pattern();
};

}  // namespace yoke
