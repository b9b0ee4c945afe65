#include "runtime/decision.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/wording.hpp"

namespace yoke::detail {
namespace {

constexpr double least_gpu_seconds = 1e-4;  // no call on a GPU is shorter
constexpr std::size_t trusted_timings = 2;  // a first one includes loading kernels and taking memory
constexpr double least_hybrid_gain = 0.07;
constexpr double trial_ratio = 1.5;           // the model is rarely further off
constexpr double least_trial_seconds = 2e-4;  // less is not worth finding out
constexpr double trial_budget = 0.02;         // of the time, for each device that seems slower
constexpr double free_trial_seconds = 0.03;
constexpr int fewest_calls_between = 4;

struct Option {
  Device device;
  double seconds;  // expected
  double hope;     // the least that it might turn out to be
  bool timed;      // at this size
  Index calls;     // by this process, if it is timed
};

Paces::Key key_of(const Forecast& forecast, Device device) {
  return {forecast.job, std::string(to_string(device))};
}

Option assess(Paces& paces, const Forecast& forecast, Device device, double prior_pace) {
  const auto found = paces.find(key_of(forecast, device), forecast.size, trusted_timings);
  const double seconds = forecast.seconds(device) * (found ? found->pace : prior_pace);
  const bool timed = found && found->distance == 0;
  return {device, seconds, timed ? seconds : seconds / trial_ratio, timed, timed ? found->fresh : 0};
}

// The CPU, the GPU, and both unless they are too unequal to gain by it.
std::vector<Option> assess_all(Runtime& runtime, const Forecast& forecast, const Option& cpu) {
  Paces& paces = runtime.paces();
  // Other jobs' paces may make the GPU look better than the model does, and never worse, lest it go untried.
  const Option gpu = assess(paces, forecast, Device::gpu, std::min(1.0, paces.typical("gpu").value_or(1)));
  const double ideal = together(cpu.seconds, gpu.seconds);
  const double modelled = together(forecast.seconds(Device::cpu), forecast.seconds(Device::gpu));
  Option both = assess(paces, forecast, Device::hybrid, ideal / modelled);
  if (!both.timed) {
    if (ideal > (1 - least_hybrid_gain) * std::min(cpu.seconds, gpu.seconds)) return {cpu, gpu};
    both.hope = std::max(ideal, both.hope / trial_ratio);  // its losses are the hardest to model
  }
  return {cpu, gpu, both};
}

const char* where(Device device) {
  return device == Device::cpu ? "the CPU" : device == Device::gpu ? "the GPU" : "both";
}

std::string compare(std::vector<Option> options) {
  std::ranges::sort(options, {}, &Option::seconds);
  std::string text = "expected";
  for (const Option& option : options) {
    text += fmt::format("{} {} on {}{}", &option == options.data() ? "" : ",", duration(option.seconds),
                        where(option.device), option.timed ? " (timed)" : "");
  }
  return text;
}

const Option& quickest(const std::vector<Option>& options) {
  return *std::ranges::min_element(options, {}, &Option::seconds);
}

// For a size that keeps coming back: a device that is not timed yet, and might be better. A trial that should
// lose much time has to be earned by the calls before it.
const Option* worth_a_trial(const std::vector<Option>& options, const Option& best) {
  if (best.calls < static_cast<Index>(trusted_timings)) return nullptr;
  const double affordable =
      free_trial_seconds + trial_budget * static_cast<double>(best.calls) * best.seconds;
  const Option* hopeful = nullptr;
  for (const Option& option : options) {
    const double to_beat = hopeful != nullptr ? hopeful->hope : best.seconds - least_trial_seconds;
    if (option.hope < to_beat && option.seconds - best.seconds <= affordable) hopeful = &option;
  }
  return hopeful;
}

}  // namespace

Decision decide(Runtime& runtime, const Forecast& forecast) {
  const Option cpu = assess(runtime.paces(), forecast, Device::cpu, forecast.cpu_pace);
  if (cpu.seconds < least_gpu_seconds) return {Device::cpu, "the CPU finishes before a GPU could start"};

  if (!runtime.accelerators_ready()) {
    const double saving = cpu.seconds - quickest(assess_all(runtime, forecast, cpu)).seconds;
    if (saving <= runtime.start_seconds()) {
      runtime.forgo_gpu(saving);
      return {
          Device::cpu,
          fmt::format("expected {} on the CPU, and a GPU would not make up for the {} that it takes to start",
                      duration(cpu.seconds), duration(runtime.start_seconds()))};
    }
  }
  if (const auto& [gpus, why_none] = runtime.accelerators(); gpus.empty()) {
    return {Device::cpu, "no usable GPU: " + why_none};
  }

  const std::vector<Option> options = assess_all(runtime, forecast, cpu);
  const Option& best = quickest(options);
  if (const Option* trial = worth_a_trial(options, best)) {
    return {trial->device, "a trial, since the times are close: " + compare(options)};
  }
  for (const Option& other : options) {
    if (&other == &best || !other.timed || best.seconds < least_trial_seconds) continue;
    const double claim =
        std::min(trial_budget * best.seconds / (other.seconds - best.seconds), 1.0 / fewest_calls_between);
    if (runtime.paces().pass_over(key_of(forecast, other.device), forecast.size, claim)) {
      return {other.device, "a trial, to check an old timing: " + compare(options)};
    }
  }
  return {best.device, compare(options)};
}

void learn(Runtime& runtime, const Forecast& forecast, Device device, double seconds) {
  runtime.paces().record(key_of(forecast, device), forecast.size, seconds / forecast.seconds(device));
}

}  // namespace yoke::detail
