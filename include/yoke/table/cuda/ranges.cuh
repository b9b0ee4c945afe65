// The GPU kernel for patterns that do not read west. RangeTile describes the geometry.
//
// A warp takes one block of rows of one range, with a few columns per lane in registers and a halo that it
// recomputes. It loads all its inputs first, and only then waits for the cells above it. So the inputs of the
// next few blocks are on their way while one block computes, and no load lies on the chain from top to
// bottom.
#pragma once

#include "yoke/table/cuda/relay.cuh"
#include "yoke/table/cuda/tuning.cuh"

namespace yoke::detail::gpu {

template <class P>
class Range {
  using Cell = typename P::Cell;
  using South = typename P::South;
  using CellInput = typename P::CellInput;
  using Output = typename P::Output;
  static constexpr int per_lane = RangeShape<P>::columns_per_lane;
  static constexpr int depth = RangeShape<P>::depth;
  static constexpr int width = RangeShape<P>::width;

 public:
  YOKE_DEVICE Range(const P& program, const RangeTile& tile, unsigned block, unsigned index)
      : program_(program),
        tile_(tile),
        block_(block),
        index_(index),
        rows_(Span{0, depth}.shifted(tile.rows.first + Index{block} * depth).within(tile.rows)),
        row_count_(static_cast<int>(rows_.size())) {
    const Span own = Span{0, width}.shifted(tile.computed.first + Index{index} * width).within(tile.computed);
    first_ = own.first - RangeShape<P>::halo + this_lane() * per_lane;
    known_ = mask(tile.known);
    own_ = mask(own);
    kept_ = own_ & mask(tile.kept);
  }

  YOKE_DEVICE void run() {
    load_inputs();
    receive();
    if (is_straight()) {
#pragma unroll
      for (int r = 0; r < depth; ++r) advance(r, inputs_[r]);
    } else {
#pragma unroll 1
      for (int r = 0; r < row_count_; ++r) {
        if (r > 0) mark(rows_.first + r - 1);
        load_row(rows_.first + r, inputs_[0]);
        advance(r, inputs_[0]);
      }
    }
    if constexpr (given<typename P::Key>) rank();
    send();
    mark(rows_.end - 1);
  }

 private:
  // A whole block with no checkpoint before its last row. A test in each row would double the chain's time.
  YOKE_DEVICE bool is_straight() const {
    const Marks& marks = tile_.table.marks;
    return row_count_ == depth && (!P::traced || marks.count(rows_.first + 1) == marks.count(rows_.end));
  }

  // A bit for each of the lane's columns that is in the span.
  YOKE_DEVICE unsigned mask(Span columns) const {
    const Span bits = columns.shifted(-first_).within({0, per_lane});
    return (1U << bits.end) - (1U << bits.first);
  }
  YOKE_DEVICE static bool has(unsigned mask, int c) { return (mask >> c & 1) != 0; }

  YOKE_DEVICE South outside(Index row, int c) const {
    return program_.south(program_.border(
        row, P::reach_east == 0 || first_ + c < tile_.known.first ? -1 : tile_.table.columns));
  }

  // Blocks write two relay rows in turn.
  YOKE_DEVICE Relayed<South>* relay(unsigned block) const {
    return static_cast<Relayed<South>*>(tile_.relay) + block % 2 * tile_.known.size() +
           (first_ - tile_.known.first);
  }

  YOKE_DEVICE void load_row(Index row, CellInput (&inputs)[per_lane]) const {
    if constexpr (given<CellInput>) {
      const Window& matrix = tile_.table.cell_input;
      const CellInput* cells = &P::template element<const CellInput>(matrix, rows_.first, first_) +
                               (row - rows_.first) * matrix.stride;
#pragma unroll
      for (int c = 0; c < per_lane; ++c) {
        if (has(known_, c)) inputs[c] = cells[c * P::step_of(matrix)];
      }
    }
  }

  YOKE_DEVICE void load_inputs() {
    if (is_straight()) {
#pragma unroll
      for (int r = 0; r < depth; ++r) load_row(rows_.first + r, inputs_[r]);
    }
    x_ = program_.row_data(tile_.table, rows_.nearest(rows_.first + this_lane()));
#pragma unroll
    for (int c = 0; c < per_lane; ++c) {
      y_[c] = program_.column_data(tile_.table, tile_.known.nearest(first_ + c));
      best_key_[c] = P::worst();
      best_row_[c] = -1;
    }
  }

