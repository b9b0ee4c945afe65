// y = A x. The GPU takes the first slices, which are the dense rows, and the CPU the rest, as in "CPU and/or
// GPU: Revisiting the GPU Vs. CPU Myth". Both hold the whole matrix, so the cut follows their latest times.
#include "yoke/jobs/spmv.hpp"

#include <fmt/core.h>

#include <map>
#include <ranges>

#include "jobs/arrays/choice.hpp"
#include "jobs/sparse/operands.hpp"
#include "jobs/spmv/slices.hpp"
#include "yoke/core/math.hpp"

namespace yoke {
namespace {

using namespace detail;
using namespace detail::slicing;

constexpr Index slice_cost = Index{2} * lanes;  // beyond its entries, in entries
constexpr Index cost_at_once = Index{1} << 16;

template <class T>
void check_vectors(Index rows, Index columns, View<const T> x, View<T> y) {
  check_input("spmv", raw_input(x));
  check_input("spmv", raw_input(y));
  if (x.size != columns || y.size != rows) {
    throw Error(fmt::format("spmv: a matrix of {} x {} needs an x of {} and a y of {}, not of {} and {}",
                            rows, columns, columns, rows, x.size, y.size));
  }
  check_apart("spmv", raw_input(y), raw_input(x));
}

template <class T>
SlicedMatrix<T> sliced(const Context& context, const SparseView<T>& matrix) {
  check_shape("spmv", matrix);
  Steps steps(context.on(Device::cpu), "spmv plan", "rows", matrix.rows, matrix.location());
  const SparseView<T> here = placed(steps, matrix, Location::host());
  check_entries("spmv", here, steps.threads("check"));
  SlicedMatrix<T> result(here, steps.threads("slice"));
  steps.finish();
  return result;
}

}  // namespace

template <class T>
class SpmvPlan<T>::State {
 public:
  State(const Context& context, const SparseView<T>& matrix)
      : rows(matrix.rows),
        columns(matrix.columns),
        entries(matrix.entries()),
        keeper_(context.unobserved()),
        matrix_(sliced(context, matrix)),
        slices_(matrix_.slices) {}

  Report apply(const Context& context, View<const T> x, View<T> y) {
    if (&context.runtime() != &keeper_.runtime()) throw Error("spmv: the plan was made with another context");
    check_vectors(rows, columns, x, y);
    const Location home = home_of({raw_input(x), raw_input(y)});
    double one_off_seconds = 0;
    Costs own = costs();
    own.one_off_seconds = &one_off_seconds;
    return run_on_best_device(context, own, {raw_input(x), raw_input(y)}, [&](const Context& on) {
      const Location gpu = home.is_host() ? Location::gpu() : home;
      Report report;
      const Stopwatch stopwatch;
      const Slices<T> there = on.device() == Device::cpu ? Slices<T>() : slices_on(on, gpu, report);
      one_off_seconds = stopwatch.seconds();
      if (on.device() == Device::gpu && x.location == gpu && y.location == gpu)
        return report += at_once(on, there, x, y);
      Steps steps(on, "spmv", "rows", rows, gpu);
      steps.add(report);
      return steps.uses_cpu() ? with_cpu(steps, there, x, y, one_off_seconds)
                              : on_gpu_alone(steps, there, x, y);
    });
  }

  const Index rows, columns, entries;

 private:
  Costs costs() const {
    const auto cost = static_cast<double>(cost_before(slices_.count));
    const double bytes = cost * (sizeof(T) + 4);
    // No two matrices of one size need have one pace, so the name tells a little of the shape.
    return {fmt::format("spmv of {} bytes, 2^{} a row", sizeof(T),
                        std::bit_width(std::uint64_t(entries / (rows + 1)))),
            entries,
            1.3e-10 * bytes,
            2e-11 * bytes,
            columns * Index{sizeof(T)},
            rows * Index{sizeof(T)},
            false};
  }

  Index cost_before(Index slice) const { return slices_.starts[slice] + slice_cost * slice; }
  Index slice_at(Index cost) const {
    const auto all = std::views::iota(0, static_cast<int>(slices_.count));
    return std::ranges::partition_point(all, [&](int slice) { return cost_before(slice) < cost; }) -
           all.begin();
  }
  // A long row counts for whoever starts it.
  Index rows_before(Index slice) const {
    if (slice >= slices_.segments)
      return std::min(rows, slices_.long_rows + (slice - slices_.segments) * lanes);
    return std::lower_bound(slices_.first_segments, slices_.first_segments + slices_.long_rows, slice) -
           slices_.first_segments;
  }

