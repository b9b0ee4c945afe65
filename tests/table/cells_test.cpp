// Cells, inputs and projections of other types than a 32-bit integer.
#undef NDEBUG
#include <array>
#include <cassert>
#include <cmath>

#include "table/mixer.hpp"
#include "yoke/core/rgb.hpp"

namespace yoke::test {

const std::vector<Shape> few_shapes{{1, 1}, {3, 70}, {129, 97}, {600, 1100}};

// Fields of mixed widths, with padding.
template <Offset... Offsets>
struct Mixed {
  struct Cell {
    double mean;
    std::int32_t count;
    std::uint8_t flags;
    bool operator==(const Cell&) const = default;
  };
  using Reads = yoke::Reads<Offsets...>;

  YOKE_HD Cell border(Index i, Index j) const {
    return {0.25 * double(i - j), std::int32_t(j), std::uint8_t(i)};
  }
  YOKE_HD Cell operator()(const auto& at, std::int16_t input) const {
    Cell other = at.north();
    if constexpr (Reads::template has<west>) other = at.west();
    return {(other.mean + at.north_east().mean) / 3 + input, (other.count + at.north().count) % 1001,
            std::uint8_t(other.flags * 3 + at.north_east().flags + input)};
  }
};

// Its products and sums would round differently if any back end fused them.
struct Rounding {
  using Cell = float;
  using Reads = yoke::Reads<west, north_west, north>;
  struct Point {
    float x, y;
  };

  YOKE_HD Cell border(Index i, Index j) const { return i + j == 0 ? 0 : highest<float>; }
  YOKE_HD Cell operator()(const auto& at, Point a, Point b) const {
    const float dx = a.x - b.x;
    const float dy = a.y - b.y;
    return yoke::fma(dx, dx, dy * dy + yoke::min(at.west(), at.north_west(), at.north()) * 0.9F);
  }
};

struct Bytes {
  using Cell = std::uint8_t;
  using Reads = yoke::Reads<west, north_west>;

  YOKE_HD Cell border(Index i, Index j) const { return Cell(i * 3 + j); }
  YOKE_HD Cell operator()(const auto& at) const { return Cell(at.west() * 5 + at.north_west() + 1); }
};

struct Widened {
  YOKE_HD std::int16_t operator()(std::uint8_t cell) const { return std::int16_t(-cell); }
};

// Both inputs are prepared, in ranges or in a sweep by columns.
template <Offset... Offsets>
struct Prepared {
  using Cell = int;
  using Reads = yoke::Reads<Offsets...>;

  YOKE_HD int prepare(std::uint8_t x) const { return 3 * x; }
  YOKE_HD int prepare_column(std::uint8_t y) const { return 1000 - y; }
  YOKE_HD Cell border(Index i, Index j) const { return int(i - j); }
  YOKE_HD Cell operator()(const auto& at, int x, int y) const {
    return ((at.template get<Offsets>() + ...) + x * y) % 9973;
  }
};

// The rule divides by its inputs and looks up its place, so it must be given only real ones.
struct Strict {
  using Cell = int;
  using Reads = yoke::Reads<west, north, north_east>;
  int table[128];

  YOKE_HD Cell border(Index /*i*/, Index /*j*/) const { return 1; }
  YOKE_HD Cell operator()(const auto& at, int x, int y) const {
    return (at.west() + at.north() + at.north_east()) % 9973 / x + 1000 / y + table[at.row()] +
           table[at.column()];
  }
};

// No cell or border is zero, and each input tells its own place. The rule divides by zero if it meets
// anything else.
struct StrictCells {
  using Cell = int;
  using Reads = yoke::Reads<west, north_west, north, north_east>;

  YOKE_HD Cell border(Index i, Index j) const { return int(i + j) % 7 + 1; }
  YOKE_HD Cell operator()(const auto& at, int x, int y, int input) const {
    const int matches = int(x == at.i() && y == at.j() && input == 1000 * x + y);
    return (9973 / at.west() + 9973 / at.north_west() + 9973 / at.north() + 9973 / at.north_east()) /
               matches % 97 +
           1;
  }
};

// Standard functions that are constexpr work in a rule. Its border has no column n + 1, since it does not
// read north-east.
struct Standard {
  using Cell = int;
  using Reads = yoke::Reads<north_west, north>;
  std::array<int, 71> top;

  YOKE_HD Cell border(Index i, Index j) const {
    assert(j <= 70);
    return i == 0 ? top[std::size_t(j)] : 1000;
  }
  YOKE_HD Cell operator()(const auto& at) const {
    return std::min(at.north_west(), at.north()) + top[std::size_t(at.j())];
  }
};

// A plain table asks for all of its margin.
struct WithEveryBorder : Standard {
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): that is its purpose
  Cell border(Index i, Index j) const { return j < 0 || j > 70 ? 0 : Standard::border(i, j); }
};

class Cells : public Conformance {
 protected:
  template <class Recurrence>
  void check_structs() const {
    for (const Shape shape : few_shapes) {
      SCOPED_TRACE(shape.name());
      auto input = random_values<std::int16_t>(shape.cells(), 1, -500, 500);
      const PlainTable plain(Recurrence{}, shape, [&](const auto& at, std::size_t i, std::size_t j) {
        return Recurrence{}(at, input[i * std::size_t(shape.columns) + j]);
      });
      std::vector<typename Recurrence::Cell> output(input.size());
      const auto solution = solve(context(), Recurrence{}, cells(as_matrix(input, shape)),
                                  keep_cells(as_matrix(output, shape)));
      ASSERT_TRUE(same(output, plain.projected(std::identity()), shape.columns));
      EXPECT_TRUE(solution.last == plain.last());
    }
  }
};
YOKE_ON_EACH_BACK_END(Cells);

