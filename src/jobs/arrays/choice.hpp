// The choice of device for a job on arrays or images, and its second try on the CPU.
#pragma once

#include <functional>
#include <initializer_list>
#include <string>

#include "yoke/jobs/detail/numbers.hpp"
#include "yoke/runtime/context.hpp"

namespace yoke::detail {

/// A rough model of one call, which the timings of earlier calls correct.
struct Costs {
  std::string job;  ///< Equal for calls that should have the same pace.
  Index size;
  double thread_seconds;     ///< On one of the CPU's threads.
  double processor_seconds;  ///< On one of a GPU's multiprocessors.
  Index bytes_in, bytes_out;
  bool streams = true;               ///< Whether a GPU that works alone computes while its data travels.
  double unshared_part = 0;          ///< Of the CPU's time: what a hybrid run leaves to the CPU alone.
  const char* why_no_gpu = nullptr;  ///< If `automatic` must keep to the CPU.
  /// If the job tells there how much of its time the next such call would not spend.
  const double* one_off_seconds = nullptr;
};

/// For a call that nvcc did not compile. Throws DeviceError if the context forces a GPU.
void do_without_gpu(const Context& context, const std::string& job, Costs& costs);

/// The first GPU that holds one of the arrays, or else the host.
Location home_of(std::initializer_list<RawArray> arrays);

/// Calls `job` with a context that forces a device. If the choice was yoke's, the arrays are on the host and
/// a GPU fails, it calls it again for the CPU: so the first call must leave its inputs as they were.
Report run_on_best_device(const Context& context, const Costs& costs, std::initializer_list<RawArray> arrays,
                          const std::function<Report(const Context&)>& job);

/// See Manner::is_brief.
bool is_brief(const Context& context, const Costs& costs);

/// At most `wanted`, and so small that a hybrid run of two items has work for both devices.
Index grain_for(const Context& context, Index items, Index wanted);

/// Makes the report of a step that only prepares the work: its time counts, and its items do not.
Report as_preparation(Report report);

}  // namespace yoke::detail
