#include "runtime/share/at_once.hpp"

#include <algorithm>

#include "runtime/bodies.hpp"
#include "runtime/waiting.hpp"
#include "runtime/wording.hpp"

namespace yoke::detail {

bool can_run_at_once(const Sharing& sharing) {
  const Location home = sharing.arrays.home();
  const auto stays = [home](const RawUse& use) {
    return use.size == 0 || !use.layout || use.access == Access::scratch || use.location == home;
  };
  return sharing.manner.is_brief && sharing.work.items > 0 && !home.is_host() &&
         std::ranges::all_of(sharing.arrays.uses(), stays) &&
         sharing.runtime.owner(home).has_room(sharing.arrays.bytes_away_from(home, {0, sharing.work.items}));
}

DeviceReport run_at_once(const Sharing& sharing) {
  const Location home = sharing.arrays.home();
  const std::vector<RawUse>& uses = sharing.arrays.uses();
  const Interval all{0, sharing.work.items};
  Accelerator& device = sharing.runtime.owner(home);
  DeviceReport report = sharing.runtime.empty_report(home);
  std::vector<std::shared_ptr<void>> memory, on_host(uses.size());
  const std::shared_ptr<Queue> queue = device.borrow_queue();  // last: it is drained before those are freed
  const Stopwatch stopwatch;

  std::vector<RawSlice> slices;
  for (std::size_t k = 0; k < uses.size(); ++k) {
    RawSlice& slice = slices.emplace_back(sharing.arrays.slice(k, all));
    const Index bytes = slice.size() * uses[k].element_bytes;
    if (uses[k].location == home || bytes == 0) continue;
    slice.data = memory.emplace_back(device.allocate(bytes)).get();
    if (uses[k].access == Access::state) queue->zero(slice.data, bytes);
    if (uses[k].is_read() || uses[k].merge) on_host[k] = device.allocate_page_locked(bytes);
    if (!uses[k].is_read()) continue;
    sharing.runtime.cpu().copy({on_host[k].get(), uses[k].data, bytes});
    queue->copy({slice.data, on_host[k].get(), bytes});
    report.bytes_to_device += bytes;
  }
  queue->invoke([&body = accelerator_body(sharing.runtime, sharing.bodies), all, home,
                 slices](Stream stream) { body({all, stream, home}, slices.data()); });
  for (std::size_t k = 0; k < uses.size(); ++k) {
    if (!uses[k].merge || !on_host[k]) continue;
    const Index bytes = slices[k].size() * uses[k].element_bytes;
    queue->copy({on_host[k].get(), slices[k].data, bytes});
    report.bytes_from_device += bytes;
  }
  const std::shared_ptr<Event> end = queue->record();
  wait_until([&] { return end->reached(); }, longest_awake_wait);

  report.work = all.size();
  report.busy_seconds = stopwatch.seconds();
  if (Timeline* timeline = sharing.monitor.timeline()) {
    timeline->add(label(report.kind, report.index) + " (" + report.name + ")", "kernels",
                  {sharing.work.name.c_str(), stopwatch.start(), Clock::now(), "items", all.size()});
  }
  for (std::size_t k = 0; k < uses.size(); ++k) {
    if (uses[k].merge && on_host[k]) uses[k].merge({slices[k], on_host[k].get()});
  }
  return report;
}

}  // namespace yoke::detail
