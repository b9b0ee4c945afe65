// Every table driver, with a device that fails at each of its steps in turn.
#include "support/faults.hpp"

#include "runtime/runtime.hpp"
#include "support/jobs.hpp"
#include "yoke/runtime/buffer.hpp"

namespace yoke::test {
namespace {

class TableFaults : public testing::TestWithParam<std::tuple<int, Schedule>> {
 protected:
  Report check(const Context& context) const {
    auto [answer, report] = jobs_.run(which_, context.with_schedule(schedule_));
    EXPECT_TRUE(same(answer, expected_));
    return report;
  }

  // Makes `automatic` believe that one device is by far the best.
  void recommend(const Context& context, Device device) const {
    if (timings_.empty()) {
      const Context sound({.test_devices = {{}}});
      for (const Device each : {Device::cpu, Device::gpu, Device::hybrid}) check(sound.on(each));
      timings_ = sound.runtime().paces().entries();
      std::erase_if(timings_, [](const auto& entry) { return entry.key.device.starts_with("work"); });
    }
    for (auto& entry : timings_) entry.paces.assign(3, entry.key.device == to_string(device) ? 1 : 1000);
    context.runtime().paces().replace(timings_);
  }

  const int which_ = std::get<0>(GetParam());
  const Schedule schedule_ = std::get<1>(GetParam());

 private:
  const Jobs jobs_{schedule_ == Schedule::strips ? Shape{700, 3000} : Shape{which_ == 1 ? 20 : 8, 40'000}};
  const std::vector<Index> expected_ = jobs_.expected(which_);
  mutable std::vector<detail::Paces::Entry> timings_;
};
INSTANTIATE_TEST_SUITE_P(Of, TableFaults,
                         testing::Values(std::tuple(0, Schedule::strips), std::tuple(1, Schedule::strips),
                                         std::tuple(2, Schedule::strips), std::tuple(1, Schedule::fronts)));

TEST_P(TableFaults, AForcedDeviceGivesAnError) {
  for (const Device device : {Device::hybrid, Device::gpu}) {
    expect_error_at_each_fault(device, [this](const Context& context) { check(context); });
  }
}

TEST_P(TableFaults, AutomaticFinishesOnTheCpuAndSaysSo) {
  for (const Device device : {Device::hybrid, Device::gpu}) {
    expect_recovery_from_each_fault({}, [&](const Context& context) {
      recommend(context, device);
      Report report = check(context);
      EXPECT_EQ(report.device, report.notes.empty() ? device : Device::cpu);
      return report;
    });
  }
}

TEST(FrontsFaults, EachPhaseOfALeaningTableMayFail) {
  const Jobs jobs{{12, 20}};
  for (const int which : {0, 2}) {
    expect_error_at_each_fault(Device::hybrid, [&](const Context& context) {
      EXPECT_TRUE(
          same(jobs.run(which, context.with_schedule(Schedule::fronts, {4, 2})).first, jobs.expected(which)));
    });
  }
}

TEST(PathFaults, EachCopyAlongAPathMayFail) {
  const Shape shape{1400, 900};
  const auto costs = random_values<std::uint8_t>(shape.cells(), 1, 0, 255);
  const auto path = [&](const Context& context, const std::uint8_t* data, Location home) {
    return cheapest_path(context, MatrixView(data, shape.rows, shape.columns, home)).columns;
  };
  const auto expected = path(Context({.device = Device::cpu}), costs.data(), Location::host());
  expect_error_at_each_fault(Device::gpu, [&](const Context& context) {
    if (context.device() == Device::cpu) {
      EXPECT_TRUE(same(path(context, costs.data(), Location::host()), expected));
      return;
    }
    const Buffer<std::uint8_t> placed(context, shape.cells(), Location::gpu());
    copy(context, costs, placed.view());
    EXPECT_TRUE(same(path(context, placed.data(), Location::gpu()), expected));
  });
}

TEST(Failures, TooLittleMemoryForOneRowIsAnError) {
  const Context context({.device = Device::gpu, .test_devices = {{.memory_bytes = 10'000}}});
  for (int which = 0; which < 3; ++which) {
    EXPECT_THAT([&] { Jobs().run(which, context); },
                testing::ThrowsMessage<DeviceError>(testing::HasSubstr("out of memory")));
  }
}

}  // namespace
}  // namespace yoke::test
