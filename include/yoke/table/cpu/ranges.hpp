// The CPU kernel for patterns that do not read west. RangeTile describes the geometry.
//
// A row has no dependency inside it, so it is one vectorised loop. A range goes down several rows between
// two buffers that stay in the cache, starting wider than it ends. Only the per-cell inputs and outputs
// touch memory.
#pragma once

#include <algorithm>

#include "yoke/table/cpu/lanes.hpp"
#include "yoke/table/cpu/tuning.hpp"

namespace yoke::detail::cpu {

template <class P>
class Range {
  using Cell = typename P::Cell;
  using South = typename P::South;
  static constexpr int margin = RangeShape<P>::depth + 16;  // the halo and a border cell, in whole vectors
  static constexpr int capacity = RangeShape<P>::width + 2 * margin;
  using Row = Lanes<South, capacity>;

 public:
  YOKE_INLINE Range(const P& program, const RangeTile& tile, Span columns)
      : program_(program),
        table_(tile.table),
        known_(tile.known),
        columns_(columns),
        kept_(tile.kept.within(columns)),
        origin_(columns.first - margin) {}

  YOKE_INLINE void run(Span rows, const Window& top, const Window& bottom, CandidateSlot* best) {
    const Span first = needed(rows.size());
    for (Index j = first.first; j < first.end; ++j) rows_[0].set(place(j), top.at<const South>(0, j));
    if constexpr (given<typename P::Key>) {
      for (Index j = kept_.first; j < kept_.end; ++j) {
        best_key_.set(place(j), P::worst());
        best_row_.set(place(j), -1);
      }
    }
    for (int r = 0; r < rows.size(); ++r) {
      Row& above = rows_[r % 2];
      const Index row = rows.first + r;
      const Span span = needed(rows.size() - 1 - r);
      if (P::reach_west != 0 && span.first == known_.first) {
        above.set(place(span.first - 1), program_.south(program_.border(row - 1, -1)));
      }
      if (P::reach_east != 0 && span.end == known_.end) {
        above.set(place(span.end), program_.south(program_.border(row - 1, table_.columns)));
      }
      if (given<typename P::Output> ? P::has_output(table_) : given<typename P::Key>) {
        sweep<true>(kept_, row, r, row + 1 < rows.end);
        for (const Span halo : {Span{span.first, kept_.first}, Span{kept_.end, span.end}})
          sweep<false>(halo, row, r, false);
      } else {
        sweep<false>(span, row, r, row + 1 < rows.end);
      }
      if (P::traced && table_.marks.is_at(row, table_.rows)) {
        for (Index j = kept_.first; j < kept_.end; ++j)
          table_.marks.rows.at<South>(row >> table_.marks.shift, j) = rows_[1 - r % 2].get(place(j));
      }
    }
    const Row& last = rows_[rows.size() % 2];
    for (Index j = columns_.first; j < columns_.end; ++j) bottom.at<South>(0, j) = last.get(place(j));
    if constexpr (given<typename P::Key>) rank(rows.first, *best);
  }

 private:
  YOKE_INLINE int place(Index column) const { return static_cast<int>(column - origin_); }

  // The columns that the range's last row depends on, this many rows above it.
  YOKE_INLINE Span needed(Index rows_up) const {
    return columns_.widened(rows_up * P::reach_west, rows_up * P::reach_east).within(known_);
  }

  template <class T>
  YOKE_INLINE static T* start_of(const Window& window, Index row, Index column, Index step) {
    if constexpr (given<std::remove_const_t<T>>) {
      return &window.at<T>(row, column, step);
    } else {
      return nullptr;
    }
  }

  template <class T>
  YOKE_INLINE static T element(const T* values, Index index) {
    if constexpr (given<T>) {
      return values[index];
    } else {
      return {};
    }
  }

  // Row r of the block, which is `row` of the table.
  template <bool Keep>
  YOKE_INLINE void sweep(Span span, Index row, int r, bool has_next_row) {
    if (span.empty()) return;
    const Row& above = rows_[r % 2];
    Row& below = rows_[1 - r % 2];
    const auto x = program_.row_data(table_, row);
    const auto* y =
        start_of<const typename P::ColumnInput>(table_.column_input, 0, span.first, P::column_step);
    const Index input_step = P::step_of(table_.cell_input);
    const Index output_step = P::step_of(table_.cell_output);
    const auto* input = start_of<const typename P::CellInput>(table_.cell_input, row, span.first, input_step);
    auto* output =
        Keep ? start_of<typename P::Output>(table_.cell_output, row, span.first, output_step) : nullptr;
    const int first = place(span.first);
    const int count = static_cast<int>(span.size());
    const auto compute = [&](int k) __attribute__((always_inline)) {
      const int p = first + k;
      const Cell cell = program_.compute(
          Cell{}, P::row_of(above.get(p - P::reach_west), above.get(p), above.get(p + P::reach_east)), row,
          span.first + k, x, program_.column_data(element(y, k * P::column_step)),
          element(input, k * input_step));
      below.set(p, program_.south(cell));
      if constexpr (Keep && given<typename P::Output>) output[k * output_step] = program_.project(cell);
      if constexpr (Keep && given<typename P::Key>) note(program_.key(cell, row, span.first + k), p, r);
    };

    int k = 0;
    if constexpr (given<typename P::CellInput> && P::has_plain_rows) {
      constexpr int streams = RangeShape<P>::streams;
      constexpr int run = std::max<int>(64, streams * cache_line / sizeof(*input));
      const auto* next = has_next_row ? input + table_.cell_input.stride : input;
      for (; k + run <= count; k += run) {
        for (int stream = 0; stream < streams; ++stream)
          cpu::prefetch(next + (stream * count + k) / streams, run / streams);
        YOKE_LANES
        for (int lane = 0; lane < run; ++lane) compute(k + lane);
      }
    }
    YOKE_LANES
    for (; k < count; ++k) compute(k);
  }

  YOKE_INLINE void note(typename P::Key key, int p, int r) {
    const auto best = best_key_.get(p);
    best_row_.set(p, where(P::beats(key, best), r, best_row_.get(p)));
    best_key_.set(p, where(P::beats(key, best), key, best));
  }

  YOKE_INLINE void rank(Index first_row, CandidateSlot& slot) const {
    Candidate<typename P::Key> best{};
    for (Index j = kept_.first; j < kept_.end; ++j) {
      const int r = best_row_.get(place(j));
      P::offer(best, {best_key_.get(place(j)), first_row + r, j, r >= 0});
    }
    P::offer_to_slot(slot, best);
  }

  Row rows_[2];
  Lanes<typename P::Key, capacity> best_key_;
  Lanes<std::conditional_t<given<typename P::Key>, int, None>, capacity> best_row_;
  const P program_;
  const Table table_;
  const Span known_, columns_, kept_;
  const Index origin_;
};

template <class P>
YOKE_INLINE void run_tile(const RangeTile& tile, const P& program) {
  constexpr Index depth = RangeShape<P>::depth;
  constexpr Index width = RangeShape<P>::width;
  for (Index block = 0; block * depth < tile.rows.size(); ++block) {
    const Span rows = Span{0, depth}.shifted(tile.rows.first + block * depth).within(tile.rows);
    for (Index k = 0; k * width < tile.computed.size(); ++k) {
      Range<P> range(program, tile,
                     Span{0, width}.shifted(tile.computed.first + k * width).within(tile.computed));
      range.run(rows, tile.edges[block % 2], tile.edges[1 - block % 2], tile.best + k);
    }
  }
}

}  // namespace yoke::detail::cpu
