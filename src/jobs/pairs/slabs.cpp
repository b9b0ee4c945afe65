#include "jobs/pairs/slabs.hpp"

#include <algorithm>

#include "runtime/ranks/collectives.hpp"

namespace yoke::detail {
namespace {

constexpr Index most_limit = Index{1} << 60;
constexpr Index first_width = 128;
constexpr Index most_growth = 8;  // from one limit to the next, since a bad start may mislead
constexpr double estimate_margin = 1.1;

// A GPU takes as long for a low slab as for one that fills it.
constexpr Index fewest_gpu_cells = Index{1} << 31;
constexpr Index sample_rows = 8192, least_gpu_rows = 65536;  // the second counts the engine's cells

Index diagonal_of(const Goal& goal) { return goal.column - goal.row; }

// The least that a path through a cell can cost.
Index least_through(const SlabTable& table, const Line& line, Index column, const Goal& goal) {
  return line.cost(column) + table.shape.gap * std::abs(diagonal_of(goal) - (column - line.row));
}

Index end_of_slab(const SlabTable& table, const Line& top, const Goal& goal, Index height) {
  return std::min(round_up(std::min(top.row + height, goal.row), table.shape.cell_rows), table.shape.rows);
}

class Doubling {
 public:
  Doubling(const Context& context, SlabTable& table)
      : context_(context),
        table_(table),
        shape_(table.shape),
        floor_(shape_.gap * std::abs(shape_.rows - shape_.columns)) {}

  std::optional<Index> run(Index most) {
    if (floor_ > most) return std::nullopt;
    for (Index excess = shape_.gap * first_width;;) {
      const Goal goal{shape_.rows, shape_.columns, std::min(floor_ + excess, most)};
      const bool is_on_gpu = uses_gpu(goal);
      const Index height = height_for(goal, is_on_gpu);
      const bool starts_with_sample =
          is_on_gpu && excess == shape_.gap * first_width && goal.row > 8 * sample_rows;
      if (!starts_with_sample && height >= goal.row)
        return within(table_.solve_whole(context_.for_part(done_, 1)), most);
      const Line line = pass(goal, starts_with_sample ? sample_rows : height, height);
      const bool has_end = line.row == goal.row && line.last() == goal.column;
      if (has_end && line.costs.back() <= goal.limit) return line.costs.back();
      if (goal.limit == most) return std::nullopt;
      const Index hope = has_end ? line.costs.back() - floor_ : std::max(2 * excess, estimate(line, goal));
      excess = uses_gpu({goal.row, goal.column, floor_ + hope}) ? hope : step_towards(hope, excess);
    }
  }

 private:
  static std::optional<Index> within(Index cost, Index most) {
    return cost <= most ? std::optional(cost) : std::nullopt;
  }
  Index width_of(const Goal& goal) const { return std::min(goal.limit / shape_.gap, shape_.columns); }

  // Ranks must cut the same slabs, whatever devices each has.
  bool uses_gpu(const Goal& goal) const {
    const bool own = would_use_gpu(goal);
    if (!is_shared(context_)) return own;
    const Context quiet = context_.unobserved();
    return std::ranges::max(all_gather(context_.ranks(), Monitor(quiet, "ranks", "items", 1), own ? 1 : 0)) >
           0;
  }

  bool would_use_gpu(const Goal& goal) const {
    if (context_.device() != Device::automatic) return context_.device() != Device::cpu;
    return width_of(goal) * (shape_.rows / shape_.cell_rows) >= fewest_gpu_cells && !context_.gpu_problem();
  }

  // A pass that stops short of the hope is likely to fail, so it is no wider than the next step needs.
  Index step_towards(Index hope, Index excess) const {
    const Index ceiling = std::max(most_growth * excess, shape_.gap * shape_.least_height);
    return hope <= ceiling ? hope : std::clamp(hope / (most_growth - 2), 2 * excess, ceiling);
  }

  // As if the rest of the table were like its start.
  Index estimate(const Line& line, const Goal& goal) const {
    Index least = most_limit;
    for (Index column = line.first; column <= line.last(); ++column)
      least = std::min(least, least_through(table_, line, column, goal));
    const double scale = estimate_margin * static_cast<double>(goal.row) / static_cast<double>(line.row);
    return static_cast<Index>(
        std::min(static_cast<double>(least - floor_) * scale, static_cast<double>(most_limit)));
  }

