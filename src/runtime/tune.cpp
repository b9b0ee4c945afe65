#include "yoke/runtime/tune.hpp"

#include <algorithm>
#include <random>

#include "runtime/runtime.hpp"
#include "runtime/trial.hpp"
#include "yoke/runtime/buffer.hpp"

namespace yoke {
namespace {

constexpr Index most_copied_bytes = Index{256} << 20;
constexpr double stop_over_start = 0.5;  // a program that has started CUDA also takes longer to end

double bytes_per_second(const Context& context, View<const char> from, View<char> to) {
  return static_cast<double>(from.size) /
         detail::median_seconds(context, [&](const Context& each) { copy(each, from, to); });
}

}  // namespace

GpuCosts tune_gpu_costs(const Context& context) {
  detail::Runtime& runtime = context.runtime();
  const Index bytes = std::min(most_copied_bytes, runtime.owner(Location::gpu()).available_memory() / 2);
  const Context quiet = context.with_progress({});
  std::vector<char> pageable(static_cast<std::size_t>(bytes));
  std::ranges::generate(pageable,
                        [random = std::minstd_rand()]() mutable { return static_cast<char>(random()); });
  const Buffer<char> page_locked(quiet, bytes, Location::host());
  const Buffer<char> there(quiet, bytes, Location::gpu());
  copy(quiet, pageable, page_locked.view());

  // If CUDA was running before the context asked for it, the start that was timed is no real one.
  constexpr double least_real_start = 0.02;
  const double start = runtime.measured_start_seconds();
  const GpuCosts costs{start > least_real_start ? start * (1 + stop_over_start) : GpuCosts().start_seconds,
                       bytes_per_second(quiet, page_locked.view(), there.view()),
                       bytes_per_second(quiet, pageable, there.view())};
  runtime.profile().set_costs(costs);
  return costs;
}

std::map<Device, double> tune(const Context& context, const TunedJob& job) {
  std::vector<Device> devices{context.device()};
  if (context.device() == Device::automatic) {
    devices = context.gpu_problem() ? std::vector{Device::cpu}
                                    : std::vector{Device::cpu, Device::gpu, Device::hybrid};
  }
  const double part = 1.0 / static_cast<double>(devices.size());
  std::map<Device, double> seconds;
  for (const Device device : devices) {
    const double done = part * static_cast<double>(seconds.size());
    seconds[device] = detail::median_seconds(context.on(device).for_part(done, done + part), job);
  }
  return seconds;
}

std::string save_profile(const Context& context) {
  context.runtime().accelerators();  // the profile names them
  return context.runtime().profile().save();
}

}  // namespace yoke
