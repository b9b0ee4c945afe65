// One call as its caller sees it: cancellation, progress, the trace, and the end of the report.
#pragma once

#include <algorithm>
#include <atomic>
#include <mutex>

#include "runtime/nvtx.hpp"
#include "runtime/timeline.hpp"
#include "yoke/runtime/context.hpp"

namespace yoke::detail {

/// Any thread may use one.
class Monitor {
 public:
  /// The call has `total` of `unit`, a literal, to do. Throws Cancelled if a stop has been requested.
  Monitor(const Context& context, const char* name, const char* unit, Index total);
  /// A call that has not concluded shows in the trace as such.
  ~Monitor();

  const char* name() const { return name_; }
  Timeline* timeline() const { return settings_.trace ? &settings_.trace->timeline() : nullptr; }
  double seconds() const { return stopwatch_.seconds(); }

  /// Throws Cancelled if a stop has been requested.
  void check() const {
    for (const std::stop_token& stop : settings_.stops) {
      if (stop.stop_requested()) throw Cancelled();
    }
  }

  /// Counts work as done, tells the caller now and then, and checks.
  void advance(Index work) { advance_by(static_cast<double>(work)); }
  void advance_by(double work);
  /// Before any is done: other ranks have the rest.
  void expect_only(Index work) { total_ = std::max<Index>(work, 1); }
  /// Forgets the work done. The progress that the caller sees stands still until it has been made up.
  void start_over() { done_ = 0; }

  /// Runs some work on this thread, under a name in the trace, and returns its time.
  template <class Run>
  double time(const char* name, const char* unit, Index amount, const Run& run) const {
    const NvtxRange range(name);
    const Clock::time_point start = Clock::now();
    run();
    const Clock::time_point end = Clock::now();
    if (Timeline* events = timeline()) events->add_here({name, start, end, unit, amount});
    return seconds_between(start, end);
  }

  /// Fills in the report's time and the context's notes, and tells the caller that all is done.
  void conclude(Report& report);

 private:
  void trace(const std::string& remark) const;

  const Context& context_;
  const Settings& settings_;
  const char* name_;
  const char* unit_;
  Index total_;
  const Stopwatch stopwatch_;
  const NvtxRange range_;
  std::atomic<double> done_ = 0;
  std::mutex telling_;  // guards the next two
  double told_seconds_ = 0;
  double told_fraction_ = 0;
  bool concluded_ = false;
};

/// The report's note when `automatic` has had to do without a GPU.
inline std::string fallback_note(const DeviceError& error) {
  return std::string("finished on the CPU, because ") + error.what();
}

}  // namespace yoke::detail
