// Measuring this machine, so that `automatic` chooses well from a program's first call. docs/auto.md is the
// guide.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "yoke/runtime/context.hpp"

namespace yoke {

/// The terms of the cost model that belong to no job. These values are for a machine that is not measured.
struct GpuCosts {
  double start_seconds = 0.4;  ///< Starting CUDA, and stopping it at the program's end.
  double page_locked_bytes_per_second = 45e9;
  double pageable_bytes_per_second = 30e9;
};

/// Measures them, and makes the context forget its other timings, which rest on them.
/// Throws DeviceError if there is no GPU.
GpuCosts tune_gpu_costs(const Context& context);

/// Makes some calls with the context that it is given.
using TunedJob = std::function<void(const Context&)>;

/// Runs a job a few times on the CPU, the GPU and both, so that the context knows its times at this size, and
/// returns the median seconds on each. A context that forces a device times that one alone.
std::map<Device, double> tune(const Context& context, const TunedJob& job);

/// Stores all that the context has measured, for later contexts on this hardware, and returns the file's
/// path. Throws FileError if it cannot be written.
std::string save_profile(const Context& context);

}  // namespace yoke
