// One pair's global table, a slab at a time.
#pragma once

#include "jobs/align/scheme.hpp"
#include "jobs/pairs/slabs.hpp"

namespace yoke::detail {

/// A cell's cost is twice what its number lacks of the most that so many letters could gain.
class GlobalTable final : public SlabTable {
 public:
  GlobalTable(const Scheme& scheme, const OwnedLists& lists, Pair pair, bool is_alone)
      : SlabTable({lists.members().a().size(pair.a), lists.members().b().size(pair.b), scheme.most_gain(), 1,
                   1024}),
        scheme_(scheme),
        x_(static_cast<const std::uint8_t*>(lists.members().a().data(pair.a))),
        y_(static_cast<const std::uint8_t*>(lists.members().b().data(pair.b))),
        how_{lists.lists().a.location, lists.lists().b.location, is_alone, 0} {}

  Index cost_of(Index number, Index row, Index column) const {
    return shape.gap * (row + column) - 2 * number;
  }
  Index number_of(Index cost, Index row, Index column) const {
    return (shape.gap * (row + column) - cost) / 2;
  }

  // Beside a slab, a cell is one gap away from the nearest that is known.
  Line advance(const Context& context, const Line& top, Index end_row, Index first, Index last) override {
    const auto open = static_cast<int>(scheme_.open());
    const auto number_at = [&](Index column) {
      return static_cast<int>(number_of(top.cost(column), top.row, column));
    };
    const int side = first == 0 ? -open : number_at(first) - open;
    const std::array beyond{number_at(top.last()) - open, number_at(top.last()) - open};
    Line line{end_row, first, {cost_of(side, end_row, first)}, cells_above(top, first, last, beyond)};
    report += run_slab(context, scheme_.global_batch(number_at(first), side),
                       {x_ + top.row, y_ + first, end_row - top.row, last - first, nullptr}, how_,
                       top.row == 0, line.cells);
    line.costs.reserve(static_cast<std::size_t>(last - first + 1));
    for (std::size_t k = 0; k < line.cells.size(); k += beyond.size())
      line.costs.push_back(cost_of(line.cells[k], end_row, line.last() + 1));
    return line;
  }

  Index solve_whole(const Context& context) override {
    int number = 0;
    report += run_whole(context, scheme_.batch(), {x_, y_, shape.rows, shape.columns, nullptr}, how_, number);
    return cost_of(number, shape.rows, shape.columns);
  }

 private:
  const Scheme& scheme_;
  const std::uint8_t *x_, *y_;
  Single how_;
};

}  // namespace yoke::detail
