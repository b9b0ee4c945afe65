// The path through a table that is small enough to keep whole. The engine's strips and checkpoints would take
// several times as long to start on it.
//
// Each row takes two passes, as in row_scan.hpp: the pairs and the gaps down, in vectors, and then the gaps
// across.
#pragma once

#include <algorithm>
#include <memory>

#include "jobs/align/kernels.hpp"

namespace yoke::detail {

template <class Pairing>
class SmallTable {
  using Rule = TracedAlignment<int, Pairing>;
  using Cell = typename Rule::Cell;

 public:
  /// As `trace`, for bytes on the host.
  SmallTable(const Rule& rule, const TracedRequest& request)
      : rule_(rule),
        x_(static_cast<const std::uint8_t*>(request.x)),
        y_(static_cast<const std::uint8_t*>(request.y)),
        rows_(request.rows),
        columns_(request.columns),
        is_global_(request.radius.has_value()),
        band_(Band::around(request.radius.value_or(rows_ + columns_), rows_, columns_)),
        pitch_(std::min<Index>(columns_, band_.width + 1) + 2),
        numbers_(std::make_unique_for_overwrite<int[]>(static_cast<std::size_t>(3 * pitch_ * (rows_ + 1)))) {}

  Traced trace() {
    Place end{rows_, columns_};
    int most = lowest<int>;
    for (Index i = 0; i <= rows_; ++i) {
      const int best = fill(i);
      if (is_global_ || best <= most) continue;
      most = best;
      const int* row = &number(0, i, 1);
      end = {i, std::find(row, row + columns_, best) - row + 1};
    }
    return {cell(end.row, end.column).best, walk(end), {}};
  }

 private:
  // Rows and columns count from the border here. A row holds the band's cells, and one on each side.
  Span columns_of(Index i) const { return band_.columns(i).within({1, columns_ + 1}); }
  int& number(int part, Index i, Index j) const {
    return numbers_[static_cast<std::size_t>((3 * i + part) * pitch_ + j - columns_of(i).first + 1)];
  }
  Cell cell(Index i, Index j) const { return {number(0, i, j), number(1, i, j), number(2, i, j)}; }

  void set_border(Index i, Index j) {
    const Cell border = (i == 0 || j == 0) && band_.holds(i, j) ? rule_.border(i, j) : rule_.outside();
    number(0, i, j) = border.best;
    number(1, i, j) = border.down;
    number(2, i, j) = border.across;
  }

  // What the rule takes after the neighbours.
  auto with_inputs(Index i, Index j, auto function) const {
    if constexpr (HasScoreTable<Rule>) {
      return function(int{rule_.score_table.scores[detail::prepared(rule_, x_[i - 1]) +
                                                   detail::prepared_column(rule_, y_[j - 1])]});
    } else {
      return function(int{x_[i - 1]}, int{y_[j - 1]});
    }
  }

  // Returns the row's best score.
  int fill(Index i) {
    const auto [first, end] = columns_of(i);
    set_border(i, first - 1);
    set_border(i, end);
    if (i == 0) {
      for (Index j = first; j < end; ++j) set_border(0, j);
      return lowest<int>;
    }
    int *best = &number(0, i, first), *down = &number(1, i, first), *across = &number(2, i, first);
    const int *best_above = &number(0, i - 1, first), *down_above = &number(1, i - 1, first);
    const Gaps<int> gaps = rule_.gaps;
    const int floor = rule_.floor;
    const Index count = end - first;
#pragma GCC ivdep
    for (Index k = 0; k < count; ++k)
      best[k] = with_inputs(i, first + k,
                            [&](auto... inputs) { return rule_.paired(best_above[k - 1], inputs...); });
#pragma GCC ivdep
    for (Index k = 0; k < count; ++k) {
      down[k] = std::max(down_above[k] - gaps.next_down, best_above[k] - gaps.first_down);
      best[k] = std::max(std::max(best[k], floor), down[k]);
    }
    int most = lowest<int>;
    int gap = std::max(across[-1] - gaps.next_across, best[-1] - gaps.first_across);
    for (Index k = 0; k < count; ++k) {
      const int own = best[k];
      most = std::max(most, own);
      across[k] = gap;
      best[k] = std::max(own, gap);
      gap = std::max(gap - gaps.next_across, own - gaps.first_across);
    }
    return std::max(most, across[0]);
  }

  struct At {
    const SmallTable& table;
    Index i, j;

    Cell west() const { return table.cell(i, j - 1); }
    Cell north_west() const { return table.cell(i - 1, j - 1); }
    Cell north() const { return table.cell(i - 1, j); }
  };

  Path walk(Place end) const {
    Path path;
    path.steps.reserve(static_cast<std::size_t>(rows_ + std::min(rows_, columns_)));
    auto [i, j] = end;
    for (int part = 0; i > 0 && j > 0;) {
      const At at{*this, i, j};
      const Origin origin = with_inputs(
          i, j, [&](auto... inputs) { return rule_.origin(at, cell(at.i, at.j), part, inputs...); });
      if (origin.kind == Origin::Kind::start) break;
      path.steps.push_back({i - 1, j - 1, part, origin.from});
      i += rows_of(origin.from);
      j += yoke::columns_of(origin.from);
      part = origin.part;
    }
    path.start = {i - 1, j - 1};
    std::ranges::reverse(path.steps);
    return path;
  }

  const Rule& rule_;
  const std::uint8_t *x_, *y_;
  const Index rows_, columns_;
  const bool is_global_;
  const Band band_;
  const Index pitch_;
  const std::unique_ptr<int[]> numbers_;  // for each row: the best scores, the gaps down, and those across
};

}  // namespace yoke::detail
