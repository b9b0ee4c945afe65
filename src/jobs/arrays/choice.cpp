#include "jobs/arrays/choice.hpp"

#include <algorithm>

#include "runtime/decision.hpp"
#include "runtime/ranks/collectives.hpp"
#include "yoke/core/math.hpp"

namespace yoke::detail {
namespace {

constexpr double wake_seconds = 5e-5;  // of the CPU's threads
constexpr double gpu_call_seconds = 2e-4;
constexpr double memory_bytes_per_second = 80e9;  // of the host, read plus written
constexpr double staging_part = 0.7;              // of the link's time, for which staging takes the CPU
constexpr double brief_seconds = 0.1;

// It does not start CUDA to find out.
bool is_staged(Runtime& runtime, std::initializer_list<RawArray> arrays) {
  if (!runtime.accelerators_ready() || runtime.accelerators().list.empty()) return true;
  return std::ranges::any_of(arrays, [&](const RawArray& array) {
    return array.bytes() > 0 && !runtime.owner(Location::gpu()).is_page_locked(array.data);
  });
}

double modelled_seconds(Runtime& runtime, const Costs& costs, bool staged, Device device) {
  const auto in = static_cast<double>(costs.bytes_in), out = static_cast<double>(costs.bytes_out);
  const double memory = (in + out) / memory_bytes_per_second;
  const double cpu = std::max(costs.thread_seconds / runtime.cpu().threads(), memory) +
                     std::min(wake_seconds, costs.thread_seconds) + 1e-6;
  if (device == Device::cpu) return cpu;
  const GpuCosts link = runtime.profile().costs();
  const double rate = staged ? link.pageable_bytes_per_second : link.page_locked_bytes_per_second;
  const double kernels = costs.processor_seconds / runtime.presumed_processors();
  const double transfers = (staged ? in + out : std::max(in, out)) / rate;
  const double streamed = std::max(kernels, transfers);
  if (device == Device::gpu)
    return gpu_call_seconds + (costs.streams ? streamed : kernels + (in + out) / rate);
  const double shared = (1 - costs.unshared_part) * cpu;
  const double gpu_part = shared / (shared + streamed);
  const double both = together(shared, streamed) + (staged ? staging_part * gpu_part * transfers : 0);
  return 2 * gpu_call_seconds + costs.unshared_part * cpu + std::max(both, memory);
}

}  // namespace

void do_without_gpu(const Context& context, const std::string& job, Costs& costs) {
  if (context.runtime().uses_test_devices()) return;
  costs.why_no_gpu = "the call was not compiled by nvcc, so it has no GPU kernels";
  if (context.device() == Device::gpu || context.device() == Device::hybrid)
    throw DeviceError(job + ": " + costs.why_no_gpu);
}

Location home_of(std::initializer_list<RawArray> arrays) {
  const auto* found =
      std::ranges::find_if(arrays, [](const RawArray& each) { return !each.location.is_host(); });
  return found == arrays.end() ? Location::host() : found->location;
}

Report run_on_best_device(const Context& context, const Costs& costs, std::initializer_list<RawArray> arrays,
                          const std::function<Report(const Context&)>& job) {
  Runtime& runtime = context.runtime();
  const Stopwatch stopwatch;
  const bool is_free = context.device() == Device::automatic;
  const bool is_on_host = home_of(arrays).is_host();
  if (!is_free && context.device() != Device::cpu) runtime.all_accelerators();
  const bool staged = is_on_host && is_staged(runtime, arrays);
  const Forecast forecast{(staged ? "staged: " : "") + costs.job, SizeClass::of(costs.size),
                          [&](Device device) { return modelled_seconds(runtime, costs, staged, device); }};
  const Decision decision = !is_free                      ? Decision{context.device(), "it was asked for"}
                            : costs.why_no_gpu != nullptr ? Decision{Device::cpu, costs.why_no_gpu}
                            : is_on_host                  ? decide(runtime, forecast)
                                                          : Decision{Device::gpu, "the data is on the GPU"};
  const Retry retry(context.ranks());
  Report report;
  try {
    const Stopwatch own;
    report = job(context.on(decision.device));
    report.device = decision.device;
    const double one_off = costs.one_off_seconds != nullptr ? *costs.one_off_seconds : 0;
    if (is_on_host) learn(runtime, forecast, decision.device, own.seconds() - one_off);
  } catch (const DeviceError& error) {
    if (!is_free || !is_on_host || decision.device == Device::cpu || !retry.is_safe()) throw;
    report = job(context.on(Device::cpu));
    report.device = Device::cpu;
    report.notes.push_back(fallback_note(error));
  }
  if (const auto problem = is_free ? runtime.profile().problem() : std::nullopt)
    report += {.device = report.device, .reason = "", .devices = {}, .notes = {*problem}};
  report.reason = decision.reason;
  report.seconds = stopwatch.seconds();
  return report;
}

bool is_brief(const Context& context, const Costs& costs) {
  return context.device() == Device::gpu &&
         costs.processor_seconds < brief_seconds * context.runtime().presumed_processors();
}

Index grain_for(const Context& context, Index items, Index wanted) {
  return std::max<Index>(context.device() == Device::hybrid ? std::min(wanted, items / 2) : wanted, 1);
}

Report as_preparation(Report report) {
  for (DeviceReport& part : report.devices) part.work = 0;
  return report;
}

}  // namespace yoke::detail
