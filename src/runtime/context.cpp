#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "runtime/ranks/collectives.hpp"
#include "runtime/runtime.hpp"
#include "runtime/stopwatch.hpp"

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
  return with([&](detail::Settings& settings) { settings.stops.push_back(std::move(stop)); });
}

// A job of many short parts ends one of them far more often than anybody wants to hear.
Context Context::with_progress(std::function<void(double)> progress) const {
  constexpr std::chrono::milliseconds least_gap{45};
  const auto told = std::make_shared<std::atomic<detail::Clock::time_point>>();
  return with([&](detail::Settings& settings) {
    settings.progress = nullptr;
    if (!progress) return;
    settings.progress = [=, tell = std::move(progress)](double fraction) {
      if (fraction < 1 && detail::Clock::now() - told->load() < least_gap) return;
      *told = detail::Clock::now();
      tell(fraction);
    };
  });
}

Context Context::for_part(double from, double to) const {
  constexpr double rounding = 1e-9;
  const bool is_a_part = 0 <= from && from <= to && to <= 1 + rounding;
  if (!is_a_part) throw Error(fmt::format("for_part: {} to {} is not a part of 0 to 1", from, to));
  if (!settings_->progress) return *this;
  return with([&](detail::Settings& settings) {
    settings.progress = [from, to, whole = settings_](double fraction) {
      whole->progress(std::min(1.0, fraction == 1 ? to : from + fraction * (to - from)));
    };
  });
}

Context Context::with_trace(Trace trace) const {
  return with([&](detail::Settings& settings) { settings.trace = std::move(trace); });
}

Context Context::with_ranks(Ranks ranks) const {
  return with([&](detail::Settings& settings) { settings.ranks = std::move(ranks); });
}

Context Context::unobserved() const {
  return with([](detail::Settings& settings) {
    settings.progress = nullptr;
    settings.trace.reset();
    settings.ranks = {};
  });
}

int Context::threads() const { return runtime_->cpu().threads(); }

Isa Context::isa() const { return runtime_->cpu().isa(); }

Parallel Context::parallel() const {
  return {threads(), [context = *this](Index count, const Parallel::Body& body) {
            const detail::Apart apart(context);
            context.runtime_->cpu().for_each(count, [&](Index k) {
              if (std::ranges::any_of(context.settings_->stops, &std::stop_token::stop_requested))
                throw Cancelled();
              body(k);
            });
          }};
}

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
