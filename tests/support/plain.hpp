// Plain references: the textbook loops, which share no code with the engine.
#pragma once

#include <algorithm>
#include <limits>
#include <numeric>
#include <optional>
#include <vector>

#include "support/inputs.hpp"
#include "yoke/table/reads.hpp"

namespace yoke::test {

YOKE_HD auto south_of(const auto& recurrence, const auto& cell) {
  if constexpr (requires { recurrence.south(cell); }) {
    return recurrence.south(cell);
  } else {
    return cell;
  }
}

/// A whole table with its borders, filled cell by cell. `rule(at, row, column)` calls the recurrence.
template <class Recurrence>
class PlainTable {
 public:
  using Cell = typename Recurrence::Cell;
  static constexpr Sweep sweep = Recurrence::Reads::sweep;

  struct At {
    const Recurrence& recurrence;
    const Cell* cell;
    Index stride, at_row, at_column;

    template <Offset Place>
    YOKE_HD auto get() const {
      const Cell& other = cell[rows_of(Place) * stride + columns_of(Place)];
      if constexpr (rows_of(Place) == 0) {
        return other;
      } else {
        return test::south_of(recurrence, other);
      }
    }
    YOKE_HD auto west() const { return get<Offset::west>(); }
    YOKE_HD auto north_west() const { return get<Offset::north_west>(); }
    YOKE_HD auto north() const { return get<Offset::north>(); }
    YOKE_HD auto north_east() const { return get<Offset::north_east>(); }
    YOKE_HD auto east() const { return get<Offset::east>(); }
    YOKE_HD auto south_east() const { return get<Offset::south_east>(); }
    YOKE_HD auto south() const { return get<Offset::south>(); }
    YOKE_HD auto south_west() const { return get<Offset::south_west>(); }
    YOKE_HD Index i() const { return at_row + 1; }
    YOKE_HD Index j() const { return at_column + 1; }
    YOKE_HD Index row() const { return at_row; }
    YOKE_HD Index column() const { return at_column; }
  };

  PlainTable(const Recurrence& recurrence, Shape shape, auto rule, std::optional<Index> radius = {})
      : recurrence_(recurrence),
        shape_(shape),
        radius_(radius.value_or(std::numeric_limits<int>::max())),
        cells_(static_cast<std::size_t>((shape.rows + 4) * (shape.columns + 4))) {
    for (Index row = -2; row < shape.rows + 2; ++row) {
      for (Index column = -2; column < shape.columns + 2; ++column) {
        if (is_in_band(row, column)) {
          if (!is_inside(row, column)) cells_[place(row, column)] = recurrence.border(row + 1, column + 1);
        } else if constexpr (requires { recurrence.outside(); }) {
          cells_[place(row, column)] = recurrence.outside();
        }
      }
    }
    in_sweep([&](Index row, Index column) {
      cells_[place(row, column)] = rule(at(row, column), std::size_t(row), std::size_t(column));
    });
  }

  /// Calls visit(row, column) for the cells of the band.
  void in_sweep(auto visit) const {
    for (Index outer = 0; outer < (sweep.transposed ? shape_.columns : shape_.rows); ++outer) {
      for (Index inner = 0; inner < (sweep.transposed ? shape_.rows : shape_.columns); ++inner) {
        const Index row = flipped_row(sweep.transposed ? inner : outer);
        const Index column = flipped_column(sweep.transposed ? outer : inner);
        if (is_in_band(row, column)) visit(row, column);
      }
    }
  }

  bool is_inside(Index row, Index column) const {
    return 0 <= row && row < shape_.rows && 0 <= column && column < shape_.columns;
  }
  bool is_in_band(Index row, Index column) const {
    const Index diagonal = flipped_column(column) - flipped_row(row);
    const Index last = shape_.columns - shape_.rows;
    return std::min<Index>(last, 0) - radius_ <= diagonal && diagonal <= std::max<Index>(last, 0) + radius_;
  }
  Index band_cells() const {
    Index count = 0;
    in_sweep([&](Index, Index) { ++count; });
    return count;
  }

  const Cell& cell(Index row, Index column) const { return cells_[place(row, column)]; }
  At at(Index row, Index column) const {
    return {recurrence_, &cell(row, column), shape_.columns + 4, row, column};
  }
  Index last_row_index() const { return flipped_row(shape_.rows - 1); }
  Index last_column_index() const { return flipped_column(shape_.columns - 1); }

  auto last() const { return test::south_of(recurrence_, cell(last_row_index(), last_column_index())); }

  auto last_row() const {
    std::vector<decltype(last())> row;
    row.reserve(static_cast<std::size_t>(shape_.columns));
    for (Index j = 0; j < shape_.columns; ++j)
      row.push_back(test::south_of(recurrence_, cell(last_row_index(), j)));
    return row;
  }

  /// Row-major, without the borders.
  auto projected(auto project) const {
    std::vector<std::decay_t<decltype(project(Cell{}))>> values;
    for (Index i = 0; i < shape_.rows; ++i) {
      for (Index j = 0; j < shape_.columns; ++j) values.push_back(project(cell(i, j)));
    }
    return values;
  }

  /// The row and the column of the sweep's first cell with the greatest or the least key, or -1 and -1.
  std::pair<Index, Index> best(auto key, bool greatest) const {
    std::pair<Index, Index> found{-1, -1};
    in_sweep([&](Index row, Index column) {
      const auto own = key(cell(row, column));
      const auto known = found.first < 0 ? own : key(cell(found.first, found.second));
      if (found.first < 0 || (greatest ? own > known : own < known)) found = {row, column};
    });
    return found;
  }

 private:
  Index flipped_row(Index row) const { return sweep.upward ? shape_.rows - 1 - row : row; }
  Index flipped_column(Index column) const { return sweep.leftward ? shape_.columns - 1 - column : column; }
  std::size_t place(Index row, Index column) const {
    return static_cast<std::size_t>((row + 2) * (shape_.columns + 4) + column + 2);
  }

  Recurrence recurrence_;
  Shape shape_;
  Index radius_;
  std::vector<Cell> cells_;
};

template <class String>
Index plain_distance(const String& a, const String& b) {
  std::vector<Index> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const auto x : a) {
    Index diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      diagonal = std::exchange(row[j + 1], std::min({row[j] + 1, row[j + 1] + 1, diagonal + (x != b[j])}));
    }
  }
  return row.back();
}

}  // namespace yoke::test
