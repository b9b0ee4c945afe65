#include "jobs/pairs/passes.hpp"

#include <cmath>

#include "runtime/monitor.hpp"
#include "runtime/runtime.hpp"
#include "yoke/runtime/share.hpp"

namespace yoke::detail {
namespace {

constexpr Index fewest_shared_cells = Index{1} << 30;
constexpr double pair_cells = 2000;  // what a pair costs beside its cells
constexpr double most_block_steps = 1 << 23;
constexpr Index most_block_pairs = 1 << 16;

}  // namespace

Report as_one_call(const Context& context, const char* name,
                   const std::function<Report(const Context&)>& job) {
  Monitor monitor(context, name, "jobs", 1);
  const auto part = [&] {
    if (context.device() == Device::gpu || context.device() == Device::hybrid)
      context.runtime().all_accelerators();
    return job(context.for_part(0, 0.999));
  };
  Report report = is_shared(context) ? on_all_ranks(context, part) : part();
  if (context.device() != Device::automatic) {
    report.device = context.device();
    report.reason = report.reason.empty() ? "it was asked for" : report.reason;
  }
  monitor.conclude(report);
  return report;
}

void finish_pairs(const Context& context, const Members& members, const std::vector<Unfinished>& list,
                  const std::function<Report(const Context&, std::size_t, bool)>& finish, Report& report) {
  const auto cells_of = [&](std::size_t k) {
    return members.a().size(list[k].pair.a) * members.b().size(list[k].pair.b);
  };
  const auto cost_of = [&](std::size_t k) { return static_cast<double>(cells_of(k)) + pair_cells; };
  std::vector<std::size_t> large, small;
  std::vector<double> cost_before{0};
  double total = 1;
  Index small_cells = 0;
  for (std::size_t k = 0; k < list.size(); ++k) {
    if (!list[k].is_due) continue;
    total += cost_of(k);
    if (list[k].is_shared || cells_of(k) >= fewest_shared_cells) {
      large.push_back(k);
    } else {
      small.push_back(k);
      small_cells += cells_of(k);
      cost_before.push_back(cost_before.back() + cost_of(k));
    }
  }

  double done = 0;
  for (const std::size_t k : large) {
    const double from = std::exchange(done, done + cost_of(k) / total);
    report += finish(context.for_part(from, done), k, false);
  }

  const Context cpu = context.on(Device::cpu), thread = cpu.unobserved();
  const Work work{.name = "paths", .items = std::ssize(small), .cost_before = [&](Index item) {
                    return cost_before[static_cast<std::size_t>(item)];
                  }};
  Report part = share(cpu.for_part(done, 1), work, uses(), {.cpu = [&](Chunk chunk) {
                        for (Index item = chunk.first; item < chunk.end; ++item)
                          finish(thread, small[static_cast<std::size_t>(item)], true);
                      }});

  // As for one table's path, a device's `work` stays its part of the first pass, if there was one.
  const bool is_first = report.devices.empty();
  for (DeviceReport& device : part.devices) device.work = is_first ? small_cells : 0;
  if (is_first && context.device() == Device::automatic)
    part.reason = "the paths of short pairs are found on the CPU";
  if (is_first && (report.reason.empty() || !small.empty())) {
    report += part;
  } else if (!small.empty() && report.work_on(DeviceKind::cpu) > 0) {
    add_part(report, part.devices.front());
  }
}

Index block_size(const Members& members, int threads) {
  const Index pairs = members.order().count();
  const double side =
      std::sqrt(static_cast<double>(members.cells_before(pairs)) / static_cast<double>(pairs + 1));
  return std::clamp<Index>(static_cast<Index>(most_block_steps / (side + 1)), Index{4} * threads,
                           std::max(most_block_pairs, Index{4} * threads));
}

void in_blocks(const Context& context, const Members& members, Span items,
               const std::function<void(const Context&, Span)>& run) {
  const Index size = block_size(members, context.threads());
  if (items.size() <= size) return run(context, items);
  const auto fraction = [items](Index item) {
    return static_cast<double>(item - items.first) / static_cast<double>(items.size());
  };
  for (Index first = items.first; first < items.end; first += size) {
    const Span block{first, std::min(first + size, items.end)};
    run(context.for_part(fraction(block.first), fraction(block.end)), block);
  }
}

}  // namespace yoke::detail
