#include "table/ranks/rank_plan.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/ranks/collectives.hpp"

namespace yoke::detail {
namespace {

constexpr Index fewest_shared_cells = Index{1} << 22;
constexpr Index most_rounds = 16;
constexpr Index range_unit = 64;
constexpr Index fewest_range_columns = 512;

/// What a rank's devices can do.
struct Strength {
  double rate = 0;
  Index rows_to_fill = 0;
  Index unit = 1;  // a band of fewer rows takes as long
};

// By the model alone: equal machines then get equal parts, whatever has disturbed their timings.
Strength strength_of(const Model& model, const std::vector<Worker>& workers, const Problem& part) {
  Strength strength;
  for (Worker worker : workers) {
    worker.pace = 1;
    strength.rate += 1 / model.seconds(worker, part.rows, part.columns);
    if (!part.kernels->in_strips) continue;
    strength.rows_to_fill += model.rows_to_fill(worker);
    strength.unit = std::max<Index>(strength.unit, model.kernel(worker, part.rows).height);
  }
  return strength;
}

// At least one for each.
std::vector<Index> apportion(Index units, const std::vector<Strength>& all) {
  double rate = 0;
  for (const Strength& each : all) rate += each.rate;
  std::vector<Index> counts;
  for (const Strength& each : all) {
    const Index others = std::ssize(all) - std::ssize(counts) - 1;
    const Index fair = std::llround(static_cast<double>(units) * each.rate / rate);
    counts.push_back(others == 0 ? units : std::clamp<Index>(fair, 1, units - others));
    units -= counts.back();
    rate -= each.rate;
  }
  return counts;
}

std::vector<Rectangle> bands_of(const Problem& problem, const std::vector<Strength>& all) {
  Index unit = std::ranges::max(all, {}, &Strength::unit).unit;
  if (problem.rows < unit * std::ssize(all)) unit = 1;
  const std::vector<Index> units = apportion(divide_up(problem.rows, unit), all);
  Index rounds = problem.kernels->reads_above ? most_rounds : 1;
  for (std::size_t k = 0; k < all.size(); ++k)
    rounds = std::min(rounds, std::max<Index>(1, units[k] / divide_up(all[k].rows_to_fill, unit)));
  std::vector<Rectangle> bands;
  Index row = 0;
  for (Index round = 0; round < rounds; ++round) {
    for (const Index count : units) {
      const Index end = row + unit * (count * (round + 1) / rounds - count * round / rounds);
      bands.push_back({{std::exchange(row, end), std::min(end, problem.rows)}, {0, problem.columns}});
    }
  }
  return bands;
}

std::vector<Rectangle> ranges_of(const Problem& problem, const std::vector<Strength>& all) {
  std::vector<Rectangle> ranges;
  Index column = 0;
  for (const Index count : apportion(problem.columns / range_unit, all)) {
    ranges.push_back({{0, problem.rows}, {column, column + count * range_unit}});
    column += count * range_unit;
  }
  ranges.back().columns.end = problem.columns;
  return ranges;
}

}  // namespace

bool is_for_ranks(const Context& context, const Problem& problem) {
  return is_shared(context) && !problem.is_alone &&
         cells_in(problem, whole_table(problem)) >= fewest_shared_cells;
}

std::optional<std::string> why_not_shared(const Context& context, const Problem& problem) {
  const Index ranks = context.ranks().count();
  const bool is_thin =
      problem.kernels->in_strips ? problem.rows < ranks : problem.columns < ranks * fewest_range_columns;
  const bool is_narrow = 2 * cells_in(problem, whole_table(problem)) < problem.rows * problem.columns;
  const char* what = problem.path != nullptr                  ? "a table with a path"
                     : context.schedule() == Schedule::fronts ? "the fronts schedule"
                     : is_narrow                              ? "a band of less than half its table"
                     : is_thin                                ? "so thin a table"
                                                              : nullptr;
  if (what == nullptr) return std::nullopt;
  return std::string("ranks cannot share ") + what + ", so each ran all of it";
}

Problem typical_part(const Ranks& ranks, const Problem& problem) {
  Problem part = problem;
  Index& side = problem.kernels->in_strips ? part.rows : part.columns;
  side = divide_up(side, ranks.count());
  return part;
}

RankPlan plan_ranks(const Ranks& ranks, const Monitor& monitor, const Model& model,
                    std::vector<Worker>& workers) {
  const Problem& problem = model.problem();
  const Kernels& kernels = *problem.kernels;
  require_same(ranks, monitor, "table",
               {problem.rows, problem.columns, kernels.edge_bytes, kernels.in_strips ? 1 : 0,
                problem.cell_output.element_bytes, problem.last_row.element_bytes});
  const std::vector<Strength> all =
      all_gather(ranks, monitor, strength_of(model, workers, typical_part(ranks, problem)));
  RankPlan rank_plan{ranks, kernels.in_strips ? bands_of(problem, all) : ranges_of(problem, all), {}};

  Plan& plan = rank_plan.plan;
  for (std::size_t k = 0; k < rank_plan.pieces.size(); ++k) {
    const Rectangle piece = rank_plan.pieces[k];
    if (rank_plan.owner(k) == ranks.rank()) {
      const Plan own = make_plan(model, problem, workers, piece);
      plan.shares.insert(plan.shares.end(), own.shares.begin(), own.shares.end());
      plan.exchange_rows = own.exchange_rows;
    } else if (kernels.in_strips && (plan.shares.empty() || plan.shares.back().worker != nullptr)) {
      plan.shares.push_back({nullptr, piece});
    }
  }
  if (!kernels.in_strips)
    plan.exchange_rows = std::ranges::min(all_gather(ranks, monitor, plan.exchange_rows));
  return rank_plan;
}

}  // namespace yoke::detail
