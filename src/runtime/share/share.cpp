// One call of share: which devices take part, their threads, and what happens when one fails.
#include "yoke/runtime/share.hpp"

#include <algorithm>
#include <list>
#include <ranges>
#include <thread>

#include "runtime/bodies.hpp"
#include "runtime/first_error.hpp"
#include "runtime/ranks/collectives.hpp"
#include "runtime/share/at_once.hpp"
#include "runtime/share/cpu_crew.hpp"
#include "runtime/share/enlister.hpp"
#include "runtime/wording.hpp"
#include "runtime/work_checks.hpp"

namespace yoke::detail {
namespace {

// Who starts on the work.
struct Cast {
  Device device;
  std::string reason;
  std::vector<Location> accelerators{};
  bool may_enlist = false;
};

Cast cast_for(const Context& context, const std::string& where, const RawBodies& bodies, Location home) {
  Runtime& runtime = context.runtime();
  const bool has_gpu_body = static_cast<bool>(accelerator_body(runtime, bodies));
  Cast cast{context.device(), "it was asked for"};
  if (cast.device == Device::automatic) {
    cast = !bodies.cpu      ? Cast{Device::gpu, "there is no CPU body"}
           : !has_gpu_body  ? Cast{Device::cpu, why_no_accelerator_body(runtime)}
           : home.is_host() ? Cast{Device::cpu, "", {}, true}
                            : Cast{Device::gpu, "the data is on the GPU"};
  }
  if (cast.device != Device::gpu && !bodies.cpu) throw DeviceError(where + ": there is no CPU body");
  if (cast.device == Device::cpu) return cast;
  cast.accelerators = runtime.all_accelerators();
  if (!has_gpu_body) throw DeviceError(where + ": " + why_no_accelerator_body(runtime));
  if (cast.device == Device::gpu && !home.is_host()) cast.accelerators = {home};
  return cast;
}

class Team {
 public:
  Team(const Sharing& sharing, Report& report)
      : sharing_(sharing),
        report_(report),
        enlister_(sharing),
        crew_{sharing.runtime.cpu(),
              sharing.dealer,
              sharing.monitor,
              sharing.work.name.c_str(),
              [this](Interval chunk) { run_on_cpu(chunk); },
              [this](Interval chunk) { after_cpu(chunk); }} {}

  void run(const Cast& cast) {
    const bool has_cpu = cast.device != Device::gpu;
    may_enlist_ = cast.may_enlist;
    guard([&] {
      if (has_cpu) crew_.reserve();
      for (const Location location : cast.accelerators) {
        feeders_.emplace_back(sharing_, location);
        if (has_cpu || cast.accelerators.size() > 1) feeders_.back().reserve();
      }
      // A feeder's own thread could lose its core to the waking crew before it has sent a first chunk.
      for (Feeder& feeder : feeders_) {
        if (has_cpu && sharing_.manner.only_gpu) feeder.tend();
      }
      start_feeders(has_cpu ? 0 : 1);
      if (has_cpu) crew_.run();
    });
    for (Feeder& feeder : feeders_) guard([&] { feeder.run(false); });
    threads_.clear();
    error_.rethrow();

    // What a device gave back when it failed with no CPU at work.
    may_enlist_ = false;
    if (sharing_.dealer.grains_left() > 0) {
      sharing_.arrays.fetch(sharing_.runtime, sharing_.monitor, Location::host(), report_);
      crew_.run();
    }
    account(cast);
  }

 private:
  void guard(const auto& work) {
    error_.guard(work);
    if (error_) sharing_.dealer.close();
  }

  // Gives a thread to each but the first few, and lets the CPU's threads see them.
  void start_feeders(std::size_t left_out) {
    for (Feeder& feeder : feeders_ | std::views::drop(left_out)) {
      threads_.emplace_back([this, &feeder] { guard([&] { feeder.run(true); }); });
    }
    has_feeders_ = !feeders_.empty();
  }

  void tend() {
    if (!has_feeders_) return;
    for (Feeder& feeder : feeders_) feeder.tend();
  }

