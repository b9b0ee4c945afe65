#include "yoke/jobs/align.hpp"

#include "jobs/align/global_table.hpp"
#include "jobs/pairs/cigar_runs.hpp"
#include "jobs/pairs/passes.hpp"
#include "runtime/stopwatch.hpp"

namespace yoke {

// For SecondPass, which finds it by its argument.
static void each_field(PairAlignment& result, auto&& visit) {
  visit(result.a, result.b, result.score, result.a_part, result.b_part, result.cigar);
}

namespace detail {
namespace {

using Sink = std::function<void(const PairAlignment&)>;

constexpr Index most_whole_side = 2048;  // a table with a side of no more gains nothing by a band
constexpr Index most_tiny_cells = 1024;
constexpr Index first_radius = 256, radius_growth = 8;

class AlignJob {
 public:
  AlignJob(const Context& context, const PairLists& lists, const AlignOptions& options)
      : options_(options), lists_(lists), scheme_(context, options, lists_), members_(lists_.members()) {}

  Report run(const Context& context, const Sink& sink) const {
    if (is_one_tiny_pair(context)) return run_tiny(context, sink);
    SecondPass<PairAlignment> second{members_, {}, sink};
    if (!options_.score_only) second.finish = std::bind_front(&AlignJob::finish, this, true);
    if (options_.top) {
      return second.best_of_each(context, *options_.top, std::bind_front(&AlignJob::score_all, this),
                                 [](const Alignment& x, const Alignment& y) { return x.score > y.score; });
    }
    if (options_.score_only) return score_all(context, sink);
    if (!scheme_.has_batch()) return second.alone(context);
    return second.after<int>(
        context, scheme_.batch(), lists_.lists(), [this](PairAlignment& result, int number) {
          result.score =
              scheme_.batch_score_of(number, members_.a().size(result.a), members_.b().size(result.b));
          return true;
        });
  }

 private:
  bool is_one_tiny_pair(const Context& context) const {
    const auto& [kind, a, b] = lists_.lists();
    const bool takes_cpu = context.device() == Device::cpu || context.device() == Device::automatic;
    return takes_cpu && !is_shared(context) && context.schedule() == Schedule::strips && a.count == 1 &&
           members_.order().count() == 1 && a.location.is_host() && b.location.is_host() &&
           scheme_.has_batch() &&
           Span{1, most_tiny_cells + 1}.holds(members_.longest_a() * members_.longest_b());
  }

  // Its whole table and its path take less time than setting out a batch.
  Report run_tiny(const Context& context, const Sink& sink) const {
    const Stopwatch stopwatch;
    PairAlignment result;
    Report report = finish(true, context, result, false, true);
    report.devices.front().busy_seconds = stopwatch.seconds() / context.threads();
    if (options_.score_only) static_cast<Alignment&>(result) = {result.score};
    sink(result);
    return report;
  }

  Report score_all(const Context& context, const Sink& sink) const {
    if (!scheme_.has_batch())
      return SecondPass<PairAlignment>{members_, std::bind_front(&AlignJob::finish, this, false), sink}.alone(
          context);
    PairAlignment result;
    const auto pass_on = [&](Pair pair, int number) {
      result.a = pair.a;
      result.b = pair.b;
      result.score = scheme_.batch_score_of(number, members_.a().size(pair.a), members_.b().size(pair.b));
      sink(result);
    };
    return score_pairs<int>(context, scheme_.batch(), lists_.lists(), pass_on,
                            [this](const Context& on, const Single& how, int& number) {
                              return by_doubling(on, members_.order().at(how.item), how.is_alone, number);
                            });
  }

  // Does nothing where that would gain nothing.
  std::optional<Report> by_doubling(const Context& context, Pair pair, bool is_alone, int& number) const {
    GlobalTable table(scheme_, lists_, pair, is_alone);
    const auto [rows, columns] = std::pair(table.shape.rows, table.shape.columns);
    if (scheme_.mode() != AlignMode::global || !scheme_.has_batch() ||
        std::min(rows, columns) <= most_whole_side)
      return std::nullopt;
    number = static_cast<int>(table.number_of(*least_cost(context, table, std::nullopt), rows, columns));
    return std::move(table.report);
  }

  // No global path that scores so much leaves a band of this radius.
  Index radius_for(Index score, Index rows, Index columns) const {
    const Index gain = scheme_.most_gain();
    if (gain == 0) return rows + columns;
    return std::min(rows, columns) - std::max<Index>(scheme_.number_of(score, rows, columns), 0) / gain;
  }

