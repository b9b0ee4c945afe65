#include "table/call_model.hpp"

#include <algorithm>

#include "runtime/decision.hpp"
#include "table/cpu_bands.hpp"
#include "table/fronts/division.hpp"
#include "table/plan.hpp"
#include "table/range_shares.hpp"

namespace yoke::detail {
namespace {

constexpr double wake_seconds = 5e-5;  // of the CPU's threads
constexpr double meeting_seconds = 4e-6;
constexpr double gpu_call_seconds = 1.2e-4;
constexpr double hybrid_efficiency = 0.9;
constexpr double band_lost_columns = 30'000, range_lost_columns = 8'000;
constexpr double least_spread_seconds = 0.01;

constexpr double front_cell_slowing = 3;  // on the CPU, beside a strip's
constexpr double front_launch_seconds = 2e-6;
constexpr double front_exchange_seconds = 2e-5;
constexpr double front_processor_cell_seconds = 1e-9;

double real(Index value) { return static_cast<double>(value); }

struct CpuTimes {
  double total;
  double filling;  // until all threads have work
};

CpuTimes cpu_times(const Model& model) {
  const Problem& problem = model.problem();
  const Kernels& kernels = *problem.kernels;
  const Worker cpu = model.unpaced(Location::host());
  const Kernel& kernel = model.kernel(cpu, 0);
  const double work = thread_seconds(model, problem.rows, problem.columns);
  const Index layers = divide_up(problem.rows, kernel.height);
  if (!kernels.in_strips) {
    const Index threads = CpuRange::threads_for(problem.columns, cpu.processors);
    return {threads == 1 ? work : wake_seconds + work / real(threads) + real(layers) * meeting_seconds, 0};
  }
  const Index width = swept_columns(problem, problem.columns);
  const int threads = CpuBands::threads_for(problem.rows * width, cpu.processors);
  if (threads == 1) return {work, 0};
  const Index lag = strip_lag(kernel.lanes, kernels.lean(), kernel.height);
  const double strip = work / real(layers);
  const double behind = kernels.reads_above
                            ? std::min(1.0, real(lag + (problem.band ? kernel.height : 0) +
                                                 CpuBands::tile_steps_for(width, threads, false)) /
                                                real(width + lag))
                            : 0;
  const double filling = real(std::min<Index>(threads, layers) - 1) * behind * strip;
  return {wake_seconds + std::max(work / threads + filling, strip * (1 + real(layers - 1) * behind)),
          filling};
}

double transfer_seconds(const Model& model, const Worker& gpu) {
  const Problem& problem = model.problem();
  const double sides =
      real(problem.rows * problem.row_input.element_bytes) +
      real(problem.columns) * real(problem.column_input.element_bytes + 2 * problem.kernels->edge_bytes);
  return model.link_seconds(
      gpu, sides + real(problem.rows * swept_columns(problem, problem.columns)) * real(gpu.traffic));
}

// The first piece of the data has to arrive before the kernels can start.
double one_gpu_seconds(const Model& model) {
  const Problem& problem = model.problem();
  Worker gpu = model.first_accelerator();
  const double transfer = transfer_seconds(model, gpu);
  const double pieces = std::max(
      1.0, real(problem.rows * problem.columns) * real(std::exchange(gpu.traffic, 0)) / real(streamed_bytes));
  const double kernels = model.seconds(gpu, problem.rows, problem.columns);
  return std::max(kernels, transfer) + std::min(kernels, transfer) / pieces;
}

// A band trails the one above by some thousands of columns, and ranges meet every few hundred rows. So the
// narrower the table, the more the devices take turns. Staging takes the CPU from its own share.
double hybrid_slowing(const Model& model) {
  const Problem& problem = model.problem();
  const Worker gpu = model.first_accelerator();
  const double lost_columns = !gpu.is_gpu()                ? 0
                              : problem.kernels->in_strips ? band_lost_columns
                                                           : range_lost_columns;
  const double staging = gpu.is_gpu() && gpu.pageable ? 0.7 : 0;
  return 1 / hybrid_efficiency + staging +
         std::min(1.3, lost_columns / real(swept_columns(problem, problem.columns)));
}

double strips_seconds(const Model& model, Device device) {
  const CpuTimes cpu = cpu_times(model);
  if (device == Device::cpu) return cpu.total;
  const double gpus =
      one_gpu_seconds(model) / (is_worth_several_gpus(model) ? model.known_accelerators() : 1);
  if (device == Device::gpu) return gpu_call_seconds + gpus;
  return 2 * gpu_call_seconds + cpu.filling + together(cpu.total, gpus) * hybrid_slowing(model);
}

double fronts_seconds(const Context& context, const Model& model, Device device) {
  const Problem& problem = model.problem();
  const double fronts = real(Division(problem, context, Device::cpu).fronts().count());
  const double work = front_cell_slowing * thread_seconds(model, problem.rows, problem.columns);
  const double cpu = std::min(work, work / context.threads() + fronts * meeting_seconds);
  if (device == Device::cpu) return cpu;
  const Worker gpu = model.first_accelerator();
  const double cells =
      gpu.is_gpu() ? real(problem.rows * problem.columns) * front_processor_cell_seconds / gpu.processors
                   : work;
  const double fixed = gpu_call_seconds + transfer_seconds(model, gpu);
  if (device == Device::gpu) return fixed + fronts * front_launch_seconds + cells;
  return fixed + std::max(fronts * front_exchange_seconds, together(cpu, cells) / hybrid_efficiency);
}

}  // namespace

double call_seconds(const Context& context, const Model& model, Device device) {
  return context.schedule() == Schedule::fronts ? fronts_seconds(context, model, device)
                                                : strips_seconds(model, device);
}

// A strip is swept with all its lanes, and for as many steps more as it lags.
double thread_seconds(const Model& model, Index rows, Index columns) {
  const Kernels& kernels = *model.problem().kernels;
  const Worker cpu = model.unpaced(Location::host());
  const Kernel& kernel = model.kernel(cpu, 0);
  if (kernels.in_strips) {
    columns += strip_lag(kernel.lanes, kernels.lean(), std::min<Index>(rows, kernel.height));
    rows = round_up(rows, kernel.lanes);
  }
  return model.seconds(cpu, rows, columns) * cpu.processors;
}

bool is_worth_several_gpus(const Model& model) {
  return model.known_accelerators() > 1 && one_gpu_seconds(model) > least_spread_seconds;
}

}  // namespace yoke::detail
