#include "yoke/jobs/dtw.hpp"

#include <cmath>

#include "jobs/dtw/kernels.hpp"
#include "jobs/dtw/points.hpp"
#include "jobs/pairs/passes.hpp"

namespace yoke {

// For SecondPass, which finds it by its argument.
static void each_field(PairDtw& result, auto&& visit) {
  visit(result.a, result.b, result.distance, result.b_part, result.path);
}

namespace detail {
namespace {

using Sink = std::function<void(const PairDtw&)>;

constexpr double fewest_gpu_differences = 1e9;  // of points; fewer are not worth a copy, or a GPU's start

template <class Points, class Input>
class DtwJob {
  using Cell = typename Points::Cell;
  using Kernels = WarpingKernels<Points, Input>;

 public:
  DtwJob(const Points& points, const PairLists& lists, const DtwOptions& options)
      : points_(points),
        lists_(lists),
        members_(lists.kind, lists.a, lists.b, std::nullopt),
        options_(options) {}

  Report run(const Context& context, const Sink& sink) const {
    SecondPass<PairDtw> second{members_, {}, sink};
    if (options_.path) second.finish = std::bind_front(&DtwJob::finish, this, true);
    if (options_.top) {
      return second.best_of_each(context, *options_.top, std::bind_front(&DtwJob::measure_all<Sink>, this),
                                 [](const Dtw& x, const Dtw& y) { return x.distance < y.distance; });
    }
    if (!options_.path) return measure_all(context, sink);
    if (options_.search) return second.alone(context);
    // The batch tells the long pairs from the short, and is a small part of the time beside their paths.
    return second.template after<Cell>(context, Kernels::batch(points_, options_.window), lists_,
                                       [](PairDtw& /*result*/, Cell /*sum*/) { return true; });
  }

  /// With no paths, and all pairs.
  template <class Take>
  Report measure_all(const Context& context, const Take& sink) const {
    if (options_.search)
      return SecondPass<PairDtw>{members_, std::bind_front(&DtwJob::finish, this, false), sink}.alone(
          context);
    PairDtw result;
    const bool has_band = options_.window || std::is_same_v<Points, OfPoints>;
    return score_pairs<Cell>(has_band ? context.with_schedule(Schedule::strips) : context,
                             Kernels::batch(points_, options_.window), lists_, [&](Pair pair, Cell sum) {
                               result.a = pair.a;
                               result.b = pair.b;
                               result.distance = std::sqrt(double{sum});
                               result.b_part = {0, members_.b().size(pair.b)};
                               sink(result);
                             });
  }

 private:
  // A search needs the path for its start.
  Report finish(bool keeps_path, const Context& context, PairDtw& result, bool /*is_scored*/,
                bool is_alone) const {
    const Index rows = members_.a().size(result.a), columns = members_.b().size(result.b);
    std::optional<double> least;
    PathRequest path;
    if (options_.search) {
      path.last_column = [&](const void* row, Index size) {
        const auto* sums = static_cast<const Cell*>(row);
        const Cell* best = std::min_element(sums, sums + size);
        least = *best;
        return best - sums;
      };
    }
    const TracedRequest request{members_.a().data(result.a),
                                members_.b().data(result.b),
                                rows,
                                columns,
                                lists_.a.location,
                                lists_.b.location,
                                is_alone,
                                options_.window.value_or(rows + columns),
                                &path};
    Warped warped =
        Kernels::trace(context.with_schedule(Schedule::strips), points_, options_.search, request);
    result.distance = std::sqrt(least.value_or(warped.last));
    const std::vector<PathStep> steps = warped.path ? std::move(warped.path->steps) : std::vector<PathStep>();
    result.b_part = !options_.search ? Interval{0, columns}
                    : steps.empty()  ? Interval{}
                                     : Interval{steps.front().column, steps.back().column + 1};
    if (!keeps_path) return std::move(warped.report);
    result.path.reserve(steps.size());
    for (const PathStep& step : steps) result.path.push_back({step.row, step.column});
    return std::move(warped.report);
  }

