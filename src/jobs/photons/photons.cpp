// Photons are shared out by number. Each thread and each GPU has sums of its own, which are added at the end.
#include "yoke/jobs/photons.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>

#include "jobs/arrays/choice.hpp"
#include "jobs/arrays/per_thread.hpp"
#include "jobs/photons/cpu.hpp"
#include "jobs/photons/model.hpp"
#include "runtime/runtime.hpp"
#include "runtime/share/manner.hpp"

namespace yoke {
namespace detail::photons {
namespace {

// A launch lasts until its longest-lived photon ends, however few it has. A GPU gets at least an item for
// each of its lanes, so with this many in an item, that wait is a small part of the launch.
constexpr Index photons_in_an_item = 64;
constexpr Index slots_in_a_task = Index{1} << 16;

// For a step: on a thread, on a full multiprocessor, and of one photon on a GPU.
constexpr double thread_seconds = 8e-9, processor_seconds = 2.4e-9, lone_seconds = 5e-7;
constexpr double model_error = 4;

Costs costs_of(const Context& context, const Tissue& tissue, const PhotonOptions& options,
               const Scene& scene) {
  const Lives lives = expected_lives(tissue, options.max_steps);
  const double steps = (lives.mean + 2) * static_cast<double>(options.photons);
  const double last_photon = lone_seconds * lives.longest;
  Costs costs{fmt::format("photons of 2^{} steps", std::ilogb(lives.mean)),
              options.photons,
              thread_seconds * steps,
              processor_seconds * steps + last_photon * context.runtime().presumed_processors(),
              0,
              scene.slots() * Index{sizeof(Sum)}};
  // A hybrid run would wait for that photon too, which the choice of device does not know.
  if (model_error * costs.thread_seconds / context.threads() < last_photon)
    costs.why_no_gpu = "the CPU finishes before a GPU could follow the longest-lived photon";
  return costs;
}

std::function<void()> stop_check(const Context& context) {
  return [&stops = context.settings().stops] {
    if (std::ranges::any_of(stops, &std::stop_token::stop_requested)) throw Cancelled();
  };
}

void finish(const Context& context, PerThread<Lanes>& threads, Index slots) {
  std::vector<Lanes*> all;
  threads.for_each([&](Lanes& lanes) { all.push_back(&lanes); });
  const Parallel parallel = context.parallel();
  parallel.for_each(std::ssize(all),
                    [&](Index k) { all[static_cast<std::size_t>(k)]->drain(stop_check(context)); });
  parallel.for_ranges(all.empty() ? 0 : slots, slots_in_a_task, [&](Index first, Index end) {
    for (const Lanes* lanes : all) lanes->tally().hand_over({first, end});
  });
}

Report follow_all(const Context& context, const Model& model, Index photons, bool is_one_launch,
                  std::vector<Sum>& sums) {
  const Scene& scene = model.scene;
  sums.assign(static_cast<std::size_t>(scene.slots()), {});
  const Index each = grain_for(context, photons, photons_in_an_item), items = divide_up(photons, each);
  std::atomic<int> last_gpu = -1;  // which had the last item, a short one
  const auto numbers_of = [&](Chunk chunk) {
    if (chunk.end == items) last_gpu = chunk.location.gpu_index();
    return Interval{chunk.first * each, std::min(chunk.end * each, photons)};
  };

  PerThread<Lanes> threads;
  const auto on_cpu = [&](Chunk chunk, Slice<const Medium> /*media*/, Slice<Sum> /*state*/) {
    threads.own(scene, model.media.data(), sums.data(), context.isa())
        .launch(numbers_of(chunk), stop_check(context));
  };
  const auto on_gpu = [&](Chunk chunk, Slice<const Medium> media, Slice<Sum> own) {
    launch_photons(scene, media.data, numbers_of(chunk), own.data,
                   context.runtime().owner(chunk.location).info().processors, chunk.stream);
  };
  const auto on_test_device = [&](Chunk chunk, Slice<const Medium> media, Slice<Sum> own) {
    follow_each(scene, media.data, numbers_of(chunk), own.data);
  };
  const auto take = [&](const Sum* own) {
    for (Sum& sum : sums) sum.add(*own++);
  };
  Report report =
      share(context, {.name = "photons", .items = items, .grain = is_one_launch ? items : 1},
            {.is_foreseeable = true}, uses(reads_all(model.media), state<Sum>(scene.slots(), take)),
            {on_cpu, on_gpu, on_test_device});
  finish(context, threads, scene.slots());

  for (DeviceReport& part : report.devices) {
    const bool had_last = last_gpu == (part.kind == DeviceKind::cpu ? -1 : part.index);
    part.work = part.work * each - (had_last ? items * each - photons : 0);
  }
  return report;
}

}  // namespace
}  // namespace detail::photons

PhotonResult transport_photons(const Context& context, const Tissue& tissue, const PhotonOptions& options) {
  using namespace detail::photons;
  const Model model = model_of(tissue, options);
  std::vector<Sum> sums;
  const detail::Costs costs = costs_of(context, tissue, options, model.scene);
  Report report = detail::run_on_best_device(context, costs, {}, [&](const Context& on) {
    return follow_all(on, model, options.photons, detail::is_brief(on, costs), sums);
  });
  return {tallies_of(tissue, options, model, sums), std::move(report)};
}

}  // namespace yoke
