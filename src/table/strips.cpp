// The driver for patterns that read west. The table is cut into bands of rows, and all bands advance at once,
// each following the one above. Even the knight move then needs only one-way transfers.
//
// No thread is set aside for the accelerators or the other ranks. The CPU's threads tend them between tiles,
// and the calling thread when the CPU has nothing to do.
#include <algorithm>
#include <atomic>
#include <list>

#include "runtime/waiting.hpp"
#include "table/cpu_bands.hpp"
#include "table/device_bands.hpp"
#include "table/ranks/relay.hpp"

namespace yoke::detail {

void run_strips(const Run& run) {
  BandProgress progress(run);
  std::list<DeviceBands> devices;
  std::vector<const Worker*> known;
  for (const Share& share : run.shares) {
    if (share.worker == nullptr || share.worker->accelerator == nullptr ||
        std::ranges::find(known, share.worker) != known.end())
      continue;
    known.push_back(share.worker);
    devices.emplace_back(run, *share.worker, progress);
  }
  Relay relay(run, progress);

  // An exception leaves the flag set, which keeps the other threads off a device that has failed.
  std::atomic_flag tending;
  const auto tend = [&] {
    if ((devices.empty() && run.ranks.count() == 1) || tending.test_and_set(std::memory_order_acquire))
      return;
    for (DeviceBands& device : devices) device.advance();
    relay.advance();
    tending.clear(std::memory_order_release);
  };

  CpuBands cpu(run, progress, tend);
  bool cpu_done = false;
  const auto finished = [&] {
    return cpu_done && std::ranges::all_of(devices, &DeviceBands::finished) && relay.finished();
  };
  for (;;) {
    cpu_done = cpu.advance();
    tend();
    if (finished()) break;
    if (cpu.has_work()) continue;
    if (run.ranks.count() > 1) {
      const auto can_go_on = [&] {
        run.monitor.check();
        tend();
        return finished() || cpu.has_work();
      };
      wait_until(can_go_on, longest_awake_wait);
      continue;
    }
    const auto topmost = std::ranges::min_element(devices, {}, [&](const DeviceBands& device) {
      return device.waiting_for().value_or(run.shares.size());
    });
    topmost->wait();
  }

  run.kernels.offer(run.best, cpu.best());
  for (DeviceBands& device : devices) device.conclude();
}

}  // namespace yoke::detail