  // The slices on a GPU. They go there with its first product.
  Slices<T> slices_on(const Context& context, Location gpu, Report& report) {
    const std::scoped_lock lock(mutex_);
    std::shared_ptr<void>& held = copies_[gpu.gpu_index()];
    if (!held) {
      std::shared_ptr<void> copy = context.runtime().owner(gpu).allocate(matrix_.bytes);
      copy_rows(context, {copy.get(), matrix_.block.get(), matrix_.bytes}, gpu, Location::host(), report);
      held = std::move(copy);
    }
    return matrix_.in(held.get());
  }

  static void stand_in(Isa isa, const Slices<T>& slices, Index count, const Vectors<T>& vectors) {
    OnCpu<T>::multiply(isa, slices, {0, count}, vectors);
    if (vectors.y != nullptr) OnCpu<T>::join(slices, {0, slices.long_rows}, vectors);
  }

  static void queue(Steps& steps, const Slices<T>& there, Index count, const Vectors<T>& vectors) {
    steps.on_gpu(
        "spmv", count, [&](Stream stream) { launch_product(there, count, vectors, stream); },
        [=, isa = steps.context().isa()] { stand_in(isa, there, count, vectors); });
  }

  // With both vectors on the GPU, a product may take 0.1 ms, and is worth the quickest way to start one.
  Report at_once(const Context& on, const Slices<T>& there, View<const T> x, View<T> y) {
    const std::shared_ptr<void> sums =
        on.runtime().owner(y.location).allocate(there.segments * Index{sizeof(T)});
    const Vectors<T> vectors{x.data, y.data, static_cast<T*>(sums.get())};
    return share(
        on, {.name = "spmv", .items = rows, .grain = std::max<Index>(rows, 1)}, {.is_brief = true},
        uses(writes(y)),
        {.gpu = [&](Chunk chunk,
                    Slice<T> /*y*/) { launch_product(there, there.count, vectors, chunk.stream); },
         .test = [&](Chunk /*chunk*/, Slice<T> /*y*/) { stand_in(on.isa(), there, there.count, vectors); }});
  }

  Report on_gpu_alone(Steps& steps, const Slices<T>& there, View<const T> x, View<T> y) {
    const View<T> results = steps.room(y, steps.gpu());
    queue(steps, there, slices_.count,
          {steps.placed(x, steps.gpu()).data, results.data,
           steps.allocate<T>(slices_.segments, steps.gpu()).data});
    steps.deliver<T>(results, y);
    return steps.finish(0, rows);
  }

  Balance balance(const Steps& steps) const {
    const Costs own = costs();
    return {
        steps.context(), own.job, entries, own.thread_seconds / steps.context().threads(),
        own.processor_seconds / steps.device().info().processors + 4e-11 * static_cast<double>(own.bytes_in)};
  }

  // Queues the first `cut` slices, whose sums come back in one piece. Its memory is of one size for any cut,
  // so that the pools have it.
  T* start_gpu(Steps& steps, const Slices<T>& there, Index cut, View<const T> x) {
    const View<T> sums = steps.allocate_page_locked<T>(slices_.sums_before(slices_.count));
    T* own_sums = steps.allocate<T>(sums.size, steps.gpu()).data;
    View<T> own_x = steps.room(x, steps.gpu());
    x.size = own_x.size = matrix_.reach[static_cast<std::size_t>(cut - 1)];
    steps.deliver(x, own_x);
    queue(steps, there, cut, {own_x.data, nullptr, own_sums});
    steps.channel().download({sums.data, own_sums, slices_.sums_before(cut) * Index{sizeof(T)}});
    steps.channel().submit();
    return sums.data;
  }