  Index height_for(const Goal& goal, bool is_on_gpu) const {
    if (is_on_gpu) return std::max(4 * width_of(goal), least_gpu_rows * shape_.cell_rows);
    return round_up(1 + width_of(goal) / (context_.threads() > 1 || is_shared(context_) ? 2 : 8),
                    shape_.least_height);
  }

  // Returns the row at which it ends, or at which nothing is left within the limit.
  Line pass(const Goal& goal, Index first_height, Index height) {
    Line line;
    while (line.row < goal.row) {
      const Index end = end_of_slab(table_, line, goal, line.row == 0 ? first_height : height);
      const Span columns = needed_columns(table_, line, goal, end);
      if (columns.empty()) break;
      const double from = done_;
      done_ = std::max(done_, static_cast<double>(end) / static_cast<double>(goal.row));
      line = table_.advance(context_.for_part(from, done_), line, end, columns.first, columns.end - 1);
    }
    return line;
  }

  const Context& context_;
  SlabTable& table_;
  const SlabTable::Shape shape_;
  const Index floor_;  // what the difference in length costs
  double done_ = 0;
};

}  // namespace

std::optional<Index> least_cost(const Context& context, SlabTable& table, std::optional<Index> most) {
  if (table.shape.gap > 0 && context.schedule() == Schedule::strips)
    return Doubling(context, table).run(most.value_or(2 * most_limit));
  const Index cost = table.solve_whole(context);
  return cost <= most.value_or(cost) ? std::optional(cost) : std::nullopt;
}

// There is a column to spare on each side, for a swap of two letters.
Span needed_columns(const SlabTable& table, const Line& top, const Goal& goal, Index end_row) {
  const auto is_live = [&](Index column) { return least_through(table, top, column, goal) <= goal.limit; };
  Index first = top.first, last = std::min(top.last(), goal.column);
  while (first <= last && !is_live(first)) ++first;
  if (first > last) return {};
  while (!is_live(last)) --last;
  // A path that goes out to a diagonal has to come back to the goal's.
  Index reach = lowest<Index>;
  for (Index column = first; column <= last; ++column)
    reach = std::max(reach, goal.limit - top.cost(column) + table.shape.gap * (column - top.row));
  const Index diagonal = (reach / table.shape.gap + diagonal_of(goal)) / 2 + 1;
  return {std::max(first - 1, top.first), std::min(end_row + diagonal, goal.column) + 1};
}

std::vector<Line> lines_to(const Context& context, SlabTable& table, Line top, const Goal& goal,
                           Index height) {
  std::vector<Line> lines;
  lines.reserve(static_cast<std::size_t>((goal.row - top.row) / height + 2));
  lines.push_back(std::move(top));
  while (lines.back().row < goal.row) {
    const Index end = end_of_slab(table, lines.back(), goal, height);
    const Span columns = needed_columns(table, lines.back(), goal, end);
    lines.push_back(table.advance(context, lines.back(), end, columns.first, columns.end - 1));
  }
  return lines;
}

std::vector<int> cells_above(const Line& top, Index first, Index last, std::span<const int> beyond) {
  const Index words = std::ssize(beyond), known = std::min(top.last(), last) - first;
  std::vector<int> cells(static_cast<std::size_t>((last - first) * words));
  auto next = std::copy_n(top.cells.begin() + (first - top.first) * words, known * words, cells.begin());
  while (next != cells.end()) {
    for (const int word : beyond) *next++ = word;
  }
  return cells;
}

Report run_slab(const Context& context, const Batch& batch, const Member& slab, const Single& how,
                bool is_top, std::vector<int>& cells) {
  Problem problem;
  problem.kernels = batch.table;
  problem.program = batch.wide.cpu_program;
  problem.is_alone = how.is_alone;
  problem.row_input = {const_cast<void*>(slab.x), slab.rows, 1, 1, batch.a.element_bytes, how.x_location};
  problem.column_input = {
      const_cast<void*>(slab.y), 1, slab.columns, slab.columns, batch.b.element_bytes, how.y_location};
  problem.last_row = {cells.data(), 1, slab.columns, slab.columns, batch.table->edge_bytes};
  if (!is_top) problem.top_edge = [&](void* edge) { std::ranges::copy(cells, static_cast<int*>(edge)); };
  settle(problem, std::nullopt);
  std::vector<char> last(static_cast<std::size_t>(batch.table->edge_bytes));
  return solve(context, problem, last.data()).report;
}

}  // namespace yoke::detail
