#include "runtime/share/enlister.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "runtime/wording.hpp"

namespace yoke::detail {
namespace {

constexpr double look_seconds = 2e-4;  // first chunks are too small to give a rate
constexpr double join_seconds = 1e-3;  // for a running GPU to find its rate and be of use
// Before starting CUDA, the CPU's rate is watched for this part of the start's time.
constexpr double watched_part = 0.1;

}  // namespace

bool Enlister::wants_gpus() {
  if (settled_) return false;
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock || settled_ || stopwatch_.seconds() < std::max(next_look_, look_seconds)) return false;
  next_look_ = stopwatch_.seconds() + look_seconds;
  return decide();
}

bool Enlister::decide() {
  Runtime& runtime = sharing_.runtime;
  const double elapsed = stopwatch_.seconds();
  const double left = seconds_left(elapsed);
  const double whole = static_cast<double>(sharing_.arrays.whole_bytes_away_from(Location::gpu())) /
                       runtime.profile().costs().pageable_bytes_per_second;
  if (left < join_seconds + 2 * whole) return false;
  // Two timings, since a first one may include loading the kernel.
  if (const auto latency = runtime.body_paces().find(latency_key(sharing_.work), {}, 2);
      latency && left < 2 * latency->pace) {
    reason_ = fmt::format("a GPU has taken {} for its first few items", duration(latency->pace));
    return false;
  }
  could_gain_ = !is_bound_by_memory(elapsed + left);
  if (!could_gain_) {
    reason_ = "the CPU finishes before the data could reach a GPU";
    return false;
  }
  if (!runtime.accelerators_ready()) {
    const double start = runtime.start_seconds();
    // A costly stretch of a short job must not start it. So the pace of all the work so far has to agree,
    // unless the job has already outlasted a start.
    const double part_left = sharing_.dealer.part_left();
    const double agreed = elapsed > start ? left : std::min(left, elapsed * part_left / (1 - part_left));
    starting_ |= elapsed > watched_part * start && agreed > start + 2 * whole;
    if (starting_) runtime.start_in_background();
    reason_ = starting_
                  ? "the CPU finished while CUDA was starting"
                  : fmt::format("a GPU would not make up for the {} that it takes to start", duration(start));
    return false;
  }
  settled_ = true;
  const auto& [gpus, why_none] = runtime.accelerators();
  reason_ = gpus.empty() ? "no usable GPU: " + why_none
                         : fmt::format("after {}, the CPU alone had about {} to go", duration(elapsed),
                                       duration(left));
  return !gpus.empty();
}

// Where cheap and costly items alternate, most threads are deep in a chunk that they took at a cheap item's
// rate, and the dealer expects too little. So once there is a past to go by, the clock counts instead: the
// pace of about the last half of the time.
double Enlister::seconds_left(double elapsed) {
  const double part_left = sharing_.dealer.part_left();
  if (elapsed > 1.5 * newer_.seconds) older_ = std::exchange(newer_, {elapsed, part_left});
  if (older_.seconds < join_seconds || older_.part_left <= part_left) return sharing_.dealer.seconds_left();
  return part_left * (elapsed - older_.seconds) / (older_.part_left - part_left);
}

// The CPU has to copy pageable data for a GPU. If it computes as fast as it copies, that gains nothing.
bool Enlister::is_bound_by_memory(double total_seconds) const {
  Runtime& runtime = sharing_.runtime;
  Accelerator* gpu = runtime.accelerators_ready() && !runtime.accelerators().list.empty()
                         ? &runtime.owner(Location::gpu())
                         : nullptr;
  double staged = 0;
  const std::vector<RawUse>& uses = sharing_.arrays.uses();
  for (std::size_t k = 0; k < uses.size(); ++k) {
    if (!uses[k].layout) continue;
    if (gpu != nullptr && uses[k].access != Access::merge && uses[k].access != Access::update &&
        gpu->is_page_locked(uses[k].data)) {
      continue;
    }
    staged += static_cast<double>(sharing_.arrays.slice(k, {0, sharing_.work.items}).size()) *
              static_cast<double>(uses[k].element_bytes) * (uses[k].access == Access::update ? 3 : 1);
  }
  return total_seconds < staged / runtime.profile().costs().pageable_bytes_per_second;
}

std::string Enlister::conclude() {
  if (could_gain_) sharing_.runtime.forgo_gpu(stopwatch_.seconds() / 2);
  return reason_;
}

}  // namespace yoke::detail
