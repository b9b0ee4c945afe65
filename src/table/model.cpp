#include "table/model.hpp"

#include <algorithm>

#include "runtime/wording.hpp"

namespace yoke::detail {
namespace {

constexpr double least_learnt_seconds = 2e-4;  // shorter runs measure overheads
constexpr int most_measured_distance = 6;      // doublings of a side

// One CPU thread.
constexpr double cpu_cell_seconds = 0.09e-9;
constexpr double cpu_turned_cell_seconds = 1.2e-9;  // a cell of a strip with per-cell data
constexpr double cpu_byte_seconds = 0.2e-9;

// One of a multiprocessor's four schedulers, in cycles for a warp.
constexpr double gpu_cycle_seconds = 1 / 1.95e9;
constexpr double step_issue_cycles = 14, cell_issue_cycles = 5;
constexpr double step_latency_cycles = 70, cell_latency_cycles = 5;
constexpr double quick_step_latency_cycles = 30;  // with no lean and no per-cell data
constexpr double turning_issue_cycles = 37, turning_latency_cycles = 70;
constexpr double lag_over_stagger = 1.3;
constexpr double crowding = 0.1;  // the slowing for each warp beyond two
constexpr double range_row_cycles = 60, range_row_latency_cycles = 180;

constexpr Index enough_waves = 32;
constexpr Index ripple_steps = 32;  // from one warp's start to the next's
constexpr Index least_launched_steps = 1024;
constexpr Index least_copied_row_bytes = 2048;  // a copy of narrower rows is slow

double real(Index value) { return static_cast<double>(value); }

Index cell_bytes(const Problem& problem) {
  return problem.cell_input.element_bytes + problem.cell_output.element_bytes;
}

Index schedulers_of(const Worker& worker) { return Index{4} * worker.processors; }

// A guess at the work in a cell, from its size.
double weight(const Kernels& kernels) { return std::max(1.0, real(kernels.edge_bytes) / 4); }

}  // namespace

Waves waves_of(const Worker& worker, const Kernel& kernel, Index strips, Index steps) {
  const Index schedulers = schedulers_of(worker);
  Index most = kernel.warps_per_scheduler * schedulers;
  if (worker.accelerator != nullptr) {
    most = std::min(most, worker.accelerator->resident_blocks(kernel.entry, kernel.threads) *
                              divide_up(kernel.threads, gpu_warp));
  }
  if (strips <= most) return {strips, 1, 1};
  // A turn must outlast the ripple of a wave's start.
  const Index turns =
      std::max<Index>(1, std::min(enough_waves * most / strips, steps / (ripple_steps * most)));
  const Index count = divide_up(strips * turns, most);
  return {std::min(most, round_up(divide_up(strips * turns, count), schedulers)), turns, count};
}

Index fewest_panel_steps(const Worker& worker) {
  return std::max(least_launched_steps, worker.traffic > 0 ? least_copied_row_bytes / worker.traffic : 0);
}

Index following_panel_steps(const Worker& worker, Index columns) {
  return std::max(columns / 128, fewest_panel_steps(worker));
}

// A strip that saves a column of checkpoints holds up those below, so it needs more slack. Without that, five
// panels take a third longer than one.
Index stagger_of(const Problem& problem, const Kernel& kernel) {
  const Kernels& kernels = *problem.kernels;
  if (!kernels.reads_above) return 0;
  const Index slack_chunks = problem.mark_shift != 0 ? 5 : 2;
  return round_up(strip_lag(kernel.lanes, kernels.lean(), kernel.height), gpu_warp) + slack_chunks * gpu_warp;
}

Worker Model::worker(Location location) const {
  Worker worker = unpaced(location);
  if (is_tiny()) return worker;
  if (const auto found = runtime_.paces().find(key(worker), SizeClass::of(problem_.rows, problem_.columns))) {
    worker.pace = found->pace;
    worker.is_measured = found->distance <= most_measured_distance;
  } else if (!worker.is_gpu()) {
    worker.pace = probed_pace().value_or(1);
  }
  return worker;
}

Worker Model::unpaced(Location location) const {
  Worker worker{.location = location,
                .processors = runtime_.cpu().threads(),
                .report = runtime_.empty_report(location)};
  if (location.is_host()) return worker;
  worker.accelerator = &runtime_.owner(location);
  worker.processors = worker.accelerator->info().processors;
  worker.traffic = cell_bytes_away_from(problem_, location);
  for (const Operand* operand : {&problem_.cell_input, &problem_.cell_output}) {
    if (!*operand || operand->location == location || operand->rows * operand->columns == 0) continue;
    worker.pageable |= !operand->location.is_host() || !worker.accelerator->is_page_locked(operand->data);
  }
  return worker;
}

Worker Model::first_accelerator() const {
  if (known_accelerators() > 0) return unpaced(Location::gpu());
  const bool is_test = runtime_.uses_test_devices();
  return {.location = Location::gpu(),
          .traffic = cell_bytes(problem_),
          .pageable = cell_bytes(problem_) > 0,
          .processors = is_test ? 1 : runtime_.presumed_processors(),
          .report = {is_test ? DeviceKind::test : DeviceKind::gpu, 0, ""}};
}

int Model::known_accelerators() const {
  return runtime_.accelerators_ready() ? static_cast<int>(runtime_.accelerators().list.size()) : 0;
}

double Model::seconds(const Worker& worker, Index rows, Index columns) const {
  if (rows == 0 || columns == 0) return 0;
  const Kernels& kernels = *problem_.kernels;
  const double cells = real(rows) * real(swept_columns(problem_, columns));
  if (worker.is_gpu()) {
    return worker.pace * std::max(gpu_seconds(worker, kernel(worker, rows), rows, columns),
                                  link_seconds(worker, cells * real(worker.traffic)));
  }
  const bool turned = kernels.in_strips && cell_bytes(problem_) > 0;
  const double each = std::max(turned ? cpu_turned_cell_seconds : cpu_cell_seconds * weight(kernels),
                               cpu_byte_seconds * real(cell_bytes(problem_)));
  return worker.pace * cells * each / worker.processors;
}

const Kernel& Model::kernel(const Worker& worker, Index rows) const {
  const Kernels& kernels = *problem_.kernels;
  if (!worker.is_gpu()) return kernels.cpu[static_cast<std::size_t>(runtime_.cpu().isa())];
  return *std::ranges::min_element(kernels.cuda, {}, [&](const Kernel& shape) {
    // Only a strip's last row can be a checkpoint.
    const bool is_too_high =
        kernels.in_strips && problem_.mark_shift != 0 && shape.height > Index{1} << problem_.mark_shift;
    return is_too_high ? highest<double> : gpu_seconds(worker, shape, rows, problem_.columns);
  });
}

Index Model::rows_to_fill(const Worker& worker) const {
  if (worker.is_gpu()) {
    const Kernel& tallest = problem_.kernels->cuda.back();
    return tallest.warps_per_scheduler * schedulers_of(worker) * tallest.height;
  }
  return Index{kernel(worker, 0).height} * 3 / 2 * worker.processors;
}

double Model::link_seconds(const Worker& worker, double bytes) const {
  if (bytes == 0) return 0;
  const GpuCosts costs = runtime_.profile().costs();
  return bytes / (worker.pageable ? costs.pageable_bytes_per_second : costs.page_locked_bytes_per_second);
}

void Model::learn(const Worker& worker, double expected, double measured) const {
  const double modelled = expected / worker.pace;
  if (modelled < least_learnt_seconds || problem_.top_edge) return;  // a part of a path is no measure
  runtime_.paces().record(key(worker), SizeClass::of(problem_.rows, problem_.columns), measured / modelled);
}

std::optional<double> Model::probed_pace() const {
  const auto found = runtime_.paces().find({problem_.kernels->signature, "probe"}, {});
  return found ? std::optional(found->pace) : std::nullopt;
}

// A short run is slower than a long one for the same rule, except that its per-cell data is in the cache.
void Model::learn_probe(double pace) const {
  constexpr double short_run_slowing = 1.5;
  if (pace > 1 || cell_bytes(problem_) > 0) pace = std::max(1.0, pace / short_run_slowing);
  runtime_.paces().record({problem_.kernels->signature, "probe"}, {}, pace);
}

// The larger of two times, the chain of dependent steps and the busiest scheduler's work, and a part of the
// smaller, since they never hide each other entirely.
double Model::gpu_seconds(const Worker& worker, const Kernel& kernel, Index rows, Index columns) const {
  const Kernels& kernels = *problem_.kernels;
  const Index schedulers = schedulers_of(worker);
  double chain = real(rows) * range_row_latency_cycles;
  double work = 0;
  if (kernels.in_strips) {
    const Index strips = divide_up(rows, kernel.height);
    const double depth = real(kernel.height) / gpu_warp;
    const double turns = cell_bytes(problem_) > 0 ? 1 : 0;
    // A narrow panel has few turns, so one strip more than a wave may cost half a wave.
    const Index panel =
        worker.has_partners ? std::min(columns, following_panel_steps(worker, columns)) : columns;
    const Waves waves = waves_of(worker, kernel, strips, panel);
    const double sharing = real(divide_up(waves.warps, schedulers));
    const double steps = real(waves.count) * real(swept_columns(problem_, columns)) / real(waves.turns);
    const double across = real(std::min(columns, rows + swept_columns(problem_, columns)));
    const double lag = lag_over_stagger * real(stagger_of(problem_, kernel));
    const bool is_quick = turns == 0 && kernels.lean() == 0;
    chain = std::max(steps + lag * real(waves.warps), across + lag * real(strips)) *
            (is_quick ? quick_step_latency_cycles + depth * cell_latency_cycles * weight(kernels)
                      : step_latency_cycles + depth * cell_latency_cycles + turns * turning_latency_cycles);
    // Warps that share a scheduler slow the ripple of a wave's start too.
    const double ripple = is_quick && sharing > 1 ? lag * real(waves.warps) : 0;
    work = (steps + ripple) * sharing * (1 + crowding * std::max(sharing - 2, 0.0) * (1 - turns)) *
           (step_issue_cycles + depth * cell_issue_cycles * weight(kernels) + turns * turning_issue_cycles);
  } else {
    work = real(rows) * real(columns) / kernel.width / real(schedulers) * range_row_cycles * weight(kernels);
  }
  return (std::max(chain, work) + 0.2 * std::min(chain, work)) * gpu_cycle_seconds;
}

Paces::Key Model::key(const Worker& worker) const {
  return {problem_.kernels->signature,
          fmt::format("work on {}, moving {} bytes a cell{}", label(worker.report.kind, worker.report.index),
                      worker.traffic, worker.pageable ? ", staged" : "")};
}

}  // namespace yoke::detail
