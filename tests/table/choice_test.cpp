// `automatic` on real tables. decision_test.cpp has its rules.
#include <gmock/gmock.h>

#include "runtime/runtime.hpp"
#include "support/jobs.hpp"
#include "yoke/table/solve.hpp"

namespace yoke::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

TEST(Automatic, KeepsSmallTablesOnTheCpuWithoutStartingAGpu) {
  const Context context;
  for (int which = 0; which < 3; ++which) {
    EXPECT_THAT(Jobs({{64, 64}}).run(which, context).second.reason, HasSubstr("before a GPU could start"));
    EXPECT_EQ(Jobs().run(which, context).second.device, Device::cpu);
  }
  EXPECT_FALSE(context.runtime().accelerators_ready());
}

TEST(Automatic, SharesALargeTableWithAnEqualDevice) {
  const Context context({.threads = 1, .test_devices = {{}}});
  const DistanceResult shared =
      cell_distance(context, std::u32string(30'000, U'x'), std::u32string(30'007, U'x'));
  EXPECT_EQ(shared.distance, 7);
  EXPECT_NE(shared.report.work_on(DeviceKind::test), 0) << shared.report.reason;
}

// A thousand times the work of the model's cell.
struct Heavy {
  using Cell = std::uint32_t;
  using Reads = yoke::Reads<west, north>;

  Cell border(Index i, Index j) const { return Cell(i + j); }
  Cell operator()(const auto& at) const {
    Cell value = at.west() + at.north();
    for (Cell round = 0; round < 40; ++round) value = value * value / (round + 3) + 1;
    return value;
  }
};

TEST(Automatic, NoticesAHeavyRuleBeforeItsFirstRun) {
  const Context context({.threads = 1, .test_devices = {{.start_up = 5ms}}});
  const Report report = solve(context, Heavy{}, shape(2048, 2048)).report;  // 0.4 ms by the model alone
  EXPECT_NE(report.device, Device::cpu) << report.reason;
}

}  // namespace
}  // namespace yoke::test