  const Points points_;
  const PairLists lists_;
  const Members members_;
  const DtwOptions& options_;
};

// Of a list on the host.
template <class T>
void check_series(const Side& side, Index count, const char* name, Index dimensions) {
  for (Index k = 0; k < count; ++k) {
    const std::span values(static_cast<const T*>(side.data(k)), static_cast<std::size_t>(side.size(k)));
    const auto fail = [&](const std::string& what) {
      throw Error("dtw: series " + std::to_string(k) + " of " + name + " has " + what);
    };
    if (side.size(k) % dimensions != 0)
      fail(std::to_string(side.size(k)) + " numbers, which are no whole points of " +
           std::to_string(dimensions));
    const auto fault = std::ranges::find_if(values, [](T value) { return !std::isfinite(value); });
    if (fault == values.end()) continue;
    fail((std::isnan(*fault) ? "a NaN at point " : "an infinity at point ") +
         std::to_string((fault - values.begin()) / dimensions));
  }
}

Report warp_points(const Context& context, PointLists lists, double differences, const Sink& sink,
                   const DtwOptions& options) {
  Device device = context.device();
  if (device == Device::automatic && (differences < fewest_gpu_differences || context.gpu_problem()))
    device = Device::cpu;
  Report report;
  try {
    if (device != Device::cpu) lists.share_with_gpus(context);
  } catch (const DeviceError& error) {
    if (device != Device::automatic) throw;
    device = Device::cpu;
    report.notes.push_back(std::string("the GPU could not take the series: ") + error.what());
  }
  report += DtwJob<OfPoints, Index>(lists.points(), lists.lists(), options).run(context.on(device), sink);
  if (device != context.device()) report.reason = "the series are small, or there is no GPU for them";
  return report;
}

template <class T>
Report warp(const Context& context, const Pairs<T>& pairs, const Sink& sink, const DtwOptions& options) {
  if (options.dimensions < 1) throw Error("dtw: dimensions must be at least 1");
  if (options.window.value_or(0) < 0) throw Error("dtw: a window cannot be negative");
  if (options.window && options.search) throw Error("dtw: a search cannot have a window");
  if (options.top.value_or(1) < 1) throw Error("dtw: top must be at least 1");
  return as_one_call(context, "dtw", [&](const Context& on) {
    const PairLists given{pairs.kind, pairs.a, pairs.b};
    OwnedLists lists(given);
    const Members& members = lists.members();
    require_shorter("dtw", members, 29);
    bool is_checked = false;
    const auto check = [&] {
      is_checked = true;
      lists.bring_to_host(on);
      check_series<T>(members.a(), pairs.a.count, "a", options.dimensions);
      check_series<T>(members.b(), pairs.b.count, "b", options.dimensions);
    };
    if (options.dimensions == 1 && !options.path && !options.search && !options.top) {
      // Every path crosses each row and column, so a number that is not finite shows in the distance. Looking
      // for one beforehand would take longer than a GPU's whole batch.
      return DtwJob<OfNumbers<T>, T>({}, given, options).measure_all(on, [&](const PairDtw& result) {
        if (!std::isfinite(result.distance) && !is_checked) check();
        sink(result);
      });
    }
    check();
    if (options.dimensions == 1) return DtwJob<OfNumbers<T>, T>({}, lists.lists(), options).run(on, sink);
    const auto differences = static_cast<double>(members.cells_before(members.order().count())) /
                             static_cast<double>(options.dimensions);
    return warp_points(on, PointLists(lists, options.dimensions, T{}), differences, sink, options);
  });
}

template <class T>
DtwResult warp_one(const Context& context, View<const T> a, View<const T> b, const DtwOptions& options) {
  DtwResult result;
  const auto keep = [&](const Dtw& found) { static_cast<Dtw&>(result) = found; };
  result.report = warp(context, one_against(a, MatrixView(b.data, 1, b.size, b.location)), keep, options);
  return result;
}

}  // namespace
}  // namespace detail

DtwResult dtw(const Context& context, View<const double> a, View<const double> b, const DtwOptions& options) {
  return detail::warp_one(context, a, b, options);
}
DtwResult dtw(const Context& context, View<const float> a, View<const float> b, const DtwOptions& options) {
  return detail::warp_one(context, a, b, options);
}

Report dtw_distances(const Context& context, const Pairs<double>& pairs, const detail::Sink& sink,
                     const DtwOptions& options) {
  return detail::warp(context, pairs, sink, options);
}
Report dtw_distances(const Context& context, const Pairs<float>& pairs, const detail::Sink& sink,
                     const DtwOptions& options) {
  return detail::warp(context, pairs, sink, options);
}

}  // namespace yoke