  YOKE_DEVICE void receive() {
#pragma unroll
    for (int c = 0; c < per_lane; ++c) {
      cells_[c] = block_ == 0 && has(known_, c) ? tile_.edges[0].template at<const South>(0, first_ + c)
                                                : outside(rows_.first - 1, c);
    }
    const Relayed<South>* above = relay(block_ - 1);
    for (unsigned behind = block_ == 0 ? 0 : 1; behind != 0;) {
      pause_if_far(behind / 2);
      Relayed<South> seen[per_lane];
#pragma unroll
      for (int c = 0; c < per_lane; ++c) {
        if (has(known_, c)) seen[c] = above[c].peek();
      }
      behind = 0;
#pragma unroll
      for (int c = 0; c < per_lane; ++c) {
        if (!has(known_, c)) continue;
        behind = yoke::max(behind, seen[c].behind(tile_.first_tag + block_ - 1));
        cells_[c] = seen[c].value();
      }
    }
    __syncwarp();
  }

  YOKE_DEVICE void advance(int r, const CellInput (&inputs)[per_lane]) {
    const Index row = rows_.first + r;
    typename P::RowData x{};
    if constexpr (given<typename P::RowData>) x = gpu::from_lane(x_, r);
    South before = P::reach_west != 0 ? from_lane_before<1>(cells_[per_lane - 1]) : cells_[0];
    const South after = P::reach_east != 0 ? from_lane_before<-1>(cells_[0]) : cells_[0];
#pragma unroll
    for (int c = 0; c < per_lane; ++c) {
      const South above = cells_[c];
      const South next = c + 1 < per_lane ? cells_[(c + 1) % per_lane] : after;
      cells_[c] = outside(row, c);
      if (has(known_, c)) {
        const Cell cell =
            program_.compute(Cell{}, P::row_of(before, above, next), row, first_ + c, x, y_[c], inputs[c]);
        cells_[c] = program_.south(cell);
        keep(cell, r, c);
      }
      before = above;
    }
  }

  // Saves the row last computed, if it is a checkpoint.
  YOKE_DEVICE void mark(Index row) const {
    if (const Marks& marks = tile_.table.marks; P::traced && marks.is_at(row, tile_.table.rows)) {
#pragma unroll
      for (int c = 0; c < per_lane; ++c) {
        if (has(kept_, c)) marks.rows.at<South>(row >> marks.shift, first_ + c) = cells_[c];
      }
    }
  }

  YOKE_DEVICE void keep(const Cell& cell, int r, int c) {
    if constexpr (given<Output>) {
      const Window& matrix = tile_.table.cell_output;
      Output* cells = &P::template element<Output>(matrix, rows_.first, first_) + r * matrix.stride;
      if (P::has_output(tile_.table) && has(kept_, c)) cells[c * P::step_of(matrix)] = program_.project(cell);
    }
    if constexpr (given<typename P::Key>) {
      const auto key = program_.key(cell, rows_.first + r, first_ + c);
      if (P::beats(key, best_key_[c])) {
        best_key_[c] = key;
        best_row_[c] = r;
      }
    }
  }

  // The range's slot passes from block to block with its cells. The fences order it after those received, and
  // before those sent.
  YOKE_DEVICE void rank() const {
    Candidate<typename P::Key> best{};
#pragma unroll
    for (int c = 0; c < per_lane; ++c) {
      P::offer(best,
               {best_key_[c], rows_.first + best_row_[c], first_ + c, best_row_[c] >= 0 && has(kept_, c)});
    }
    __threadfence();
    __syncwarp();
    offer_from_warp<P>(tile_.best[index_], best);
    __syncwarp();
    __threadfence();
  }

  YOKE_DEVICE void send() const {
    const bool is_last = rows_.end == tile_.rows.end;
#pragma unroll
    for (int c = 0; c < per_lane; ++c) {
      if (!has(own_, c)) continue;
      if (is_last) {
        tile_.edges[1 - block_ % 2].template at<South>(0, first_ + c) = cells_[c];
      } else {
        relay(block_)[c].send(tile_.first_tag + block_, cells_[c]);
      }
    }
  }

  const P& program_;
  const RangeTile& tile_;
  const unsigned block_, index_;
  const Span rows_;
  const int row_count_;
  Index first_;  // this lane's first column
  unsigned known_, own_, kept_;
  typename P::RowData x_;  // of the block's row with this lane's number
  typename P::ColumnData y_[per_lane];
  CellInput inputs_[depth][per_lane];
  South cells_[per_lane];
  typename P::Key best_key_[per_lane];
  int best_row_[per_lane];
};

template <class P>
__global__ void __launch_bounds__(RangeShape<P>::threads, RangeShape<P>::least_blocks)
    ranges(const __grid_constant__ RangeTile tile, const __grid_constant__ P argument) {
  const P& program = gpu::nearby(argument);
  const auto count = static_cast<unsigned>(divide_up(tile.computed.size(), RangeShape<P>::width));
  const auto blocks = static_cast<unsigned>(divide_up(tile.rows.size(), RangeShape<P>::depth));
  for (unsigned ticket = 0; (ticket = take_ticket(tile.ticket)) < blocks * count;) {
    Range<P>(program, tile, ticket / count, ticket % count).run();
  }
}

}  // namespace yoke::detail::gpu
