// Runs a job with a test device that fails at each step in turn. The job checks its own answer.
#pragma once

#include <gmock/gmock.h>

#include "yoke/runtime/context.hpp"

namespace yoke::test {

/// A copy or launch that fails once, one that fails for good, and memory that runs out.
inline TestDevice faulty(int kind, Index step) {
  return kind == 2 ? TestDevice{.full_at = step} : TestDevice{.fail_at = step, .stays_failed = kind == 1};
}

/// Each fault is a DeviceError, until the job needs fewer steps. After a passing one, the context works
/// again.
void expect_error_at_each_fault(Device device, const auto& job) {
  for (int kind = 0; kind < 3; ++kind) {
    Index step = 0;
    for (bool failed = true; failed; ++step) {
      SCOPED_TRACE(testing::Message() << "fault " << kind << " at step " << step);
      const Context context({.device = device, .test_devices = {faulty(kind, step)}});
      try {
        job(context);
        failed = false;
      } catch (const DeviceError&) {
        job(kind == 0 ? context : context.on(Device::cpu));
      }
    }
    EXPECT_GT(step, 2);
  }
}

/// No fault reaches the caller, and the report, which the job returns, tells of each one that was met.
/// `automatic` goes by timings, so a run may keep off the device: the search ends after several such.
void expect_recovery_from_each_fault(ContextOptions options, const auto& job, Index most_steps = 10'000) {
  for (int kind = 0; kind < 3; ++kind) {
    int met = 0;
    int missed = 0;
    for (Index step = 0; step < most_steps && missed < 4; ++step) {
      SCOPED_TRACE(testing::Message() << "fault " << kind << " at step " << step);
      options.test_devices = {faulty(kind, step)};
      const Report report = job(Context(options));
      missed = report.notes.empty() ? missed + 1 : 0;
      if (report.notes.empty()) continue;
      ++met;
      EXPECT_THAT(report.notes, testing::ElementsAre(testing::StartsWith("finished on the CPU, because ")));
    }
    EXPECT_GT(met, 0) << "fault " << kind;
  }
}

}  // namespace yoke::test