  Report finish(bool wants_path, const Context& context, PairAlignment& result, bool is_scored,
                bool is_alone) const {
    const PathRequest path;
    TracedRequest request{members_.a().data(result.a), members_.b().data(result.b),
                          members_.a().size(result.a), members_.b().size(result.b)};
    const Index rows = request.rows, columns = request.columns;
    if (rows == 0 || columns == 0) {
      result.score = scheme_.score_of_empty(rows, columns);
      if (wants_path) take_path({{rows - 1, columns - 1}, {}}, result);
      return {};
    }
    request.is_alone = is_alone;
    Report report;
    const Context strips = context.with_schedule(Schedule::strips);
    const auto trace = [&](const Context& on) {
      Traced traced = scheme_.trace(on, request, members_.a().element_bytes);
      result.score = scheme_.score_of(traced.score, rows, columns);
      report += traced.report;
      return std::move(traced.path);
    };

    if (scheme_.mode() == AlignMode::global) {
      int number = 0;
      if (auto doubled =
              is_scored ? std::nullopt
                        : by_doubling(context.for_part(0, 0.3), {result.a, result.b}, is_alone, number)) {
        report = *std::move(doubled);
        result.score = scheme_.score_of(number, rows, columns);
        is_scored = true;
      }
      // The best path in a band tells how wide a band is enough.
      for (Index radius = first_radius; !is_scored && radius * radius_growth < std::min(rows, columns);
           radius *= radius_growth) {
        request.radius = radius;
        trace(strips.with_progress({}));
        is_scored = radius_for(result.score, rows, columns) <= radius * radius_growth;
        if (!wants_path && radius_for(result.score, rows, columns) <= radius) return report;
      }
      if (is_scored && wants_path && take_if_gapless(result)) return report;
      request.radius = is_scored ? radius_for(result.score, rows, columns) : rows + columns;
    }
    if (wants_path) request.path = &path;
    if (const std::optional<Path> found = trace(strips.for_part(0.3, 1))) take_path(*found, result);
    // A semiglobal path may also end before the first column, where the table has no cells.
    if (wants_path && scheme_.mode() == AlignMode::semiglobal &&
        result.score == scheme_.score_of_empty(rows, 0))
      static_cast<Alignment&>(result) = {result.score, {0, rows}, {}, {{'I', rows}}};
    return report;
  }

  // With ties broken as they are, a global alignment has no gap unless it needs one.
  bool take_if_gapless(PairAlignment& result) const {
    const Side &a = members_.a(), &b = members_.b();
    const Index size = a.size(result.a);
    if (size != b.size(result.b)) return false;
    const void *x = a.data(result.a), *y = b.data(result.b);
    Index score = 0;
    for (Index k = 0; k < size; ++k) score += scheme_.pair_score(code_at(a, x, k), code_at(b, y, k));
    if (score != result.score) return false;
    for (Index k = 0; k < size; ++k) append(result.cigar, operation(code_at(a, x, k), code_at(b, y, k)));
    result.a_part = result.b_part = {0, size};
    return true;
  }

  char operation(std::uint32_t x, std::uint32_t y) const { return scheme_.are_equal(x, y) ? '=' : 'X'; }

  void take_path(const Path& path, PairAlignment& result) const {
    const Side &a = members_.a(), &b = members_.b();
    const void *x = a.data(result.a), *y = b.data(result.b);
    const PathStep& end = path.steps.empty() ? path.start : path.steps.back();
    result.a_part = {scheme_.mode() == AlignMode::local ? path.start.row + 1 : 0, end.row + 1};
    result.b_part = {scheme_.mode() == AlignMode::global ? 0 : path.start.column + 1, end.column + 1};
    append(result.cigar, 'I', path.start.row + 1 - result.a_part.first);
    append(result.cigar, 'D', path.start.column + 1 - result.b_part.first);
    for (const PathStep& step : path.steps) {
      append(result.cigar, step.from == north ? 'I'
                           : step.from == west
                               ? 'D'
                               : operation(code_at(a, x, step.row), code_at(b, y, step.column)));
    }
    for (Interval* part : {&result.a_part, &result.b_part}) {
      if (part->empty()) *part = {};
    }
  }

  const AlignOptions& options_;
  OwnedLists lists_;
  const Scheme scheme_;
  const Members& members_;
};

Report run_alignments(const Context& context, const PairLists& lists, const Sink& sink,
                      const AlignOptions& options) {
  if (options.top.value_or(1) < 1) throw Error("align: top must be at least 1");
  return as_one_call(context, "align",
                     [&](const Context& on) { return AlignJob(on, lists, options).run(on, sink); });
}

}  // namespace
}  // namespace detail

AlignResult align(const Context& context, Letters a, Letters b, const AlignOptions& options) {
  AlignResult result;
  const auto keep = [&](const Alignment& found) { static_cast<Alignment&>(result) = found; };
  result.report = detail::run_alignments(context, detail::lists_of(a, b), keep, options);
  return result;
}

Report alignments(const Context& context, const LetterPairs& pairs,
                  const std::function<void(const PairAlignment&)>& sink, const AlignOptions& options) {
  return detail::run_alignments(context, pairs.lists, sink, options);
}

}  // namespace yoke
