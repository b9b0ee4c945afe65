// One pair's table of words, a slab at a time.
#pragma once

#include "jobs/distance/word_lists.hpp"
#include "jobs/pairs/slabs.hpp"

namespace yoke::detail {

class WordTable : public SlabTable {
 public:
  static constexpr Index strip_rows = 8192;  ///< In one of the CPU's strips.

  WordTable(const WordLists& lists, Pair pair, bool is_alone)
      : SlabTable(
            {lists.members().a().size(pair.a), lists.members().b().size(pair.b), 1, word_rows, strip_rows}),
        lists_(lists),
        pair_(pair),
        how_{Location::host(), lists.lists().b.location, is_alone, 0} {}

  Line advance(const Context& context, const Line& top, Index end_row, Index first, Index last) override {
    const WordKernels& kernels = lists_.kernels();
    const Index rows = end_row - top.row, words = divide_up(rows, word_rows);
    Line line{end_row, first, {}, cells_above(top, first, last, kernels.rising)};
    compute(context, top,
            {lists_.word(pair_.a, top.row / word_rows), letters_from(first), words, last - first, nullptr},
            line.cells);
    line.costs.resize(static_cast<std::size_t>(last - first + 1));
    line.costs[0] = top.cost(first) + rows;
    const Index offset = line.costs[0] - words * word_rows;
    for (std::size_t k = 1; k < line.costs.size(); ++k)
      line.costs[k] = offset + line.cells[(k - 1) * kernels.rising.size()];
    return line;
  }

  Index solve_whole(const Context& context) override {
    return solve_from(context, 0).score - (round_up(shape.rows, word_rows) - shape.rows);
  }

  /// The table without the second string's first letters.
  Nearest solve_from(const Context& context, Index first) {
    Nearest found{};
    report += run_whole(context, lists_.kernels().batch,
                        {lists_.word(pair_.a, 0), letters_from(first), divide_up(shape.rows, word_rows),
                         shape.columns - first, nullptr},
                        how_, found);
    return found;
  }

  const void* letters_from(Index first) const {
    const Side& b = lists_.members().b();
    return static_cast<const char*>(b.data(pair_.b)) + first * b.element_bytes;
  }

 protected:
  /// Replaces the cells above a slab with its last row.
  virtual void compute(const Context& context, const Line& top, const Member& slab, std::vector<int>& cells) {
    report += run_slab(context, lists_.kernels().batch, slab, how_, top.row == 0, cells);
  }

  const WordLists& lists() const { return lists_; }

 private:
  const WordLists& lists_;
  Pair pair_;
  Single how_;
};

}  // namespace yoke::detail
