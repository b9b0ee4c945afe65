// Goes back through a table from its last cell. A part that is too large to keep is cut into slabs, which are
// taken from the bottom up, each with the cell at which the path leaves it as its goal. That cell's cost is
// known, so little but the path's neighbourhood is computed again.
#include "jobs/distance/edits.hpp"

#include <algorithm>
#include <bit>

#include "jobs/distance/step_back.hpp"
#include "jobs/distance/word_table.hpp"

namespace yoke::detail {
namespace {

constexpr Index most_kept_words = Index{1} << 22;
constexpr Index slabs_per_part = 16;

// A part that keeps all its cells. Each slab is one row of words.
class Patch final : public WordTable {
 public:
  Patch(const Context& context, const WordLists& lists, Pair pair, Line top, const Goal& goal)
      : WordTable(lists, pair, true) {
    lines_ = lines_to(context, *this, std::move(top), goal, word_rows);
  }

  Index top_row() const { return lines_.front().row; }

  /// Negative for a cell that no path to the goal crosses.
  Index cost(Index row, Index column) const {
    const auto k = static_cast<std::size_t>(divide_up(row - top_row(), word_rows));
    const Line& line = lines_[k];
    if (row == 0 && column > line.last()) return line.costs.back() + column - line.last();
    if (column < line.first || column > line.last()) return -1;
    if (row == line.row || column == line.first) return line.cost(column) - (line.row - row);
    const Slopes slopes = slopes_[k - 1][static_cast<std::size_t>(column - line.first - 1)];
    const Bits below = ((Bits{1} << (line.row - row)) - 1) << (row - lines_[k - 1].row);
    return line.cost(column) - std::popcount(slopes.rises & below) + std::popcount(slopes.falls & below);
  }

 private:
  void compute(const Context& /*context*/, const Line& /*top*/, const Member& slab,
               std::vector<int>& cells) override {
    slopes_.push_back(std::make_unique_for_overwrite<Slopes[]>(static_cast<std::size_t>(slab.columns)));
    lists().kernels().fill_row(slab.x, slab.y, slab.columns, cells.data(), slopes_.back().get());
  }

  std::vector<std::unique_ptr<Slopes[]>> slopes_;
  std::vector<Line> lines_;
};

class Walker {
 public:
  Walker(const WordLists& lists, Metric metric, bool is_alone, const PairDistance& result)
      : table(lists, {result.a, result.b}, is_alone),
        at{table.shape.rows, result.b_part.end, result.distance},
        lists_(lists),
        pair_{result.a, result.b},
        metric_(metric) {}

  /// Up to a row, or with a swap to the one above it.
  void go_to(const Context& context, Line top) {
    const Index rows = at.row - top.row;
    if (rows <= 0) return;
    const Index width = needed_columns(table, top, at, top.row + word_rows).size();
    if (rows <= word_rows || (rows <= WordTable::strip_rows && rows / word_rows * width <= most_kept_words))
      return walk(Patch(context, lists_, pair_, std::move(top), at));
    const Index height = round_up(divide_up(rows, slabs_per_part),
                                  rows > WordTable::strip_rows ? WordTable::strip_rows : word_rows);
    std::vector<Line> lines = lines_to(context, table, std::move(top), at, height);
    for (; !lines.empty(); lines.pop_back()) go_to(context.on(Device::cpu), std::move(lines.back()));
  }

  WordTable table;
  Goal at;
  Cigar backward;

 private:
  void walk(const Patch& patch) {
    const Side &a = lists_.members().a(), &b = lists_.members().b();
    const void *x = a.data(pair_.a), *y = b.data(pair_.b);
    const auto cost = [&](Index row, Index column) { return patch.cost(row, column); };
    while (at.row > patch.top_row()) {
      const bool are_equal = at.column > 0 && code_at(a, x, at.row - 1) == code_at(b, y, at.column - 1);
      step_back(at, are_equal, metric_, cost, backward);
    }
  }

  const WordLists& lists_;
  Pair pair_;
  Metric metric_;
};

}  // namespace

Report find_edits(const Context& context, const WordLists& lists, const DistanceOptions& options,
                  bool is_alone, PairDistance& result) {
  Walker walker(lists, options.metric, is_alone, result);
  Line top;
  if (options.search) {
    top.first = std::max<Index>(0, walker.at.column - walker.at.row - result.distance - 1);
    top.costs.resize(static_cast<std::size_t>(walker.at.column - top.first + 1));
    top.cells.resize((top.costs.size() - 1) * lists.kernels().rising.size());
  }
  walker.go_to(context.with_schedule(Schedule::strips), std::move(top));
  options.search ? void(result.b_part.first = walker.at.column)
                 : append(walker.backward, 'D', walker.at.column);
  if (options.cigar) result.cigar.assign(walker.backward.rbegin(), walker.backward.rend());
  return std::move(walker.table.report);
}

}  // namespace yoke::detail