TEST_P(Cells, StructsInStrips) { check_structs<Mixed<west, north, north_east>>(); }
TEST_P(Cells, StructsInRanges) { check_structs<Mixed<north, north_east>>(); }

TEST_P(Cells, FloatsAgreeToTheBit) {
  const auto points = [](Index count, unsigned seed) {
    std::vector<Rounding::Point> list;
    for (const float value : random_values<float>(count, seed, 0, 9999))
      list.push_back({std::sin(value), value / 7001});
    return list;
  };
  for (const Shape shape : few_shapes) {
    const auto a = points(shape.rows, 1);
    const auto b = points(shape.columns, 2);
    const PlainTable plain(Rounding{}, shape, [&](const auto& at, std::size_t i, std::size_t j) {
      return Rounding{}(at, a[i], b[j]);
    });
    std::vector<float> last_row(b.size());
    const auto solution =
        solve(context(), Rounding{}, rows(a), columns(b), keep_last_row(last_row), keep_max());
    ASSERT_TRUE(same(last_row, plain.last_row())) << shape.name();
    expect_best(solution.best, plain.projected(std::identity()), true, shape);
  }
}

TEST_P(Cells, BytesWithNoInputs) {
  for (const Shape size : few_shapes) {
    const PlainTable plain(Bytes{}, size,
                           [](const auto& at, std::size_t /*i*/, std::size_t /*j*/) { return Bytes{}(at); });
    std::vector<std::int16_t> output(static_cast<std::size_t>(size.cells()));
    const auto solution = solve(context(), Bytes{}, shape(size.rows, size.columns),
                                keep_cells(as_matrix(output, size), Widened{}));
    ASSERT_TRUE(same(output, plain.projected(Widened{}), size.columns)) << size.name();
    EXPECT_EQ(solution.last, plain.last());
  }
}

struct AsColour {
  YOKE_HD Rgb operator()(std::uint8_t cell) const {
    return {cell, std::uint8_t(~cell), std::uint8_t(cell * 3)};
  }
};

TEST_P(Cells, OutputsOfThreeBytes) {
  for (const Shape size : few_shapes) {
    const PlainTable plain(Bytes{}, size,
                           [](const auto& at, std::size_t /*i*/, std::size_t /*j*/) { return Bytes{}(at); });
    std::vector<Rgb> output(static_cast<std::size_t>(size.cells()));
    solve(context(), Bytes{}, shape(size.rows, size.columns),
          keep_cells(as_matrix(output, size), AsColour{}));
    ASSERT_TRUE(output == plain.projected(AsColour{})) << size.name();
  }
}

TEST_P(Cells, StandardFunctionsAndABorderFromAnArray) {
  Standard rule{};
  std::ranges::copy(random_values<int>(71, 1, 1, 99), rule.top.begin());
  const PlainTable plain(WithEveryBorder{rule}, {90, 70},
                         [&](const auto& at, std::size_t /*i*/, std::size_t /*j*/) { return rule(at); });
  std::vector<int> last_row(70);
  solve(context(), rule, shape(90, 70), keep_last_row(last_row));
  EXPECT_TRUE(same(last_row, plain.last_row()));
}

TEST_P(Cells, TheRuleIsGivenOnlyRealInputsAndPlaces) {
  Strict rule{};
  std::iota(rule.table, rule.table + 128, 0);
  const auto x = random_values<int>(125, 1, 1, 9);
  const auto y = random_values<int>(128, 2, 1, 9);
  const PlainTable plain(rule, {125, 128},
                         [&](const auto& at, std::size_t i, std::size_t j) { return rule(at, x[i], y[j]); });
  EXPECT_EQ(solve(context(), rule, rows(x), columns(y)).last, plain.last());
}

TEST_P(Cells, BothInputsArePrepared) {
  const auto x = random_values<std::uint8_t>(125, 1, 0, 255), y = random_values<std::uint8_t>(300, 2, 0, 255);
  const auto check = [&](const auto& rule) {
    const PlainTable plain(rule, {125, 300}, [&](const auto& at, std::size_t i, std::size_t j) {
      return rule(at, rule.prepare(x[i]), rule.prepare_column(y[j]));
    });
    EXPECT_EQ(solve(context(), rule, rows(x), columns(y)).last, plain.last());
  };
  check(Prepared<north_west, north>{});
  check(Prepared<north, south_west>{});
}

TEST_P(Cells, BesideTheTableTheRuleIsGivenOnlyCellsAndBordersAndInputsThatMatch) {
  if (is_real_gpu()) GTEST_SKIP() << "a GPU does not trap a division by zero";
  for (const Shape shape : {Shape{9, 5}, Shape{13, 70}, Shape{64, 64}, Shape{101, 9}, Shape{150, 333}}) {
    std::vector<int> x(std::size_t(shape.rows)), y(std::size_t(shape.columns)), input;
    std::iota(x.begin(), x.end(), 1);
    std::iota(y.begin(), y.end(), 1);
    for (const int i : x) {
      for (const int j : y) input.push_back(1000 * i + j);
    }
    const PlainTable plain(StrictCells{}, shape, [&](const auto& at, std::size_t i, std::size_t j) {
      return StrictCells{}(at, x[i], y[j], input[i * y.size() + j]);
    });
    EXPECT_EQ(solve(context(), StrictCells{}, rows(x), columns(y), cells(as_matrix(input, shape))).last,
              plain.last());
  }
}

}  // namespace yoke::test