  Report with_cpu(Steps& steps, const Slices<T>& there, View<const T> x, View<T> y, double& one_off_seconds) {
    const Index whole = cost_before(slices_.count);
    std::optional<Balance> split;
    if (steps.uses_gpu() && slices_.count > 1) split.emplace(balance(steps));
    const Index cut =
        split ? std::clamp<Index>(slice_at(Index(split->gpu_part() * double(whole))), 1, slices_.count - 1)
              : 0;
    const T* x_here = steps.placed(x, Location::host()).data;
    const View<T> results = steps.room(y, Location::host());
    const Vectors<T> vectors{
        x_here, results.data,
        split ? start_gpu(steps, there, cut, x) : steps.allocate<T>(slices_.segments, Location::host()).data};

    const Stopwatch stopwatch;
    const Index done = cost_before(cut);
    steps.threads("spmv").for_ranges(whole - done, cost_at_once, [&](Index first, Index end) {
      OnCpu<T>::multiply(steps.context().isa(), slices_, {slice_at(done + first), slice_at(done + end)},
                         vectors);
    });
    const double cpu_seconds = stopwatch.seconds();
    steps.wait();
    if (split)
      one_off_seconds += split->learn(static_cast<double>(done) / static_cast<double>(whole), cpu_seconds,
                                      steps.gpu_seconds());

    const Parallel threads = steps.threads("spmv results");
    threads.for_ranges(std::max<Index>(cut - slices_.segments, 0), 1024, [&](Index first, Index end) {
      OnCpu<T>::scatter(slices_, {slices_.segments + first, slices_.segments + end}, vectors);
    });
    threads.for_ranges(slices_.long_rows, 8192,
                       [&](Index first, Index end) { OnCpu<T>::join(slices_, {first, end}, vectors); });
    steps.deliver<T>(results, y);
    return steps.finish(rows - rows_before(cut), rows_before(cut));
  }

  const Context keeper_;  // of the devices that hold the copies
  const SlicedMatrix<T> matrix_;
  const Slices<T>& slices_;
  std::mutex mutex_;
  std::map<int, std::shared_ptr<void>> copies_;  // by GPU
};

template <class T>
SpmvPlan<T>::SpmvPlan(const Context& context, SparseView<T> matrix)
    : state_(std::make_shared<State>(context, matrix)) {}

template <class T>
Index SpmvPlan<T>::rows() const {
  return state_->rows;
}
template <class T>
Index SpmvPlan<T>::columns() const {
  return state_->columns;
}
template <class T>
Index SpmvPlan<T>::entries() const {
  return state_->entries;
}

template <class T>
SpmvResult SpmvPlan<T>::apply(const Context& context, View<const T> x, View<T> y) const {
  return {state_->apply(context, x, y)};
}

template class SpmvPlan<float>;
template class SpmvPlan<double>;

namespace {

// A plan takes as long as several products, and so does sending the matrix to a GPU.
template <class T>
SpmvResult multiply_once(const Context& context, const SparseView<T>& matrix, View<const T> x, View<T> y) {
  check_shape("spmv", matrix);
  check_vectors(matrix.rows, matrix.columns, x, y);
  check_apart("spmv", raw_input(y), matrix);
  check_apart("spmv", raw_input(y), raw_input(matrix.values));
  if (context.device() == Device::gpu || context.device() == Device::hybrid) {
    const Stopwatch stopwatch;
    SpmvResult result = SpmvPlan<T>(context.for_part(0, 0.7), matrix).apply(context.for_part(0.7, 1), x, y);
    result.report.seconds = stopwatch.seconds();
    return result;
  }
  Steps steps(context.on(Device::cpu), "spmv", "rows", matrix.rows,
              home_of({raw_input(matrix.starts), raw_input(x), raw_input(y)}));
  const SparseView<T> here = placed(steps, matrix, Location::host());
  const T* x_here = steps.placed(x, Location::host()).data;
  const View<T> results = steps.room(y, Location::host());
  check_starts("spmv", here, steps.threads("check"));
  for_row_ranges(steps.threads("spmv"), here, cost_at_once, [&](Index first, Index end) {
    if (!OnCpu<T>::multiply_rows(here, {first, end}, x_here, results.data)) check_entries("spmv", here, {});
  });
  steps.deliver<T>(results, y);
  Report report = steps.finish(matrix.rows);
  report.reason = context.device() == Device::cpu ? "it was asked for" : "one product is not worth a plan";
  return {report};
}

}  // namespace

SpmvResult spmv(const Context& context, SparseView<float> matrix, View<const float> x, View<float> y) {
  return multiply_once(context, matrix, x, y);
}

SpmvResult spmv(const Context& context, SparseView<double> matrix, View<const double> x, View<double> y) {
  return multiply_once(context, matrix, x, y);
}

}  // namespace yoke
