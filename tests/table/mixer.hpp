// A recurrence for any contributing set, in which every declared neighbour, input, index and border cell
// changes the result.
#pragma once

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

  YOKE_HD Cell border(Index i, Index j) const { return Cell(i) * 7919 + Cell(j) * 104729 + salt; }
  YOKE_HD Cell operator()(const auto& at, auto... inputs) const {
    Cell sum = Cell(at.row()) * 31 + Cell(at.j());
    ((sum = sum * 33 + Cell(inputs)), ...);
    if constexpr (Reads::template has<west>) sum += at.west() * 3;
    if constexpr (Reads::template has<north_west>) sum += at.north_west() * 5;
    if constexpr (Reads::template has<north>) sum += at.north() * 9;
    if constexpr (Reads::template has<north_east>) sum += at.north_east() * 17;
    return (sum ^ sum >> 15) + salt;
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

class Conformance : public OnEachBackEnd {
 protected:
  template <class Recurrence>
  void expect_devices(const Report& report, Shape shape) const {
    expect_forced_devices(report, shape.cells(),
                          Recurrence::Reads::template has<west> ? shape.rows : shape.columns);
  }

  /// All three inputs, and everything that can be kept.
  template <class Recurrence>
  void check_every_cell(Pattern pattern, const std::vector<Shape>& list = shapes) const {
    EXPECT_EQ(Recurrence::Reads::pattern, pattern);
    for (const Shape shape : list) {
      SCOPED_TRACE(shape.name());
      const auto x = random_values<std::uint32_t>(shape.rows, 1, 0, 1 << 30);
      const auto y = random_values<std::uint32_t>(shape.columns, 2, 0, 1 << 30);
      auto input = random_values<std::uint32_t>(shape.cells(), 3, 0, 1 << 30);
      const Recurrence rule;
      const PlainTable plain(rule, shape, [&](const auto& at, std::size_t i, std::size_t j) {
        return rule(at, x[i], y[j], input[i * y.size() + j]);
      });

      std::vector<std::uint32_t> output(input.size());
      std::vector<std::uint32_t> last_row(y.size());
      const auto solution =
          solve(context(), rule, rows(x), columns(y), cells(as_matrix(input, shape)),
                keep_cells(as_matrix(output, shape)), keep_last_row(last_row), keep_max(LowBits{}));
      ASSERT_TRUE(same(output, plain.projected(std::identity()), shape.columns));
      ASSERT_TRUE(same(last_row, plain.last_row()));
      EXPECT_EQ(solution.last, plain.last());
      expect_best(solution.best, plain.projected(LowBits{}), true, shape);
      expect_devices<Recurrence>(solution.report, shape);
    }
  }

  /// Nothing for each cell, which gives strips their other shapes.
  template <class Recurrence>
  void check_edges(const std::vector<Shape>& list = shapes) const {
    for (const Shape shape : list) {
      SCOPED_TRACE(shape.name());
      const auto x = random_values<std::uint8_t>(shape.rows, 1, 0, 255);
      const auto y = random_values<std::uint16_t>(shape.columns, 2, 0, 65535);
      const Recurrence rule;
      const PlainTable plain(
          rule, shape, [&](const auto& at, std::size_t i, std::size_t j) { return rule(at, x[i], y[j]); });

      std::vector<std::uint32_t> last_row(y.size());
      const auto solution =
          solve(context(), rule, keep_min(LowBits{}), columns(y), keep_last_row(last_row), rows(x));
      ASSERT_TRUE(same(last_row, plain.last_row()));
      EXPECT_EQ(solution.last, plain.last());
      expect_best(solution.best, plain.projected(LowBits{}), false, shape);
      expect_devices<Recurrence>(solution.report, shape);
    }
  }
};

}  // namespace yoke::test