  void run_on_cpu(Interval chunk) const {
    SharedArrays& arrays = sharing_.arrays;
    Results results = arrays.room_for_results(chunk);
    std::vector<RawSlice> slices(arrays.uses().size());
    for (std::size_t k = 0; k < slices.size(); ++k) {
      slices[k] = arrays.slice(k, chunk);
      if (arrays.uses()[k].access == Access::merge) slices[k].data = results[k].get();
    }
    sharing_.bodies.cpu({chunk, nullptr}, slices.data());
    arrays.deliver(chunk, std::move(results), sharing_.monitor);
  }

  void after_cpu(Interval chunk) {
    sharing_.monitor.advance(chunk.size());
    if (may_enlist_ && enlister_.wants_gpus()) {
      for (const Location location : sharing_.runtime.all_accelerators())
        feeders_.emplace_back(sharing_, location);
      start_feeders(0);
    }
    tend();
  }

  void account(const Cast& cast) {
    DeviceReport cpu = sharing_.runtime.cpu().empty_report();
    cpu.work = crew_.tally.items;
    cpu.busy_seconds = crew_.tally.thread_seconds / sharing_.runtime.cpu().threads();
    if (cpu.work > 0) add_part(report_, cpu);
    for (const Feeder& feeder : feeders_) {
      if (feeder.report().work > 0) add_part(report_, feeder.report());
      if (feeder.failure()) report_.notes.push_back(note_on(feeder));
    }
    report_.device = cast.device;
    if (sharing_.may_fall_back && cpu.work > 0)
      report_.device = cpu.work < sharing_.work.items ? Device::hybrid : Device::cpu;
    report_.reason = cast.may_enlist ? enlister_.conclude() : cast.reason;
  }

  std::string note_on(const Feeder& failed) const {
    if (feeders_.size() == 1) return fallback_note(*failed.failure());
    return "finished without " + label(failed.report().kind, failed.report().index) + ", because " +
           failed.failure()->what();
  }

  const Sharing& sharing_;
  Report& report_;
  std::atomic<bool> has_feeders_ = false;
  bool may_enlist_ = false;
  Enlister enlister_;
  CpuCrew crew_;
  FirstError error_;
  std::list<Feeder> feeders_;
  std::vector<std::jthread> threads_;
};

}  // namespace

Report share(const Context& context, const Work& work, const std::vector<RawUse>& uses,
             const RawBodies& bodies) {
  return share(context, work, Manner(), uses, bodies);
}

Report share(const Context& context, const Work& work, Manner manner, const std::vector<RawUse>& uses,
             const RawBodies& bodies) {
  const std::string where = "share '" + work.name + "'";
  check_work(where, work, bodies);
  const Apart apart(context);
  SharedArrays arrays(where, work, uses);
  Runtime& runtime = context.runtime();
  Monitor monitor(context, work.name.c_str(), "items", work.items);
  Cast cast = cast_for(context, where, bodies, arrays.home());
  if (manner.is_in_order) cast.accelerators = {cast.accelerators.front()};
  if (manner.only_gpu && cast.device != Device::cpu) cast.accelerators = {*manner.only_gpu};

  Report report;
  arrays.fetch(runtime, monitor, cast.device == Device::gpu ? arrays.home() : Location::host(), report);
  Dealer dealer(work);
  if (manner.is_foreseeable) dealer.expect_no_surprise();
  // A chunk that updates an array in a GPU's own memory cannot be done again.
  const auto is_final = [](const RawUse& use) {
    return use.access == Access::update && !use.location.is_host();
  };
  const bool may_fall_back =
      context.device() == Device::automatic && bodies.cpu && std::ranges::none_of(uses, is_final);
  const Sharing sharing{runtime, monitor, work, manner, bodies, arrays, dealer, may_fall_back};
  if (cast.device == Device::gpu && can_run_at_once(sharing)) {
    add_part(report, run_at_once(sharing));
    report.device = cast.device;
    report.reason = cast.reason;
  } else {
    Team(sharing, report).run(cast);
  }
  arrays.store(runtime, monitor, report);
  monitor.conclude(report);
  return report;
}

}  // namespace yoke::detail
