// Work sharing with devices that are several, slow, late or failing, and with arguments that are wrong.
#include <gmock/gmock.h>

#include <atomic>
#include <numeric>
#include <thread>

#include "runtime/runtime.hpp"
#include "support/faults.hpp"
#include "yoke/runtime/buffer.hpp"
#include "yoke/runtime/share.hpp"

namespace yoke::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::ThrowsMessage;

// Each item sleeps, so that `automatic` finds the work long enough for a device on any machine.
Report sleep_through(const Context& context, Index count, std::chrono::microseconds each = 100us) {
  std::vector<Index> table{5}, values(static_cast<std::size_t>(count)), out(values.size());
  std::iota(values.begin(), values.end(), 0);
  Index merged = 0;
  const auto body = [&](Chunk chunk, Slice<const Index> five, Slice<Index> in_place, Slice<Index> written,
                        Slice<Index> result) {
    std::this_thread::sleep_for(each * chunk.size());
    for (Index k = chunk.first; k < chunk.end; ++k) result[k] = written[k] = in_place[k] += five[0];
  };
  Report report = share(context, {.items = count},
                        uses(reads_all(table), updates(values), writes(out),
                             merges<Index>([&](Index result) { EXPECT_EQ(result, 5 + merged++); })),
                        {body, body});
  std::vector<Index> expected(values.size());
  std::iota(expected.begin(), expected.end(), 5);
  EXPECT_EQ(values, expected);
  EXPECT_EQ(out, expected);
  EXPECT_EQ(merged, count);
  EXPECT_EQ(report.work_on(DeviceKind::cpu) + report.work_on(DeviceKind::test), count);
  return report;
}

TEST(ShareFaults, AutomaticFinishesOnTheCpuAndSaysSo) {
  const auto job = [](const Context& context) { return sleep_through(context, 200); };
  expect_recovery_from_each_fault({.threads = 1}, job, 40);
}

TEST(ShareFaults, AForcedDeviceGivesAnError) {
  const auto job = [](const Context& context) { sleep_through(context, 100, 20us); };
  expect_error_at_each_fault(Device::hybrid, job);
  expect_error_at_each_fault(Device::gpu, job);
}

TEST(ShareFaults, TheOtherDevicesGoOnWhenOneFails) {
  const Report report = sleep_through(
      Context({.threads = 1, .test_devices = {{.fail_at = 2, .stays_failed = true}, {}}}), 3000);
  ASSERT_EQ(report.devices.size(), 2U);
  EXPECT_EQ(report.devices[1].index, 1);
  EXPECT_THAT(report.notes,
              testing::ElementsAre(HasSubstr("finished without test 0, because the test device failed")));
}

TEST(ShareFaults, AutomaticFetchesItsArraysFromADeviceThatFailsAKernelOrIsFull) {
  const std::vector<int> table(1000, 3);
  const auto body = [](Chunk chunk, Slice<const int> threes, Slice<int> out) {
    for (Index k = chunk.first; k < chunk.end; ++k) out[k] = threes[0] * int(k);
  };
  for (const TestDevice& device :
       {TestDevice{.memory_bytes = 6000}, TestDevice{.fail_at = 1}, TestDevice{.fail_at = 3}}) {
    const Context context({.test_devices = {device}});
    const Buffer<int> there(context, 1000, Location::gpu());
    const Report report =
        share(context, {.items = 1000}, uses(reads_all(table), writes(there.view())), {body, body});
    EXPECT_THAT(report.notes, testing::ElementsAre(HasSubstr("finished on the CPU")));
    std::vector<int> back(1000);
    copy<int>(context, there.view(), back);
    for (int k = 0; k < 1000; ++k) ASSERT_EQ(back[std::size_t(k)], 3 * k);
  }
}

TEST(Share, AutomaticRemembersADeviceThatIsSlowToAnswer) {
  const Context context({.threads = 1, .test_devices = {{}}});
  const auto quick = [](Chunk chunk) { std::this_thread::sleep_for(200us * chunk.size()); };
  const auto slow = [](Chunk /*chunk*/) { std::this_thread::sleep_for(400ms); };
  const Work work{.name = "latent", .items = 20};
  for (int call = 0; call < 2; ++call)
    share(context.on(Device::hybrid), work, uses(), {.cpu = quick, .test = slow});
  EXPECT_THAT(share(context, work, uses(), {.cpu = quick, .test = slow}).reason,
              HasSubstr("for its first few items"));
}

