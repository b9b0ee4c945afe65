// The checks of a call, and its way to a method.
#include <fmt/core.h>

#include <cmath>

#include "jobs/slabs/one_grid.hpp"
#include "jobs/sor/convergence.hpp"
#include "jobs/sor/problem.hpp"
#include "runtime/runtime.hpp"

namespace yoke {
namespace detail::sor {
namespace {

template <class T>
void check(const SorOptions& options) {
  const double omega = options.omega.value_or(1);
  if (options.method == SorMethod::jacobi && (omega <= 0 || omega > 1))
    throw Error(fmt::format("sor: omega is {}, and Jacobi's method needs it above 0 and at most 1", omega));
  if (!(T(omega) > 0 && T(omega) < 2))
    throw Error(fmt::format("sor: omega is {}, and must be above 0 and below 2", omega));
  if (!(options.threshold >= 0))
    throw Error(fmt::format("sor: the threshold is {}, and must be 0 or more", options.threshold));
  if (options.max_sweeps < 1)
    throw Error(fmt::format("sor: max_sweeps is {}, and must be 1 or more", options.max_sweeps));
  if (options.check_every < 1)
    throw Error(fmt::format("sor: check_every is {}, and must be 1 or more", options.check_every));
  if (!(options.spacing > 0) || !std::isnormal(T(options.spacing * options.spacing))) {
    throw Error(fmt::format("sor: the spacing is {}, and must be above 0, with a square that f{} holds",
                            options.spacing, 8 * sizeof(T)));
  }
}

template <class T>
RawImage checked(MatrixView<T> matrix, const char* name) {
  if (matrix.rows < 0 || matrix.columns < 0 || (matrix.rows > 1 && matrix.stride < matrix.columns)) {
    throw Error(fmt::format("sor: the {} cannot have {} rows of {} values, {} apart", name, matrix.rows,
                            matrix.columns, matrix.stride));
  }
  return checked_image("sor", raw_input(View<T>(matrix.data, 0, matrix.location)), matrix.rows,
                       matrix.columns, matrix.stride, 1);
}

template <class T>
SorResult run_on_rank(const Context& context, MatrixView<T> grid, const SorOptions& options,
                      MatrixView<const T> source) {
  check<T>(options);
  Problem problem{checked(grid, "grid"), checked(source, "source"), options};
  if ((source.rows != 0 || source.columns != 0) &&
      (source.rows != grid.rows || source.columns != grid.columns)) {
    throw Error(fmt::format("sor: the grid is {} x {}, and the source {} x {}", grid.rows, grid.columns,
                            source.rows, source.columns));
  }
  const double omega =
      options.omega.value_or(options.method == SorMethod::jacobi ? 1 : best_omega(grid.rows, grid.columns));
  problem.options.omega = omega;
  if (grid.rows < 3 || grid.columns < 3) {
    if (context.device() == Device::gpu || context.device() == Device::hybrid)
      context.runtime().all_accelerators();
    const Device device = context.device() == Device::automatic ? Device::cpu : context.device();
    return {.converged = true, .omega = omega, .report = {device, "the grid is all boundary", 0, {}}};
  }
  if (options.method == SorMethod::lexicographic) return relax_as_table(context.with_ranks({}), problem);
  return relax_on_slabs<T>(context, problem);
}

template <class T>
SorResult run(const Context& context, MatrixView<T> grid, const SorOptions& options,
              MatrixView<const T> source) {
  using slabs::bits_of;
  const std::initializer_list<Index> numbers{grid.rows,
                                             grid.columns,
                                             source.rows,
                                             static_cast<Index>(options.method),
                                             bits_of(options.omega.value_or(0)),
                                             bits_of(options.threshold),
                                             options.max_sweeps,
                                             options.check_every,
                                             bits_of(options.spacing),
                                             sizeof(T)};
  SorResult result;
  result.report = slabs::on_one_grid(context, "grid and options", numbers, [&](const Context& own) {
    result = run_on_rank(own, grid, options, source);
    if (options.method == SorMethod::lexicographic && own.ranks().count() > 1)
      result.report.notes.emplace_back("lexicographic sweeps are not shared: each rank did them all");
    return result.report;
  });
  return result;
}

}  // namespace
}  // namespace detail::sor

SorResult sor(const Context& context, MatrixView<float> grid, const SorOptions& options,
              MatrixView<const float> source) {
  return detail::sor::run(context, grid, options, source);
}

SorResult sor(const Context& context, MatrixView<double> grid, const SorOptions& options,
              MatrixView<const double> source) {
  return detail::sor::run(context, grid, options, source);
}

}  // namespace yoke
