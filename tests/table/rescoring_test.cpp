// Any path of an affine alignment, scored again letter by letter, has the table's score.
#include <rapidcheck.h>

#include "support/back_ends.hpp"
#include "support/plain.hpp"
#include "yoke/table/solve.hpp"

namespace yoke::test {

/// A local alignment in a band. A gap of t letters costs open + t.
struct BandedAffine {
  struct Cell {
    int best, down, across;
  };
  struct South {
    int best, down;
  };
  using Reads = yoke::Reads<west, north_west, north>;
  enum Part { any, in_down, in_across };
  static constexpr int never = -(1 << 20);

  int open;

  YOKE_HD Cell border(Index /*i*/, Index /*j*/) const { return {0, never, never}; }
  YOKE_HD Cell outside() const { return {never, never, never}; }
  YOKE_HD South south(const Cell& cell) const { return {cell.best, cell.down}; }
  YOKE_HD Cell operator()(const auto& at, int x, int y) const {
    const int down = yoke::max(at.north().down, at.north().best - open) - 1;
    const int across = yoke::max(at.west().across, at.west().best - open) - 1;
    return {yoke::max(0, at.north_west().best + where(x == y, 3, -3), down, across), down, across};
  }
  Origin origin(const auto& at, const Cell& cell, int part, int /*x*/, int /*y*/) const {
    if (part == any && cell.best == 0) return path_start;
    if (part == any) part = cell.best == cell.down ? in_down : cell.best == cell.across ? in_across : any;
    if (part == in_down) return came_from(north, cell.down == at.north().down - 1 ? in_down : any);
    if (part == in_across) return came_from(west, cell.across == at.west().across - 1 ? in_across : any);
    return came_from(north_west);
  }
};
struct BestPart {
  YOKE_HD int operator()(const BandedAffine::Cell& cell) const { return cell.best; }
};

class Rescoring : public OnEachBackEnd {};
YOKE_ON_EACH_DEVICE_SET(Rescoring);

TEST_P(Rescoring, AnyLocalAlignment) {
  const auto property = [&] {
    const auto letters = [](Index most) {
      return random_values<int>(*rc::gen::inRange<Index>(1, most), *rc::gen::arbitrary<unsigned>(), 0, 2);
    };
    const std::vector<int> x = letters(700), y = letters(700);
    const BandedAffine rule{*rc::gen::inRange(0, 6)};
    const Index radius = *rc::gen::element(0, 7, 100, 1000);
    const Tracing budget{.memory_bytes = *rc::gen::element(45'000, 1'000'000)};
    const auto solution =
        solve(context(), rule, rows(x), columns(y), band(radius), keep_max(BestPart{}), keep_path(budget));
    const PlainTable plain(
        rule, {std::ssize(x), std::ssize(y)},
        [&](const auto& at, std::size_t i, std::size_t j) { return rule(at, x[i], y[j]); }, radius);

    PathStep before = solution.path.value().start;
    int score = 0;
    for (const PathStep& step : solution.path.value().steps) {
      RC_ASSERT(step.row + rows_of(step.from) == before.row);
      RC_ASSERT(step.column + columns_of(step.from) == before.column);
      RC_ASSERT(plain.is_inside(step.row, step.column) && plain.is_in_band(step.row, step.column));
      const int paired = x[std::size_t(step.row)] == y[std::size_t(step.column)] ? 3 : -3;
      score += step.from == north_west ? paired : step.from == before.from ? -1 : -1 - rule.open;
      before = step;
    }
    RC_ASSERT(std::pair(before.row, before.column) == plain.best(BestPart{}, true));
    RC_ASSERT(score == solution.best.value);
    RC_ASSERT(score == plain.cell(before.row, before.column).best);
  };
  EXPECT_TRUE(rc::check(property));
}

}  // namespace yoke::test
