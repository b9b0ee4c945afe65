#include <utility>

#include "runtime/runtime.hpp"

namespace yoke {

std::string_view to_string(Schedule schedule) { return schedule == Schedule::fronts ? "fronts" : "strips"; }

Context::Context(const ContextOptions& options)
    : runtime_(std::make_shared<detail::Runtime>(options)),
      settings_(std::make_shared<detail::Settings>()),
      device_(options.device) {}

Context Context::on(Device device) const {
  Context other = *this;
  other.device_ = device;
  return other;
}

Context Context::with(const std::function<void(detail::Settings&)>& change) const {
  auto settings = std::make_shared<detail::Settings>(*settings_);
  change(*settings);
  Context other = *this;
  other.settings_ = std::move(settings);
  return other;
}

Context Context::with_schedule(Schedule schedule, const FrontsOptions& options) const {
  if (options.t_switch.value_or(0) < 0 || options.t_share.value_or(0) < 0) {
    throw Error("with_schedule: t_switch and t_share cannot be negative");
  }
  return with([&](detail::Settings& settings) {
    settings.schedule = schedule;
    settings.fronts = options;
  });
}

Context Context::with_stop(std::stop_token stop) const {
  return with([&](detail::Settings& settings) { settings.stop = std::move(stop); });
}

Context Context::with_progress(std::function<void(double)> progress) const {
  return with([&](detail::Settings& settings) { settings.progress = std::move(progress); });
}

Context Context::for_part(double from, double to) const {
  if (!settings_->progress) return *this;
  return with_progress([from, to, whole = settings_](double fraction) {
    whole->progress(fraction == 1 ? to : from + fraction * (to - from));
  });
}

Context Context::with_trace(Trace trace) const {
  return with([&](detail::Settings& settings) { settings.trace = std::move(trace); });
}

Context Context::unobserved() const {
  return with([](detail::Settings& settings) {
    settings.progress = nullptr;
    settings.trace.reset();
  });
}

int Context::threads() const { return runtime_->cpu().threads(); }

Isa Context::isa() const { return runtime_->cpu().isa(); }

std::vector<DeviceInfo> Context::devices() const {
  std::vector<DeviceInfo> devices{runtime_->cpu().info()};
  for (const auto& accelerator : runtime_->accelerators().list) devices.push_back(accelerator->info());
  return devices;
}

std::optional<std::string> Context::gpu_problem() const {
  const auto& [list, problem] = runtime_->accelerators();
  return list.empty() ? std::optional(problem) : std::nullopt;
}

}  // namespace yoke