TEST(Share, ResultsDoNotPileUpBeforeASlowMerge) {
  using Large = std::array<char, 1 << 20>;
  std::atomic<Index> made = 0;
  Index merged = 0, most_waiting = 0;
  const auto merge = [&](const Large& /*result*/) {
    std::this_thread::sleep_for(1ms);
    most_waiting = std::max(most_waiting, made - merged++);
  };
  const auto make = [&](Chunk chunk, Slice<Large> /*results*/) {
    std::this_thread::sleep_for(100us * chunk.size());
    made += chunk.size();
  };
  share(Context({.threads = 2}), {.items = 600}, uses(merges<Large>(merge)), {make});
  EXPECT_EQ(merged, 600);
  EXPECT_LT(most_waiting, 300);
}

TEST(Share, UsesEveryDevice) {
  const Context context({.test_devices = {{}, {.delay = 1ms}, {}}});
  EXPECT_EQ(sleep_through(context.on(Device::hybrid), 500).devices.size(), 4U);
  EXPECT_EQ(sleep_through(context.on(Device::gpu), 500).devices.size(), 3U);
  EXPECT_EQ(sleep_through(context.on(Device::hybrid), 4).devices.size(), 4U);
}

TEST(Share, AutomaticStartsADeviceOnlyForWorkThatOutlastsItsStart) {
  const Context slow({.threads = 1, .test_devices = {{.start_up = 60s}}});
  const Report alone = sleep_through(slow, 200);
  EXPECT_EQ(alone.device, Device::cpu);
  EXPECT_THAT(alone.reason, HasSubstr("would not make up for the 60.00 s"));

  const Report joined = sleep_through(Context({.threads = 1, .test_devices = {{.start_up = 20ms}}}), 5000);
  EXPECT_EQ(joined.device, Device::hybrid);
  EXPECT_THAT(joined.reason, HasSubstr("the CPU alone had about"));
}

TEST(Share, CallsMayNestAndComeFromSeveralThreads) {
  const Context context({.device = Device::hybrid, .test_devices = {{}}});
  std::atomic<Index> done = 0;
  const auto outer = [&](Chunk chunk) {
    for (Index k = 0; k < chunk.size(); ++k, ++done) sleep_through(context, 20, 1us);
  };
  {
    std::vector<std::jthread> callers(3);
    for (std::jthread& caller : callers)
      caller = std::jthread([&] { share(context.on(Device::cpu), {.items = 10}, uses(), {outer}); });
  }
  EXPECT_EQ(done, 30);
}

TEST(Share, SaysWhatIsWrong) {
  const Context context({.test_devices = {{}}});
  std::vector<int> ten(10);
  const auto any = [](Chunk /*chunk*/, auto... /*slices*/) {};
  const auto expect = [](const char* text, const auto& call) {
    EXPECT_THAT(call, ThrowsMessage<Error>(HasSubstr(text)));
  };
  expect("share 'w': there cannot be -1 items", [&] { share(context, {"w", -1}, uses(), {any}); });
  expect("the grain cannot be 0", [&] { share(context, {.grain = 0}, uses(), {any}); });
  expect("there is no body", [&] { share(context, {}, uses(), {}); });
  expect("never fall",
         [&] { share(context, {.cost_before = [](Index k) { return double(-k); }}, uses(), {any}); });
  expect("array 0 has 10 elements, which is not 1 for each of 11",
         [&] { share(context, {.items = 11}, uses(reads(ten)), {any}); });
  expect("arrays 0 and 1 overlap",
         [&] { share(context, {.items = 10}, uses(reads(ten), writes(ten)), {any}); });
  expect("written whole", [&] { share(context, {}, uses(writes_all(ten)), {any}); });
  expect("null pointer", [&] { share(context, {}, uses(reads(View<int>(nullptr, 1))), {any}); });
  expect("no body for a test device", [&] { share(context.on(Device::hybrid), {}, uses(), {any}); });
  expect("no CPU body", [&] { share(context.on(Device::cpu), {}, uses(), {.test = any}); });
}

}  // namespace
}  // namespace yoke::test
