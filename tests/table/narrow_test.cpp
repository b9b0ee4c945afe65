// narrow() gives the answers of 32 bits, for scores that just fit 16 and for those that just do not.
#include "support/back_ends.hpp"
#include "support/batches.hpp"
#include "support/plain.hpp"
#include "yoke/table/solve_batch.hpp"

namespace yoke::test {

/// A local alignment. Letter k with itself scores `gains[k % 4]`.
template <class N>
struct Local {
  struct Cell {
    N score, gap;
  };
  using Reads = yoke::Reads<west, north_west, north>;

  int gains[4]{1, 2, 3, 300};

  YOKE_HD Index bound(Index rows, Index columns) const { return 300 * yoke::min(rows, columns) + 300; }
  YOKE_HD Index bound_after(Index /*rows*/, Index /*columns*/, Index best) const { return best + 300; }
  YOKE_HD Cell border(Index /*i*/, Index /*j*/) const { return {0, 0}; }
  YOKE_HD Cell operator()(const auto& at, N x, N y) const {
    const N gap = yoke::max(at.west().gap - 100, at.west().score - 250, at.north().score - 250);
    const N gain = where(x == y, lookup(gains, yoke::clamp(x, N(0), N(3))), N(-200));
    return {yoke::max(at.north_west().score + gain, gap, N(0)), gap};
  }
};
struct Score {
  YOKE_HD auto operator()(const auto& cell) const { return cell.score; }
};

/// Its last cell is `start` plus the sum of the sides, and none is further from zero.
template <class N>
struct Counter {
  using Cell = N;
  using Reads = yoke::Reads<west, north>;

  int start;

  YOKE_HD Index bound(Index rows, Index columns) const { return start + rows + columns; }
  YOKE_HD Cell border(Index i, Index j) const { return N(int(start + i + j)); }
  YOKE_HD Cell operator()(const auto& at, N x, N y) const {
    return where(x < y || !(at.west() >= at.north()), at.west(), at.north()) + where(x != y && x <= y, 1, 1);
  }
};

class NarrowCells : public OnEachBackEnd {
 protected:
  // Only the CPU runs a single table in 16 bits.
  bool is_cpu() const { return context().device() == Device::cpu; }

