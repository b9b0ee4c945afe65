// The Context: the processors that a program may use. yoke has no global state.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "yoke/core/error.hpp"
#include "yoke/core/parallel.hpp"
#include "yoke/runtime/ranks.hpp"
#include "yoke/runtime/report.hpp"
#include "yoke/runtime/schedule.hpp"
#include "yoke/runtime/trace.hpp"

namespace yoke {

/// The instruction sets that CPU kernels are compiled for. The baseline is portable C++.
enum class Isa { baseline, avx2, avx512 };

/// "baseline", "avx2" or "avx512".
std::string_view to_string(Isa isa);

/// Whether this processor can run an instruction set.
bool is_supported(Isa isa);

/// A stand-in for a GPU: CPU threads behind their own memory and queues.
/// With it, a machine that has no GPU can test every path that moves data or shares work.
struct TestDevice {
  Index memory_bytes = Index{1} << 30;
  std::chrono::microseconds delay{0};  ///< Added to each copy and launch.
  std::optional<Index> fail_at{};      ///< The copy or launch, counted from 0, that fails.
  bool stays_failed = false;           ///< Whether all after that one fail too.
  std::optional<Index> full_at{};      ///< The allocation, counted from 0, from which on there is no memory.
  std::chrono::milliseconds start_up{0};  ///< Spent when it is first needed, as CUDA does.
};

struct ContextOptions {
  Device device = Device::automatic;
  int threads = 0;       ///< At most this many; 0 means every core that the process may use.
  int gpu_sms = 0;       ///< Multiprocessors to use on each GPU, rounded up to what it allows; 0 means all.
  Index gpu_memory = 0;  ///< Bytes to take at most on each GPU; 0 means what is free.
  std::optional<Isa> isa{};  ///< By default the environment variable YOKE_ISA, or else the best supported.
  std::vector<TestDevice> test_devices{};  ///< If there are any, they take the place of the GPUs.
  /// The file of `save_profile`: by default one for this hardware in the user's cache folder. Empty for none.
  std::optional<std::string> profile{};
};

struct DeviceInfo {
  DeviceKind kind = DeviceKind::cpu;
  std::string name;
  int processors = 0;  ///< Threads or multiprocessors in use.
  Index memory_bytes = 0;
  std::string architecture;  ///< An Isa's name, or such as "sm_90".
};

namespace detail {
class Runtime;

/// What the `with_` functions have set.
struct Settings {
  Schedule schedule = Schedule::strips;
  FrontsOptions fronts;
  std::vector<std::stop_token> stops;
  std::function<void(double)> progress;
  std::optional<Trace> trace;
  Ranks ranks;
};
}  // namespace detail

/// Owns the threads, the GPUs and what has been measured of them. Make one and keep it: CUDA starts when it
/// is first needed, and memory is reused between runs. Copies share the devices. Any thread may use one.
class Context {
 public:
  /// Throws Error for options that make no sense, such as an instruction set that this processor lacks.
  explicit Context(const ContextOptions& options = {});

  /// The same devices with another choice among them: `yoke::solve(context.on(Device::gpu), ...)`.
  Context on(Device device) const;

  /// The same, with another way to run tables.
  Context with_schedule(Schedule schedule, const FrontsOptions& options = {}) const;

  /// The same, with calls that throw Cancelled soon after a stop is requested, through this token or an
  /// earlier one.
  Context with_stop(std::stop_token stop) const;

  /// The same, with calls that tell `progress` what fraction they have done: up to 20 times a second, and 1
  /// at the end. It runs on any thread, one at a time for each call. An exception from it ends the call.
  Context with_progress(std::function<void(double fraction)> progress) const;

  /// For one step of a larger job: its progress from 0 to 1 is passed on as `from` to `to`.
  Context for_part(double from, double to) const;

  /// The same, with calls that add what each device does to `trace`.
  Context with_trace(Trace trace) const;

  /// The same, with no progress, no trace and no other ranks: for many small calls inside a body.
  Context unobserved() const;

  /// The same, with calls that are shared among these ranks where the job can be. Every rank then makes the
  /// same calls in the same order, one at a time. `with_ranks({})` works alone again.
  Context with_ranks(Ranks ranks) const;

  Device device() const { return device_; }
  const Ranks& ranks() const { return settings_->ranks; }
  Schedule schedule() const { return settings_->schedule; }
  int threads() const;
  Isa isa() const;

  /// The CPU's threads, for the readers of large files. Its loops throw Cancelled as this context's calls do.
  Parallel parallel() const;

  /// The CPU, then each usable GPU in the order of `Location::gpu`. This starts CUDA.
  std::vector<DeviceInfo> devices() const;

  /// Why no GPU can be used, or nothing if one can. This starts CUDA.
  std::optional<std::string> gpu_problem() const;

  /// For yoke's own jobs.
  detail::Runtime& runtime() const { return *runtime_; }
  const detail::Settings& settings() const { return *settings_; }

 private:
  Context with(const std::function<void(detail::Settings&)>& change) const;

  std::shared_ptr<detail::Runtime> runtime_;
  std::shared_ptr<const detail::Settings> settings_;
  Device device_;
};

}  // namespace yoke
