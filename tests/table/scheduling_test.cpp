// The drivers under nesting, several callers and uneven devices, through the ready jobs.
#include <gmock/gmock.h>

#include <thread>

#include "runtime/runtime.hpp"
#include "support/back_ends.hpp"
#include "support/jobs.hpp"

namespace yoke::test {
namespace {

using testing::HasSubstr;

class Scheduling : public OnEachBackEnd {
 protected:
  const Jobs jobs;
  const std::array<std::vector<Index>, 3> expected{jobs.expected(0), jobs.expected(1), jobs.expected(2)};

  void check(int which) const {
    EXPECT_TRUE(same(jobs.run(which, context()).first, expected[std::size_t(which)]));
  }
};
YOKE_ON_EACH_BACK_END(Scheduling);

TEST_P(Scheduling, NestedCalls) {
  if (has_little_memory()) GTEST_SKIP() << "runs at the same time would compete for it";
  context().runtime().cpu().for_each(12, [&](Index k) { check(static_cast<int>(k % 3)); });
}

TEST_P(Scheduling, CallsFromSeveralThreads) {
  if (has_little_memory()) GTEST_SKIP() << "runs at the same time would compete for it";
  std::vector<std::jthread> callers;
  callers.reserve(6);
  for (int k = 0; k < 6; ++k) callers.emplace_back([&, k] { check(k % 3); });
}

// A block of rows takes four copies and launches; in blocks of eight rows, the device would fail.
TEST(Hybrid, ANarrowTableTakesFewExchanges) {
  std::vector<std::uint8_t> ones(800'000, 1);
  const Context context({.device = Device::hybrid, .test_devices = {{.fail_at = 100}}});
  EXPECT_EQ(cheapest_path(context, as_matrix(ones, {200'000, 4}), {.cost_only = true}).cost, 200'000);
}

TEST(SeveralDevices, AllTakeBandsOrRanges) {
  const Jobs jobs;
  for (int which = 0; which < 3; ++which) {
    const auto [answer, report] =
        jobs.run(which, Context({.device = Device::hybrid, .test_devices = {{}, {}, {}}}));
    EXPECT_TRUE(same(answer, jobs.expected(which)));
    ASSERT_EQ(report.devices.size(), 4U);
    for (const DeviceReport& part : report.devices) EXPECT_GT(part.work, 0);
  }
}

TEST(SeveralDevices, ShareALargeTableWithoutTheCpu) {
  const Context context({.device = Device::gpu, .test_devices = {{}, {}}});
  const DistanceResult result =
      cell_distance(context, std::u32string(20'000, U'x'), std::u32string(20'007, U'x'));
  EXPECT_EQ(result.distance, 7);
  ASSERT_EQ(result.report.devices.size(), 2U);
  EXPECT_EQ(result.report.work_on(DeviceKind::cpu), 0);
  EXPECT_EQ(cell_distance(context, std::u32string(99, U'x'), std::u32string(9, U'x')).report.devices.size(),
            1U);
}

// The delay makes the device slower than the CPU by far more than any load on the machine could.
TEST(Hybrid, TheSplitFollowsMeasuredRates) {
  const Context context(
      {.device = Device::hybrid, .threads = 1, .test_devices = {{.delay = std::chrono::milliseconds(30)}}});
  const Jobs jobs;
  const std::u32string a(6000, U'x');
  const Index guessed = cell_distance(context, a, jobs.b).report.work_on(DeviceKind::test);
  const Index measured = cell_distance(context, a, jobs.b).report.work_on(DeviceKind::test);
  EXPECT_NEAR(double(guessed), 9e6, 1e5);
  EXPECT_LT(measured, guessed / 2);
}

TEST(Report, CountsTheBytesThatMove) {
  const Report report = Jobs().run(2, Context({.device = Device::gpu, .test_devices = {{}}})).second;
  ASSERT_EQ(report.devices.size(), 1U);
  const Index edge = Jobs().shape.columns * 4;
  EXPECT_EQ(report.devices[0].bytes_to_device, Jobs().shape.cells() + edge);
  EXPECT_EQ(report.devices[0].bytes_from_device, Jobs().shape.cells() + edge);
  EXPECT_GT(report.devices[0].busy_seconds, 0);
  EXPECT_LE(report.devices[0].busy_seconds, report.seconds);
  EXPECT_THAT(to_string(report), HasSubstr("test 0 (test device): 100.0% of the work"));
  EXPECT_EQ(report.work_fraction(report.devices[0]), 1);
  EXPECT_DOUBLE_EQ(report.idle_seconds(report.devices[0]), report.seconds - report.devices[0].busy_seconds);
}

}  // namespace
}  // namespace yoke::test