  // Returns how many pairs were narrow.
  Index check_local(const Ragged<int>& a, const Ragged<int>& b) const {
    const Local<int> rule;
    Index count = 0, narrow_count = 0;
    const auto check = [&](const auto& pair) {
      const View<const int> x = a[pair.a], y = b[pair.b];
      const PlainTable plain(rule, {x.size, y.size}, [&](const auto& at, std::size_t i, std::size_t j) {
        return rule(at, x.data[i], y.data[j]);
      });
      const auto [row, column] = plain.best(Score{}, true);
      EXPECT_EQ(std::pair(pair.last.score, pair.last.gap), std::pair(plain.last().score, plain.last().gap))
          << pair.a;
      EXPECT_EQ(pair.best, (Best<int>{row < 0 ? lowest<int> : plain.cell(row, column).score, row, column}))
          << pair.a;
      EXPECT_FALSE(pair.is_narrow && pair.best.value + 300 > 32767);
      narrow_count += pair.is_narrow;
      ++count;
    };
    solve_batch(context(), rule, zipped(a, b), check, keep_max(Score{}), narrow());
    EXPECT_EQ(count, a.size());
    return narrow_count;
  }
};
YOKE_ON_EACH_DEVICE_SET(NarrowCells);

TEST_P(NarrowCells, BatchesOfAnyLengths) {
  EXPECT_GT(check_local(random_list<int>(lengths(600, 1, 0, 70), 1, 3),
                        random_list<int>(lengths(600, 2, 0, 70), 1000, 3)),
            500);
  EXPECT_GT(check_local(random_list<int>(lengths(41, 3, 1, 700), 1, 5),
                        random_list<int>(lengths(41, 4, 1, 300), 1000, 5)),
            30);
}

// 108 x 300 + 67 is the most that leaves room for one more step.
TEST_P(NarrowCells, ScoresNearTheLimitAreComputedAgain) {
  Ragged<int> list;
  for (std::size_t ones = 0; ones < 500; ++ones) {
    std::vector<int> letters(108 + ones / 400, 3);
    letters.resize(letters.size() + ones % 400, 0);
    list.push_back(letters);
  }
  const Index count = check_local(list, list);
  // A GPU's packed partner may overflow, and with many threads a chunk may be too small for narrow lanes.
  EXPECT_GE(count, is_real_gpu() || context().threads() > 2 ? 34 : 68);
  EXPECT_LE(count, 68);
}

// They would wrap to a letter that matches, and must not reach a narrow rule at all.
TEST_P(NarrowCells, InputsThatDoNotFitAreWide) {
  Ragged<int> a, b;
  for (int k = 0; k < 300; ++k) {
    a.push_back(std::array{3, 3, k % 3 == 0 ? 65536 + 3 : 3, 3});
    b.push_back(std::array{3, 3, 3, k % 3 == 1 ? 3 - 65536 : 3});
  }
  EXPECT_EQ(check_local(a, b), 100);
}

TEST_P(NarrowCells, ABoundThatJustFitsAndOneThatJustDoesNot) {
  const auto a = random_list<char>(lengths(400, 1, 30, 34), 1, 3);
  const auto b = random_list<char>(lengths(400, 2, 30, 34), 1000, 3);
  Index narrow_at_the_limit = 0;
  const auto check = [&](const auto& pair) {
    const Index expected = 32'703 + a[pair.a].size + b[pair.b].size;
    EXPECT_EQ(pair.last, expected);
    EXPECT_TRUE(pair.is_narrow == (expected <= 32'767) || (is_real_gpu() && !pair.is_narrow));
    narrow_at_the_limit += pair.is_narrow && expected == 32'767;
  };
  solve_batch(context(), Counter<int>{32'703}, zipped(a, b), check, narrow());
  EXPECT_GT(narrow_at_the_limit, 0);

  const auto x = random_values<char>(2100, 1, 0, 3);
  for (const int start : {32'767 - 4200, 32'768 - 4200}) {
    const auto solution = solve(context(), Counter<int>{start}, rows(x), columns(x), narrow());
    EXPECT_EQ(solution.last, start + 4200);
    EXPECT_EQ(solution.is_narrow, is_cpu() && solution.last <= 32'767);
  }
}

TEST_P(NarrowCells, SingleTables) {
  const Local<int> rule;
  for (const Shape shape : shapes) {
    for (const int letters : {3, 9}) {
      const auto x = random_values<int>(shape.rows, 1, letters == 3 ? 3 : 0, letters);
      const auto y = random_values<int>(shape.columns, 2, letters == 3 ? 3 : 0, letters);
      const PlainTable plain(
          rule, shape, [&](const auto& at, std::size_t i, std::size_t j) { return rule(at, x[i], y[j]); });
      const auto [row, column] = plain.best(Score{}, true);
      const auto solution = solve(context(), rule, rows(x), columns(y), keep_max(Score{}), narrow());
      EXPECT_EQ(std::pair(solution.last.score, solution.last.gap),
                std::pair(plain.last().score, plain.last().gap))
          << shape.name();
      EXPECT_EQ(solution.best,
                (Best<int>{row < 0 ? lowest<int> : plain.cell(row, column).score, row, column}))
          << shape.name();
      EXPECT_EQ(solution.is_narrow, is_cpu() && row >= 0 && solution.best.value + 300 <= 32'767)
          << shape.name();
    }
  }
}

TEST(Halves, AgreeWithPlainNumbersUnlessTheLowOneOverflows) {
  const auto all = []<class N>(N a, N b) {
    return std::array<N, 14>{a + b,
                             N(3) + (a == b),
                             a - b,
                             -a,
                             a - 32'767,
                             a * b,
                             yoke::min(a, b),
                             yoke::max(a, b),
                             where(a == b, -7, 9),
                             where(a != b, 9, -7),
                             where(a < b, a, b),
                             where(a <= b && a > -2, a, b),
                             where(a > b || b >= 1, -1, -32'768),
                             where(!(a >= b), a, N(5))};
  };
  const std::array values{-32'768, -32'767, -1, 0, 1, 255, 256, 32'767};
  for (std::size_t k = 0; k < 4096; ++k) {
    const int a = values[k % 8], b = values[k / 8 % 8], c = values[k / 64 % 8], d = values[k / 512];
    const auto packed = all(detail::Halves(a, c), detail::Halves(b, d));
    const auto single = all(detail::Narrow(a), detail::Narrow(b));
    const auto low = all(a, b), high = all(c, d);
    for (std::size_t op = 0; op < packed.size(); ++op) {
      ASSERT_EQ(single[op].value(), std::int16_t(low[op])) << op;
      ASSERT_EQ(packed[op].half(0), std::int16_t(low[op])) << op;
      ASSERT_TRUE(packed[op].half(1) == std::int16_t(high[op]) || low[op] != std::int16_t(low[op])) << op;
    }
  }
}

}  // namespace yoke::test
