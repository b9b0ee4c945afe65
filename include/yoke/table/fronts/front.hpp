// The cells of one front, for both processors.
#pragma once

#include "yoke/table/detail/program.hpp"
#include "yoke/table/fronts/geometry.hpp"

namespace yoke::detail {

/// The shape of a recurrence's fronts, unless an inverted L runs as horizontal.
template <class P>
inline constexpr FrontShape native_shape = front_shape(P::Reads::pattern, P::reach_east != 0, false);

template <class P, FrontShape Shape>
class FrontCells {
  using Cell = typename P::Cell;
  using Word = WordOf<Cell>;
  static constexpr int word_bytes = sizeof(Word);
  static constexpr int words = sizeof(Cell) / word_bytes;

 public:
  YOKE_HD FrontCells(const FrontTile& tile, Index front, const P& program)
      : program_(program),
        table_(tile.table),
        fronts_{Shape, tile.fronts.rows, tile.fronts.columns},
        front_(front),
        ring_(static_cast<Word*>(tile.ring)),
        ring_mask_(tile.ring_mask),
        edge_(static_cast<typename P::South*>(tile.edge)) {}

  YOKE_HD Span places() const { return fronts_.places(front_); }

  /// The places whose cells neither read the border nor lie in the last row.
  YOKE_HD Span inner_places() const {
    return front_ == 0 || front_ == fronts_.count() - 1 ? Span{} : places().widened(-1, -1);
  }

  template <bool Inner>
  YOKE_HD void compute(Index place, Candidate<typename P::Key>& best) const {
    const Fronts::Cell at = fronts_.cell(front_, place);
    const Cell cell = program_.compute(
        neighbour<Offset::west, Inner>(place, at),
        P::row_of(south<Offset::north_west, Inner>(place, at), south<Offset::north, Inner>(place, at),
                  south<Offset::north_east, Inner>(place, at)),
        at.row, at.column, program_.row_data(table_, at.row), program_.column_data(table_, at.column),
        P::cell_input(table_, at.row, at.column));
    store(place, cell);
    if (!Inner && at.row == fronts_.rows - 1) edge_[at.column] = program_.south(cell);
    if constexpr (given<typename P::Output>) {
      P::template element<typename P::Output>(table_.cell_output, at.row, at.column) = program_.project(cell);
    }
    if constexpr (given<typename P::Key>) {
      const typename P::Key key = program_.key(cell, at.row, at.column);
      P::offer(best, {key, at.row, at.column, P::beats(key, P::worst())});
    }
  }

 private:
  template <Offset Which>
  static constexpr bool is_read =
      Which == Offset::west    ? P::Shape::reads_west
      : Which == Offset::north ? P::Shape::reads_north
                               : (Which == Offset::north_west ? P::reach_west : P::reach_east) > 0;

  YOKE_HD Word& word(Index front, int w, Index place) const {
    return ring_[((front & ring_mask_) * words + w) * fronts_.room() + place];
  }

  YOKE_HD void store(Index place, const Cell& cell) const {
    for (int w = 0; w < words; ++w) {
      Word part;
      memcpy(&part, reinterpret_cast<const char*>(&cell) + w * word_bytes, word_bytes);
      word(front_, w, place) = part;
    }
  }

  YOKE_HD Cell load(Index front, Index place) const {
    Cell cell;
    for (int w = 0; w < words; ++w) {
      const Word part = word(front, w, place);
      memcpy(reinterpret_cast<char*>(&cell) + w * word_bytes, &part, word_bytes);
    }
    return cell;
  }

  template <Offset Which, bool Inner>
  YOKE_HD Cell neighbour([[maybe_unused]] Index place, [[maybe_unused]] Fronts::Cell at) const {
    if constexpr (is_read<Which>) {
      const Index row = at.row + rows_of(Which);
      const Index column = at.column + columns_of(Which);
      if (!Inner && (row < 0 || column < 0 || column == fronts_.columns)) return program_.border(row, column);
      const Fronts::Slot slot = fronts_.neighbour(front_, Which);
      return load(slot.front, slot.place + place);
    } else {
      return {};
    }
  }

  template <Offset Which, bool Inner>
  YOKE_HD typename P::South south([[maybe_unused]] Index place, [[maybe_unused]] Fronts::Cell at) const {
    if constexpr (is_read<Which>) {
      return program_.south(neighbour<Which, Inner>(place, at));
    } else {
      return {};
    }
  }

  const P& program_;
  const Table table_;
  const Fronts fronts_;
  const Index front_;
  Word* const ring_;
  const Index ring_mask_;
  typename P::South* const edge_;
};

}  // namespace yoke::detail
