// `automatic` against made-up times, so that no test depends on a clock.
#include "runtime/decision.hpp"

#include <gmock/gmock.h>

#include "runtime/waiting.hpp"

namespace yoke::test {
namespace {

using namespace std::chrono_literals;
using detail::SizeClass;
using testing::HasSubstr;

struct Times {
  double cpu, gpu, hybrid;

  double operator()(Device device) const {
    return device == Device::cpu ? cpu : device == Device::gpu ? gpu : hybrid;
  }
};

class Deciding : public testing::Test {
 protected:
  detail::Decision decide(Times model) const {
    return detail::decide(context.runtime(), {"job", size, model});
  }

  // Decides, "runs" and learns so many times, and returns the first letters of the devices.
  std::string run(Times model, Times truth, int calls) const {
    std::string devices;
    for (int call = 0; call < calls; ++call) {
      const Device device = decide(model).device;
      detail::learn(context.runtime(), {"job", size, model}, device, truth(device));
      devices += to_string(device)[0];
    }
    return devices;
  }

  Context context{{.test_devices = {{}}}};
  SizeClass size = SizeClass::of(1000, 1000);
};

TEST_F(Deciding, WithNoTimingsFollowsTheModelAndSaysWhy) {
  EXPECT_EQ(decide({1, 30, 1.1}).device, Device::cpu);
  EXPECT_EQ(decide({1, 1, 0.6}).device, Device::hybrid);
  const detail::Decision decision = decide({1, 0.03, 0.029});
  EXPECT_EQ(decision.device, Device::gpu);  // the gain from both is less than the model's error
  EXPECT_EQ(decision.reason, "expected 30.0 ms on the GPU, 1.00 s on the CPU");
}

TEST_F(Deciding, StartsADeviceOnlyForAJobThatFinishesSoonerForIt) {
  context = Context({.test_devices = {{.start_up = 200ms}}});
  const detail::Decision decision = decide({0.25, 0.15, 0.14});
  EXPECT_EQ(decision.device, Device::cpu);
  EXPECT_THAT(decision.reason, HasSubstr("would not make up for the 200.0 ms"));
  for (int call = 0; call < 100; ++call) EXPECT_EQ(decide({10, 200, 11}).device, Device::cpu);
  EXPECT_FALSE(context.runtime().accelerators_ready());
  EXPECT_EQ(decide({0.25, 0.01, 0.02}).device, Device::gpu);
}

TEST_F(Deciding, ManyJobsEarnAStartThatNoneOfThemWaitsFor) {
  context = Context({.test_devices = {{.start_up = 200ms}}});
  const Times times{0.08, 0.001, 0.01};
  EXPECT_EQ(run(times, times, 3), "ccc");
  detail::wait_until([this] { return context.runtime().accelerators_ready(); });
  EXPECT_EQ(decide(times).device, Device::gpu);
}

TEST_F(Deciding, CorrectsAWrongModel) { EXPECT_EQ(run({1, 0.05, 0.1}, {1, 20, 3}, 8), "ggcccccc"); }

TEST_F(Deciding, TriesACloseRivalOnceASizeRepeats) {
  EXPECT_EQ(run({0.1, 0.12, 0.9}, {0.1, 0.05, 0.9}, 8), "ccgggggg");
}

TEST_F(Deciding, ACostlyTrialHasToBeEarned) { EXPECT_EQ(run({1, 1.2, 9}, {1, 0.5, 9}, 13), "cccccccccgggg"); }

TEST_F(Deciding, CarriesAPaceToOtherSizes) {
  run({1, 0.05, 0.1}, {1, 20, 3}, 4);
  size = SizeClass::of(4000, 4000);
  EXPECT_EQ(decide({16, 0.8, 1.6}).device, Device::cpu);
}

TEST_F(Deciding, ShrugsOffOutliers) {
  const Times usual{1, 0.05, 0.1};
  const Times stalled{1, 50, 0.1};
  for (const Times truth : {stalled, usual, usual, usual, stalled, usual, usual, stalled})
    EXPECT_EQ(run(usual, truth, 1), "g");
  EXPECT_EQ(decide(usual).device, Device::gpu);
}

TEST_F(Deciding, GoesBackToADeviceThatWasSlowForAWhile) {
  const Times usual{1, 0.05, 9};
  EXPECT_EQ(run(usual, {1, 20, 9}, 4), "ggcc");
  const std::string later = run(usual, usual, 1000);
  EXPECT_GT(later.find('g'), 900U);  // a trial of 20 s had to be earned
  EXPECT_THAT(later, testing::EndsWith("gggggggg"));
}

}  // namespace
}  // namespace yoke::test
