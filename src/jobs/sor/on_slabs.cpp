// Red-black SOR and Jacobi's method on slabs, whose layers are rows.
#include <fmt/core.h>

#include "jobs/slabs/model.hpp"
#include "jobs/slabs/slabs.hpp"
#include "jobs/sor/convergence.hpp"
#include "jobs/sor/problem.hpp"
#include "jobs/sor/rule.hpp"

namespace yoke::detail::sor {
namespace {

using slabs::Parcel;
using slabs::Pass;

constexpr Index aligned_bytes = 128, page_bytes = 4096;
constexpr Index most_page_locked_bytes = Index{128} << 20;  // which the pool keeps for the next call

slabs::Layered rows_of(const RawImage& image) {
  const RawArray& samples = image.samples;
  return {samples.data, samples.location, image.width * samples.element_bytes,
          image.stride * samples.element_bytes};
}

Copy into_slab(const RawImage& image, Interval rows, void* to, Index row_bytes) {
  Copy copy = rows_of(image).packing(rows, to);
  copy.to_pitch = row_bytes;
  return copy;
}

template <class T>
slabs::Stencil stencil_of(const Context& context, const Problem& problem) {
  constexpr Index bytes = sizeof(T);
  const SorOptions& options = problem.options;
  const Index rows = problem.grid.height, columns = problem.grid.width;
  Index row_bytes = round_up(columns * bytes, aligned_bytes);
  if (row_bytes % page_bytes == 0) row_bytes += aligned_bytes;  // or all rows would share the sets of a cache
  const Grid<T> grid{rows,
                     columns,
                     row_bytes / bytes,
                     T(options.omega.value_or(1)),
                     T(options.spacing * options.spacing),
                     options.method == SorMethod::red_black};
  const auto on_cpu = [grid, isa = context.isa()](const Pass& pass) { sweep_on_cpu(isa, grid, pass); };
  const auto on_gpu = [grid, &runtime = context.runtime()](const Pass& pass, Stream stream) {
    sweep_on_gpu(grid, pass, runtime.owner(Location::gpu()).info().processors, stream);
  };
  const Index cell_bytes = bytes * (problem.has_source() ? 3 : 2);
  slabs::Stencil stencil{
      .name = "sor",
      .variant = fmt::format("sor f{} {} {}", 8 * bytes, grid.is_red_black ? "red-black" : "jacobi",
                             problem.has_source() ? "poisson" : "laplace"),
      .layers = rows,
      .is_periodic = false,
      .reach = grid.is_red_black ? 2 : 1,
      .rows_in_layer = 1,
      .cells_in_row = columns,
      .layer_bytes = row_bytes,
      .forward = {0, row_bytes},
      .backward = {0, row_bytes},
      .least_rows = std::max<Index>(divide_up(16384, columns), 8),
      .most_rows = 128,
      .speeds = {6e-11 * static_cast<double>(cell_bytes), 3.5e-11 * static_cast<double>(cell_bytes),
                 cell_bytes},
      .step = {on_cpu, on_gpu, on_cpu}};
  if (!problem.has_source()) return stencil;
  stencil.fixed_layer_bytes = row_bytes;
  stencil.fill_fixed = [&context, &source = problem.source, row_bytes](Interval some, void* to,
                                                                       Location location, Report& report) {
    copy_rows(context, into_slab(source, some, to, row_bytes), location, source.samples.location, report);
  };
  return stencil;
}

template <class T>
SorResult relax(const Context& context, const Problem& problem, const slabs::Stencil& stencil, Location home,
                const RawImage& answer) {
  slabs::Slabs slabs(context, stencil, whole_progress, home);
  slabs.load(0, [&](const Parcel& parcel) {
    slabs.copy(into_slab(problem.grid, parcel.layers, parcel.state, stencil.layer_bytes),
               parcel.side.location(), problem.grid.samples.location);
  });
  SorResult result = converge(problem.options, slabs.monitor(),
                              [&](Index sweeps) { return slabs::value_of<T>(slabs.advance(sweeps, 0)); });
  const slabs::Layered rows = rows_of(answer);
  slabs.collect(rows, [&](const Parcel& parcel) {
    const Location there = parcel.side.location();
    slabs.copy({parcel.scratch, parcel.state, rows.run_bytes, parcel.layers.size(), rows.run_bytes,
                stencil.layer_bytes},
               there, there);
  });
  result.report = slabs.finish();
  return result;
}

}  // namespace

template <class T>
SorResult relax_on_slabs(const Context& context, const Problem& problem) {
  const slabs::Stencil stencil = stencil_of<T>(context, problem);
  const RawImage& grid = problem.grid;
  const std::initializer_list<RawArray> arrays{grid.samples, grid.samples, problem.source.samples};
  const Index sweeps = expected_sweeps(problem.options, grid.height, grid.width);
  SorResult result;
  result.report = slabs::run_on_best_slabs(context, stencil, sweeps, arrays, [&](const Context& chosen) {
    const bool may_start_again = context.device() == Device::automatic && chosen.device() != Device::cpu &&
                                 home_of(arrays).is_host() && context.ranks().count() == 1;
    if (!may_start_again) return (result = relax<T>(chosen, problem, stencil, home_of(arrays), grid)).report;
    // If the GPU fails while it hands the answer back, the CPU needs the grid as it was.
    const Index bytes = grid.pixels() * Index{sizeof(T)};
    const std::shared_ptr<void> apart =
        bytes <= most_page_locked_bytes ? context.runtime().owner(Location::gpu()).allocate_page_locked(bytes)
                                        : allocate_host(bytes);
    const RawImage answer{{apart.get(), grid.pixels(), sizeof(T)}, grid.height, grid.width, 1, grid.width};
    result = relax<T>(chosen, problem, stencil, Location::host(), answer);
    context.runtime().cpu().copy(rows_of(grid).unpacking({0, grid.height}, apart.get()));
    return result.report;
  });
  return result;
}

template SorResult relax_on_slabs<float>(const Context&, const Problem&);
template SorResult relax_on_slabs<double>(const Context&, const Problem&);

}  // namespace yoke::detail::sor
