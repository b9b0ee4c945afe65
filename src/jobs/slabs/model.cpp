#include "jobs/slabs/model.hpp"

#include <algorithm>

#include "jobs/arrays/vectors.hpp"
#include "jobs/slabs/neighbours.hpp"

namespace yoke::detail::slabs {
namespace {

constexpr double host_bytes_per_second = 100e9;  // read plus written
constexpr double gather_seconds = 5e-6;          // of the CPU's threads, for each step
constexpr double set_up_steps = 4;
constexpr double launch_seconds = 5e-6;
constexpr double exchange_seconds = 1e-4;  // between the CPU and the GPU, for each step

}  // namespace

StepModel::StepModel(const Context& context, const Stencil& stencil)
    : cells(std::max<Index>(slab_of(stencil, 0, context.ranks().count()).size() * stencil.cells_in_layer(),
                            1)) {
  const auto count = static_cast<double>(cells);
  const double bytes = count * static_cast<double>(stencil.speeds.cell_bytes);
  const double alone = count * stencil.speeds.thread_seconds;
  cpu_seconds = std::max(std::min(alone, alone / context.threads() + gather_seconds),
                         bytes > 2 * least_streamed_bytes ? bytes / host_bytes_per_second : 0);
  gpu_seconds =
      launch_seconds + count * stencil.speeds.processor_seconds / context.runtime().presumed_processors();
}

Report run_on_best_slabs(const Context& context, const Stencil& stencil, Index steps,
                         std::initializer_list<RawArray> arrays,
                         const std::function<Report(const Context&)>& job) {
  const StepModel model(context, stencil);
  const auto count = static_cast<double>(steps) + set_up_steps;
  Index moved = 0;
  for (const RawArray& array : arrays) moved += array.location.is_host() ? array.bytes() : 0;
  const Costs costs{.job = stencil.variant,
                    .size = model.cells,
                    .thread_seconds = count * model.cpu_seconds * context.threads(),
                    .processor_seconds = count * model.gpu_seconds * context.runtime().presumed_processors(),
                    .bytes_in = moved / 2,
                    .bytes_out = moved / 2,
                    .streams = false,
                    .unshared_part = std::min(exchange_seconds / model.cpu_seconds + 0.02, 0.99)};
  return run_on_best_device(context, costs, arrays, job);
}

}  // namespace yoke::detail::slabs
