// The published schedule. The suites that run on each back end hold its answers to the plain loops too.
#include <gmock/gmock.h>

#include <set>

#include "table/fronts/division.hpp"
#include "table/mixer.hpp"
#include "yoke/table/tune_fronts.hpp"

namespace yoke::test {
namespace {

using detail::Fronts;
using detail::FrontShape;
using testing::HasSubstr;

TEST(FrontGeometry, EveryCellHasOneSlotAndTheInnerOnesTouchNoBorder) {
  for (const FrontShape shape : {FrontShape::anti_diagonal, FrontShape::knight_move, FrontShape::horizontal,
                                 FrontShape::inverted_l, FrontShape::vertical, FrontShape::mirrored_l}) {
    for (Index size = 0; size < 49; ++size) {
      const Fronts fronts{shape, size / 7 + 1, size % 7 + 1};
      std::set<std::pair<Index, Index>> seen;
      Index widest = 0;
      for (Index front = 0; front < fronts.count(); ++front) {
        const detail::Span places = fronts.places(front);
        widest = std::max(widest, places.size());
        for (Index place = places.first; place < places.end; ++place) {
          const auto [row, column] = fronts.cell(front, place);
          ASSERT_TRUE(row >= 0 && row < fronts.rows && column >= 0 && column < fronts.columns &&
                      place < fronts.room());
          EXPECT_TRUE(seen.emplace(row, column).second);
          EXPECT_EQ(fronts.slot(row, column).front, front);
          EXPECT_EQ(fronts.slot(row, column).place, place);
          const bool is_inner =
              front > 0 && front < fronts.count() - 1 && place > places.first && place < places.end - 1;
          EXPECT_FALSE(is_inner &&
                       (row == 0 || row == fronts.rows - 1 || column == 0 || column == fronts.columns - 1));
        }
      }
      EXPECT_EQ(std::ssize(seen), fronts.rows * fronts.columns);
      EXPECT_EQ(widest, fronts.widest());
    }
  }
}

template <class Recurrence>
Report check(const FrontsOptions& options, Shape shape, const TestDevice& device = {}) {
  const Recurrence rule;
  const PlainTable plain(rule, shape, [&](const auto& at, std::size_t, std::size_t) { return rule(at); });
  std::vector<std::uint32_t> output(static_cast<std::size_t>(shape.cells()));
  const Context context =
      Context({.device = Device::hybrid, .test_devices = {device}}).with_schedule(Schedule::fronts, options);
  const auto solution = solve(context, rule, keep_cells(as_matrix(output, shape)));
  EXPECT_TRUE(same(output, plain.projected(std::identity()), shape.columns))
      << solution.report.reason << " of " << shape.name();
  EXPECT_EQ(solution.last, plain.last());
  return solution.report;
}

template <class Recurrence>
class FrontPhases : public testing::Test {};
using Sets = testing::Types<Mixer<west, north_west, north>, Mixer<west, north_west, north, north_east>,
                            Mixer<north_west, north>, Mixer<north_west, north_east>, Mixer<north_west>,
                            Mixer<north_east>, Mixer<west, north_west>>;
TYPED_TEST_SUITE(FrontPhases, Sets);

TYPED_TEST(FrontPhases, AnyValuesGiveTheSameAnswer) {
  for (const Shape shape : {Shape{1, 9}, Shape{9, 1}, Shape{23, 41}, Shape{41, 23}}) {
    for (const Index t_switch : {0, 1, 2, 7, 29, 1000}) {
      for (const Index t_share : {0, 1, 5, 22, 1000}) check<TypeParam>({t_switch, t_share, false}, shape);
    }
  }
  check<TypeParam>({3, 9, true}, {50, 60}, {.delay = std::chrono::microseconds(300)});  // the CPU runs ahead
  check<TypeParam>({40, 0, false}, {700, 800});  // launches are recorded
}

TYPED_TEST(FrontPhases, ByDefaultBothDevicesWork) {
  for (const Shape shape : {Shape{4, 4}, Shape{4, 300}, Shape{300, 4}, Shape{100, 100}}) {
    const Report report = check<TypeParam>({.inverted_l_as_horizontal = false}, shape);
    EXPECT_GT(report.work_on(DeviceKind::cpu), 0);
    EXPECT_EQ(report.work_on(DeviceKind::test), shape.cells() - report.work_on(DeviceKind::cpu));
    EXPECT_GT(report.work_on(DeviceKind::test), 0);
  }
}

TEST(FrontPhases, TheCpuGetsTheCellsThatThePaperGivesIt) {
  const auto on_cpu = [](const Report& report) { return report.work_on(DeviceKind::cpu); };
  // Figure 3: five fronts at each end, and two cells of each of the other thirteen.
  const Report diagonal = check<Mixer<west, north_west, north>>({5, 2}, {12, 12});
  EXPECT_EQ(on_cpu(diagonal), 2 * 15 + 13 * 2);
  EXPECT_THAT(diagonal.reason, HasSubstr("23 anti-diagonal fronts, with t_switch 5 and t_share 2"));
  EXPECT_EQ(on_cpu(check<Mixer<north_west, north>>({5, 3}, {12, 20})), 12 * 3);
  EXPECT_EQ(on_cpu(check<Mixer<west, north_west>>({5, 3}, {12, 20})), 20 * 3);
  EXPECT_EQ(on_cpu(check<Mixer<north_west>>({4, 3, false}, {12, 12})), 4 * 4 + 8 * 3);
  EXPECT_THAT(check<Mixer<north_west>>({}, {12, 12}).reason, HasSubstr("12 horizontal fronts"));
}

// The most directions in which cells cross at one front of the shared phase.
template <class Recurrence>
int ways() {
  using P = detail::Program<Recurrence, detail::None, detail::None, detail::None, detail::WholeCell>;
  detail::Problem problem;
  problem.kernels = &detail::kernels_of<P>();
  problem.rows = 40;
  problem.columns = 60;
  const detail::Division division(problem, Context().with_schedule(Schedule::fronts, {10, 4, false}),
                                  Device::hybrid);
  int most = 0;
  for (Index front = division.shared().first; front < division.shared().end - Fronts::depth - 1; ++front) {
    const Index up = division.uploaded(front).size() + division.uploaded(front + 1).size();
    const Index down = division.downloaded(front).size() + division.downloaded(front + 1).size();
    EXPECT_LE(up + down, 4);
    if (std::abs(front - 39) > Fronts::depth)
      most = std::max(most, (up > 0 ? 1 : 0) + (down > 0 ? 1 : 0));  // 39 turns the corner
  }
  return most;
}

TEST(FrontPhases, TransfersGoAsInThePapersSecondTable) {
  EXPECT_EQ((ways<Mixer<west, north_west, north>>()), 1);
  EXPECT_EQ((ways<Mixer<north_west, north>>()), 1);
  EXPECT_EQ((ways<Mixer<north_west, north_east>>()), 2);
  EXPECT_EQ((ways<Mixer<north_west>>()), 1);
  EXPECT_EQ((ways<Mixer<west, north_west, north, north_east>>()), 2);
}

TEST(FrontPhases, OnlyTheLiveFrontsTakeMemory) {
  using Rule = Mixer<west, north_west, north>;
  const Context context({.device = Device::gpu, .test_devices = {{.memory_bytes = 100'000}}});
  EXPECT_EQ(solve(context.with_schedule(Schedule::fronts), Rule{}, shape(2000, 2000)).last,
            solve(context.on(Device::cpu), Rule{}, shape(2000, 2000)).last);
}

TEST(FrontsSearch, FindsTSwitchAndThenTShareAndTheContextKeepsThem) {
  const Context context({.test_devices = {{}}});
  Report latest;
  const TunedJob job = [&](const Context& each) {
    latest = solve(each, Mixer<west, north_west, north>{}, shape(64, 64)).report;
  };
  const FrontsSearch search = tune_fronts(context, Pattern::anti_diagonal, 64, 64, job);
  ASSERT_EQ(search.switches.size(), 7U);
  for (const FrontsTrial& trial : search.switches) EXPECT_EQ(trial.t_share, 0);
  const Index best_switch = std::ranges::min(search.switches, {}, &FrontsTrial::seconds).t_switch;
  for (const FrontsTrial& trial : search.shares) {
    EXPECT_EQ(trial.t_switch, best_switch);
    EXPECT_GE(trial.seconds, search.best.seconds);
  }
  job(context.on(Device::hybrid).with_schedule(Schedule::fronts));
  EXPECT_THAT(latest.reason, HasSubstr("t_switch " + std::to_string(best_switch) + " "));
  EXPECT_TRUE(
      tune_fronts(context, Pattern::horizontal_one_sided, 64, 64, [](const Context&) {}).switches.empty());
  EXPECT_THROW(context.with_schedule(Schedule::fronts, {.t_share = -1}), Error);
}

}  // namespace
}  // namespace yoke::test
