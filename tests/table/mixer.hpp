// A recurrence for any contributing set, in which every declared neighbour, input, index and border cell
// changes the result.
#pragma once

#include <array>
#include <functional>

#include "support/back_ends.hpp"
#include "support/plain.hpp"
#include "yoke/table/solve.hpp"

namespace yoke::test {

template <Offset... Offsets>
struct Mixer {
  using Cell = std::uint32_t;
  using Reads = yoke::Reads<Offsets...>;

  Cell salt = 0x9E3779B9;
  bool starts_rarely = false;

  YOKE_HD Cell border(Index i, Index j) const { return Cell(i) * 7919 + Cell(j) * 104729 + salt; }
  YOKE_HD Cell outside() const { return salt / 3; }
  YOKE_HD Cell operator()(const auto& at, auto... inputs) const {
    Cell sum = Cell(at.row()) * 31 + Cell(at.j());
    ((sum = sum * 33 + Cell(inputs)), ...);
    ((sum += neighbour<rows_of(Offsets), columns_of(Offsets)>(at) * (2 * Cell(Offsets) + 3)), ...);
    return (sum ^ sum >> 15) + salt;
  }

  /// A path that wanders, and that any wrong cell on it or beside it diverts. It keeps within a band.
  Origin origin(const auto& at, Cell cell, int part, auto... inputs) const {
    constexpr std::array places{Offsets...};
    const std::array values{Cell(neighbour<rows_of(Offsets), columns_of(Offsets)>(at))...};
    const Cell dice = (cell + (*this)(at, inputs...) + Cell(part)) >> 7;
    if (starts_rarely && dice % 1024 == 0) return path_start;
    std::size_t choice = dice % places.size();
    for (std::size_t k = 0; k < places.size() && values[choice] == outside(); ++k)
      choice = (choice + 1) % places.size();
    return came_from(places[choice], static_cast<int>(dice >> 8 & 3));
  }
};

/// Few enough values for ties, and enough for the first of the best to lie anywhere.
struct LowBits {
  YOKE_HD int operator()(std::uint32_t cell) const { return static_cast<int>(cell & 0x3FFFF); }
};

/// The least or the greatest of a plain table's keys, with the first place that has it.
template <class Key>
void expect_best(const Best<Key>& found, const std::vector<Key>& keys, bool greatest, Shape shape) {
  const auto best =
      greatest ? std::max_element(keys.begin(), keys.end()) : std::min_element(keys.begin(), keys.end());
  const Index place = best - keys.begin();
  EXPECT_EQ(found.row, keys.empty() ? -1 : place / shape.columns);
  EXPECT_EQ(found.column, keys.empty() ? -1 : place % shape.columns);
  if (!keys.empty()) {
    EXPECT_EQ(found.value, *best);
  }
}

/// Each width up to the given one, at the given height and at a lesser one. The steps in which a
/// strip enters and leaves the table differ from one width to the next.
inline std::vector<Shape> every_width(Index most_rows, Index most_columns) {
  std::vector<Shape> list;
  for (Index columns = 1; columns <= most_columns; ++columns) {
    list.push_back({most_rows, columns});
    list.push_back({1 + columns * 37 % most_rows, columns});
  }
  return list;
}

/// The same for any sweep and band.
template <class Recurrence>
void expect_best(const Best<int>& found, const PlainTable<Recurrence>& plain, bool greatest) {
  const auto [row, column] = plain.best(LowBits{}, greatest);
  EXPECT_EQ(std::pair(found.row, found.column), std::pair(row, column));
  if (row >= 0) {
    EXPECT_EQ(found.value, LowBits{}(plain.cell(row, column)));
  }
}

/// `Band` is nothing, or an Index for its radius.
class Conformance : public OnEachBackEnd {
 protected:
  template <class Recurrence>
  void expect_devices(const Report& report, Shape shape, Index cell_count) const {
    using P = detail::Program<Recurrence, int, int, int>;
    const bool is_cut_by_rows = P::in_strips != Recurrence::Reads::sweep.transposed;
    expect_forced_devices(report, cell_count, is_cut_by_rows ? shape.rows : shape.columns);
  }
  template <class Recurrence>
  void expect_devices(const Report& report, Shape shape) const {
    expect_devices<Recurrence>(report, shape, shape.cells());
  }

  /// Solves with the last row kept, if the sweep has one, and checks that and the last cell.
  template <class Recurrence>
  auto solve_like(const PlainTable<Recurrence>& plain, Shape shape, const auto&... arguments) const {
    std::vector<std::uint32_t> last_row(static_cast<std::size_t>(shape.columns));
    auto solution = [&] {
      if constexpr (Recurrence::Reads::sweep.transposed) {
        last_row = plain.last_row();
        return solve(context(), Recurrence{}, arguments...);
      } else {
        return solve(context(), Recurrence{}, arguments..., keep_last_row(last_row));
      }
    }();
    EXPECT_TRUE(same(last_row, plain.last_row()));
    EXPECT_EQ(solution.last, plain.last());
    expect_devices<Recurrence>(solution.report, shape, plain.band_cells());
    return solution;
  }

  /// All three inputs, and everything that can be kept.
  template <class Recurrence, class... Band>
  void check_every_cell(Pattern pattern, const std::vector<Shape>& list = shapes, Band... radius) const {
    EXPECT_EQ(Recurrence::Reads::pattern, pattern);
    for (const Shape shape : list) {
      SCOPED_TRACE(shape.name());
      const auto x = random_values<std::uint32_t>(shape.rows, 1, 0, 1 << 30);
      const auto y = random_values<std::uint32_t>(shape.columns, 2, 0, 1 << 30);
      auto input = random_values<std::uint32_t>(shape.cells(), 3, 0, 1 << 30);
      const Recurrence rule;
      const PlainTable plain(
          rule, shape,
          [&](const auto& at, std::size_t i, std::size_t j) {
            return rule(at, x[i], y[j], input[i * y.size() + j]);
          },
          radius...);

      std::vector<std::uint32_t> output(input.size());
      const auto solution =
          solve_like(plain, shape, rows(x), columns(y), cells(as_matrix(input, shape)),
                     keep_cells(as_matrix(output, shape)), keep_max(LowBits{}), band(radius)...);
      ASSERT_TRUE(same(output, plain.projected(std::identity()), shape.columns));
      expect_best(solution.best, plain, true);
    }
  }

  /// Nothing for each cell, which gives strips their other shapes.
  template <class Recurrence, class... Band>
  void check_edges(const std::vector<Shape>& list = shapes, Band... radius) const {
    for (const Shape shape : list) {
      SCOPED_TRACE(shape.name());
      const auto x = random_values<std::uint8_t>(shape.rows, 1, 0, 255);
      const auto y = random_values<std::uint16_t>(shape.columns, 2, 0, 65535);
      const Recurrence rule;
      const PlainTable plain(
          rule, shape, [&](const auto& at, std::size_t i, std::size_t j) { return rule(at, x[i], y[j]); },
          radius...);
      expect_best(solve_like(plain, shape, keep_min(LowBits{}), columns(y), rows(x), band(radius)...).best,
                  plain, false);
      if (HasFailure()) return;
    }
  }
};

/// Every neighbour that a sweep from the top left can read.
using Widest = Mixer<west, offset(0, -2), offset(-1, -2), north_west, north, north_east, offset(-1, 2),
                     offset(-2, -2), offset(-2, -1), offset(-2, 0), offset(-2, 1), offset(-2, 2)>;

}  // namespace yoke::test
