// The table as fronts: sets of cells that do not depend on each other, numbered in the order of their turns.
// A cell's place in its front is where it is stored, so a front is contiguous and a GPU's accesses coalesce.
//
// Source: "A Novel Heterogeneous Framework for Local Dependency Dynamic Programming Problems", figure 2.
#pragma once

#include "yoke/table/detail/tile.hpp"
#include "yoke/table/reads.hpp"

namespace yoke::detail {

/// The paper's six patterns. The last two are the two before them, transposed and mirrored.
enum class FrontShape { anti_diagonal, knight_move, horizontal, inverted_l, vertical, mirrored_l };

YOKE_HD constexpr FrontShape front_shape(Pattern pattern, bool reads_north_east,
                                         bool inverted_l_as_horizontal) {
  if (pattern == Pattern::anti_diagonal) return FrontShape::anti_diagonal;
  if (pattern == Pattern::knight_move) return FrontShape::knight_move;
  if (pattern == Pattern::vertical) return FrontShape::vertical;
  if (pattern != Pattern::inverted_l || inverted_l_as_horizontal) return FrontShape::horizontal;
  return reads_north_east ? FrontShape::mirrored_l : FrontShape::inverted_l;
}

/// The table must have cells.
struct Fronts {
  struct Cell {
    Index row, column;
  };
  struct Slot {
    Index front, place;
  };

  /// No cell reads further back than this.
  static constexpr int depth = 3;

  FrontShape shape;
  Index rows, columns;

  YOKE_HD bool is_l() const { return shape == FrontShape::inverted_l || shape == FrontShape::mirrored_l; }

  YOKE_HD bool is_straight() const {
    return shape == FrontShape::horizontal || shape == FrontShape::vertical;
  }

  YOKE_HD Index count() const {
    if (is_l()) return yoke::min(rows, columns);
    if (shape == FrontShape::anti_diagonal) return rows + columns - 1;
    if (shape == FrontShape::knight_move) return 2 * (rows - 1) + columns;
    return shape == FrontShape::horizontal ? rows : columns;
  }

  /// Every place is less than this.
  YOKE_HD Index room() const {
    if (is_l()) return rows + columns - 1;
    if (shape == FrontShape::knight_move) return (columns + 1) / 2;
    return shape == FrontShape::vertical ? rows : columns;
  }

  /// The cells in the largest front.
  YOKE_HD Index widest() const {
    const bool leans = shape == FrontShape::anti_diagonal || shape == FrontShape::knight_move;
    return leans ? yoke::min(rows, room()) : room();
  }

  /// They run from left to right, or for a vertical front downward. An L runs up its arm and then along its
  /// top.
  YOKE_HD Span places(Index front) const {
    if (is_l()) return {front, room() - front};
    if (shape == FrontShape::anti_diagonal) return Span{front - rows + 1, front + 1}.within({0, columns});
    if (shape != FrontShape::knight_move) return {0, room()};
    return Span{front / 2 - rows + 1, front / 2 + 1}.within({0, (columns + 1 - front % 2) / 2});
  }

  YOKE_HD Cell cell(Index front, Index place) const {
    if (is_l()) {
      const Index along = place - (rows - 1);
      return {front + yoke::max(-along, Index{0}), mirrored(front + yoke::max(along, Index{0}))};
    }
    if (shape == FrontShape::anti_diagonal) return {front - place, place};
    if (shape == FrontShape::knight_move) return {front / 2 - place, 2 * place + front % 2};
    return shape == FrontShape::horizontal ? Cell{front, place} : Cell{place, front};
  }

  YOKE_HD Slot slot(Index row, Index column) const {
    if (is_l()) return {yoke::min(row, mirrored(column)), mirrored(column) - row + rows - 1};
    if (shape == FrontShape::anti_diagonal) return {row + column, column};
    if (shape == FrontShape::knight_move) return {2 * row + column, column / 2};
    return shape == FrontShape::horizontal ? Slot{row, column} : Slot{column, row};
  }

  /// Where the neighbour of the cell at place 0 of a front lies. For the other cells, add their place.
  YOKE_HD Slot neighbour(Index front, Offset offset) const {
    const Index up = -rows_of(offset);
    const Index across = columns_of(offset);
    if (is_l()) return {front - 1, 0};
    if (shape == FrontShape::anti_diagonal) return {front - up + across, across};
    if (shape == FrontShape::knight_move) return {front - 2 * up + across, (front % 2 + across + 2) / 2 - 1};
    return shape == FrontShape::horizontal ? Slot{front - 1, across} : Slot{front - 1, -up};
  }

 private:
  YOKE_HD Index mirrored(Index column) const {
    return shape == FrontShape::mirrored_l ? columns - 1 - column : column;
  }
};

/// Some cells of one front.
struct FrontTile {
  Table table;
  Fronts fronts;
  Index front;
  Span places;
  /// The live fronts. Front t is number t & ring_mask, and has `fronts.room()` places for each word of a
  /// cell.
  void* ring;
  Index ring_mask;
  void* edge;           ///< Gets the table's last row.
  CandidateSlot* best;  ///< One for each place on a GPU, and one elsewhere.

  /// For launches that are recorded once and repeated. If there is one, it names the front, which is done
  /// whole, and the next front is left in `next_baton`.
  const Index* baton;
  Index* next_baton;
};

}  // namespace yoke::detail
