// `automatic` for a job whose times can be modelled: the CPU, the GPU, or both.
//
// Each time is the job's model, times the pace of earlier calls of about this size. The model has a term for
// starting CUDA, one for transfers and one for the devices' rates, so it needs no calibration to be sensible.
#pragma once

#include <functional>
#include <string>

#include "runtime/runtime.hpp"

namespace yoke::detail {

struct Forecast {
  std::string job;  ///< Equal for calls that should have the same pace.
  SizeClass size;
  /// The model's time for a whole call. It must not start CUDA.
  std::function<double(Device)> seconds;
  double cpu_pace = 1;  ///< Until whole calls have been timed.
};

struct Decision {
  Device device;
  std::string reason;
};

/// Starts CUDA only if the job should finish sooner for it.
Decision decide(Runtime& runtime, const Forecast& forecast);

/// Records the time of a call, whoever chose its device.
void learn(Runtime& runtime, const Forecast& forecast, Device device, double seconds);

/// The time of two devices that work side by side and lose nothing.
inline double together(double a_seconds, double b_seconds) { return 1 / (1 / a_seconds + 1 / b_seconds); }

}  // namespace yoke::detail
