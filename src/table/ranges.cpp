// The driver for patterns that do not read west. The table is cut into ranges of columns, which go down side
// by side and exchange edges once for each block of rows. The calling thread starts the accelerators' block,
// does the CPU's, and then collects theirs.
#include <list>
#include <optional>

#include "table/range_shares.hpp"
#include "table/ranks/exchanges.hpp"

namespace yoke::detail {

void run_ranges(const Run& run) {
  // Before the devices, whose transfers must end before it is freed.
  std::shared_ptr<void> other_edge;
  std::optional<CpuRange> cpu;
  std::list<DeviceRange> devices;
  for (const Share& share : run.shares) {
    if (share.worker->accelerator == nullptr) {
      cpu.emplace(run, share);
    } else {
      devices.emplace_back(run, share);
    }
  }

  // A range may give its columns before its neighbour has taken the old ones, so shared ranges use two rows
  // in turn.
  Exchange exchange{{}, {run.edge}, {run.edge}};
  if (run.shares.size() > 1 || run.ranks.count() > 1) {
    const Index bytes = run.problem.columns * run.kernels.edge_bytes;
    Accelerator* accelerator = run.shares.back().worker->accelerator;
    other_edge = accelerator != nullptr ? accelerator->allocate_page_locked(bytes) : allocate_host(bytes);
    exchange.below = {other_edge.get()};
  }
  for (Index row = 0; row < run.problem.rows; row += run.exchange_rows) {
    exchange.rows = Span{row, row + run.exchange_rows}.within({0, run.problem.rows});
    for (DeviceRange& device : devices) device.start(exchange);
    if (cpu) cpu->advance(exchange);
    for (DeviceRange& device : devices) device.finish();
    if (run.ranks.count() > 1 && exchange.rows.end < run.problem.rows)
      exchange_halos(run, static_cast<char*>(exchange.below.data));
    std::swap(exchange.above, exchange.below);
  }
  if (exchange.above.data != run.edge) {
    run.runtime.cpu().copy({run.edge, exchange.above.data, run.problem.columns * run.kernels.edge_bytes});
  }

  if (cpu) cpu->conclude();
  for (DeviceRange& device : devices) device.conclude();
}

}  // namespace yoke::detail
