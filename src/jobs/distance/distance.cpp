#include "yoke/jobs/distance.hpp"

#include "jobs/distance/edits.hpp"
#include "jobs/distance/short_pair.hpp"
#include "jobs/distance/word_table.hpp"
#include "jobs/pairs/passes.hpp"
#include "runtime/runtime.hpp"

namespace yoke {

// For SecondPass, which finds it by its argument.
static void each_field(PairDistance& result, auto&& visit) {
  visit(result.a, result.b, result.distance, result.is_beyond, result.length, result.b_part, result.cigar);
}

namespace detail {
namespace {

// A long text is searched in windows, side by side, if the pattern is too short to fill the lanes by itself.
constexpr Index window_letters = 8192;
constexpr Index most_windowed_rows = window_letters / 4;

class DistanceJob {
 public:
  DistanceJob(const Context& context, const PairLists& lists, const DistanceOptions& options)
      : options_(options), lists_(context, lists, options), members_(lists_.members()) {}

  Report run(const Context& context, const std::function<void(const PairDistance&)>& sink) const {
    const Batch& batch = lists_.kernels().batch;
    if (!options_.cigar && !options_.search) {
      PairDistance result;
      const auto pass_on = [&](Pair pair, const Nearest& found) {
        result.a = pair.a;
        result.b = pair.b;
        take(result, found);
        sink(result);
      };
      return score_pairs<Nearest>(context, batch, lists_.lists(), pass_on,
                                  [this](const Context& on, const Single& how, Nearest& found) {
                                    return solve_one(on, members_.order().at(how.item), how.is_alone, found);
                                  });
    }
    const SecondPass<PairDistance> second{members_, std::bind_front(&DistanceJob::finish, this), sink};
    return second.after<Nearest>(context, batch, lists_.lists(), std::bind_front(&DistanceJob::take, this));
  }

 private:
  // The rows that a first string's last word lacks.
  int lacking(Index a) const { return static_cast<int>(-members_.a().size(a) & (word_rows - 1)); }

  // Returns whether the distance is within the limit.
  bool take(PairDistance& result, const Nearest& found) const {
    const Index rows = members_.a().size(result.a), columns = members_.b().size(result.b);
    // With no rows, the last cell is one of the top border, which holds no score.
    const Index distance = rows == 0 ? (options_.search ? 0 : columns)
                                     : (options_.search ? found.least : found.score) - lacking(result.a);
    result.is_beyond = distance > options_.max_distance.value_or(distance);
    result.distance = result.is_beyond ? *options_.max_distance + 1 : distance;
    result.length = options_.metric == Metric::lcs && !result.is_beyond ? (rows + columns - distance) / 2 : 0;
    result.b_part = {0, result.is_beyond ? 0 : options_.search ? found.end : columns};
    return !result.is_beyond;
  }

  Report finish(const Context& context, PairDistance& result, bool is_scored, bool is_alone) const {
    if (is_scored) return find_edits(context, lists_, options_, is_alone, result);
    Nearest found{};
    Report report = solve_one(context.for_part(0, 0.5), {result.a, result.b}, is_alone, found);
    if (!take(result, found)) return report;
    // As for any path, a device's `work` stays its part of the first pass.
    for (DeviceReport part :
         find_edits(context.with_progress({}), lists_, options_, is_alone, result).devices) {
      part.work = 0;
      if (report.work_on(part.kind) > 0) add_part(report, part);
    }
    return report;
  }

  Report solve_one(const Context& context, Pair pair, bool is_alone, Nearest& found) const {
    WordTable table(lists_, pair, is_alone);
    const auto [rows, columns] = std::pair(table.shape.rows, table.shape.columns);
    if (options_.search && columns > 2 * window_letters && rows > 0 && rows <= most_windowed_rows)
      return search_in_windows(context, pair, found);
    if (options_.search || rows == 0 || columns == 0) {
      found = table.solve_from(context, 0);
    } else {
      const std::optional<Index> distance = least_cost(context, table, options_.max_distance);
      found.score = static_cast<int>(distance ? *distance : *options_.max_distance + 1) + lacking(pair.a);
    }
    return std::move(table.report);
  }

  // The nearest part is at most twice as long as the pattern, so some window holds all of it.
  Report search_in_windows(const Context& context, Pair pair, Nearest& found) const {
    const Index rows = members_.a().size(pair.a), columns = members_.b().size(pair.b);
    const Index words = divide_up(rows, word_rows);
    const Index step = std::clamp(columns / 128, 2 * rows, window_letters - 2 * rows),
                length = step + 2 * rows;
    const Index count = (columns - length) / step + 1;
    const PairLists windows{PairOrder::Kind::across,
                            {lists_.word(pair.a, 0),
                             words,
                             lists_.lists().a.element_bytes,
                             Location::host(),
                             1,
                             {},
                             words,
                             words},
                            {members_.b().data(pair.b),
                             columns,
                             members_.b().element_bytes,
                             Location::host(),
                             count,
                             {},
                             length,
                             step,
                             true}};
    found = {0, highest<int>, 0};
    const auto offer = [&](Index first, const Nearest& part) {
      const auto end = static_cast<int>(first + part.end);
      if (std::pair(part.least, end) < std::pair(found.least, found.end)) found = {0, part.least, end};
    };
    Report report =
        score_pairs<Nearest>(context, lists_.kernels().batch, windows,
                             [&](Pair window, const Nearest& part) { offer(window.b * step, part); });
    offer(count * step,
          WordTable(lists_, pair, true).solve_from(context.on(Device::cpu).unobserved(), count * step));
    return report;
  }

  const DistanceOptions& options_;
  const WordLists lists_;
  const Members& members_;
};

Report run_distances(const Context& context, const PairLists& lists,
                     const std::function<void(const PairDistance&)>& sink, const DistanceOptions& options) {
  if (options.max_distance.value_or(0) < 0) throw Error("distance: max_distance cannot be negative");
  if (options.search && options.metric == Metric::lcs)
    throw Error("distance: a search cannot use Metric::lcs");
  return as_one_call(context, "distance",
                     [&](const Context& on) { return DistanceJob(on, lists, options).run(on, sink); });
}

}  // namespace
}  // namespace detail

DistanceResult distance(const Context& context, Letters a, Letters b, const DistanceOptions& options) {
  if (auto quick = detail::short_distance(context, a, b, options)) return *std::move(quick);
  // Another rank may have taken that way.
  if (context.ranks().count() > 1 && std::max(a.size, b.size) <= detail::most_short_letters)
    return distance(context.with_ranks({}), a, b, options);
  DistanceResult result;
  const auto keep = [&](const Distance& found) { static_cast<Distance&>(result) = found; };
  result.report = detail::run_distances(context, detail::lists_of(a, b), keep, options);
  return result;
}

Report distances(const Context& context, const LetterPairs& pairs,
                 const std::function<void(const PairDistance&)>& sink, const DistanceOptions& options) {
  return detail::run_distances(context, pairs.lists, sink, options);
}

}  // namespace yoke
