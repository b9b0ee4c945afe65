// One run of one table: what the planner and the drivers share.
#pragma once

#include <span>
#include <vector>

#include "runtime/runtime.hpp"
#include "table/operands.hpp"
#include "yoke/table/detail/kernels.hpp"

namespace yoke::detail {

/// A device that takes part in a run, and what it has done.
struct Worker {
  Location location = Location::host();
  Accelerator* accelerator = nullptr;  ///< Null for the CPU.
  Index traffic = 0;                   ///< Bytes for each cell that have to cross to or from the accelerator.
  bool pageable = false;               ///< Whether some of those are staged.
  int processors = 1;
  double pace = 1;
  bool is_measured = false;   ///< Whether the pace is from a table of about this size.
  bool has_partners = false;  ///< Whether other devices have bands of the same table.
  DeviceReport report{};
  /// Of CPU threads for each other, where that would not shrink with a smaller share.
  double own_wait_seconds = 0;

  bool is_gpu() const { return report.kind == DeviceKind::gpu; }
};

/// Adds what a channel has counted to its worker's report.
inline void account(Worker& worker, const Channel& channel) {
  const Index work = worker.report.work;
  worker.report = channel.report();
  worker.report.work = work;
}

/// A worker's part of the table: a band of rows if it runs in strips, and otherwise a range of columns.
struct Share {
  Worker* worker;  ///< Null for a band of other ranks.
  Rectangle cells;
};

struct Run {
  Runtime& runtime;
  Monitor& monitor;
  const Problem& problem;
  const Kernels& kernels;
  HostOperands& host;
  char* edge;  ///< In host memory. A driver turns it from the top border into the last row.
  CandidateSlot& best;
  std::span<const Share> shares{};  ///< In the table's order.
  Index exchange_rows = 0;          ///< Ranges: how far they all go down between exchanges.
  Ranks ranks{};                    ///< That share the table.

  const Kernel& cpu_kernel() const { return kernels.cpu[static_cast<std::size_t>(runtime.cpu().isa())]; }
  const Kernel& cpu_fronts_kernel() const {
    return kernels.cpu_fronts[static_cast<std::size_t>(runtime.cpu().isa())];
  }
  int threads() const { return problem.is_alone ? 1 : runtime.cpu().threads(); }
  Span all_columns() const { return {0, problem.columns}; }
};

inline void call(const Kernel& kernel, const void* tile, const void* program) {
  reinterpret_cast<HostKernel>(const_cast<void*>(kernel.entry))(tile, program);
}

/// The two drivers.
void run_strips(const Run& run);
void run_ranges(const Run& run);

}  // namespace yoke::detail
