// The CPU kernel for patterns that read west. StripTile describes the geometry.
//
// The lanes are a plain loop that the compiler vectorises. They hand values on through a sliding window: a
// slot enters with a cell of the top edge, each lane in turn replaces it with its own last row, and it
// leaves with a cell of the bottom edge. So nothing is shuffled, and a step has no scalar work.
#pragma once

#include <algorithm>
#include <cstring>

#include "yoke/table/cpu/lanes.hpp"
#include "yoke/table/cpu/profile.hpp"
#include "yoke/table/cpu/tuning.hpp"
#include "yoke/table/cpu/turned.hpp"

namespace yoke::detail::cpu {

template <class P>
class Strip {
  using Cell = typename P::Cell;
  using South = typename P::South;
  using Row = typename P::Row;
  using Age = std::conditional_t<P::is_narrow, std::int16_t, int>;  // the CPU's own tiles are short enough
  static constexpr int lanes = StripShape<P>::lanes;
  static constexpr int depth = StripShape<P>::rows_per_lane;
  static constexpr int chunk = StripShape<P>::chunk;
  static constexpr int group = StripShape<P>::group;
  static constexpr int lean = P::lean;
  static constexpr int history = P::history;
  static constexpr int lane_lag = 1 + lean * depth;  // columns between a lane and the next
  static constexpr int most_lag = lanes * lane_lag;

 public:
  static constexpr int height = lanes * depth;

  /// All that a strip needs to resume.
  struct Front {
    Lanes<Cell, lanes> west[depth];
    Lanes<South, lanes> before_west[std::max(1, (history - 2) * depth)];
    Lanes<South, lanes> above[std::max(1, history - 1)];  // the latest of the row above each lane
    Lanes<South, lanes> in_flight;                        // the window's slots that have not left yet
  };

  YOKE_INLINE Strip(const P& program, const Table& table, Span rows)
      : program_(program),
        table_(table),
        rows_(rows),
        columns_(P::columns_of(table, rows)),
        row_count_(static_cast<int>(rows.size())) {}

  /// Does those of `wanted` that the strip has.
  YOKE_INLINE void run(Span wanted, South* edge, void* front, CandidateSlot* best) {
    const Index last = columns_.end + strip_lag(lanes, lean, row_count_);
    const Span steps = wanted.within({columns_.first, last});
    if (steps.empty()) return;
    if (steps.first == columns_.first) {
      start();
    } else {
      std::memcpy(static_cast<void*>(&front_), front, sizeof front_);
    }
    load_rows();
    for (Index t = steps.first; t < steps.end; t += chunk) {
      const int count = static_cast<int>(std::min<Index>(chunk, steps.end - t));
      fill(t, count, edge);
      for (int k = 0; k < count; ++k) {
        step(t + k, k, static_cast<int>(t + k - steps.first));
        if constexpr (P::traced) mark(t + k);
      }
      drain(t, count, edge);
    }
    if (steps.end < last) std::memcpy(front, &front_, sizeof front_);
    if constexpr (given<typename P::Key>) rank(steps.first, *best);
  }

 private:
  /// What the rule gets, beside the neighbours.
  struct Arguments {
    Index row, column;
    std::conditional_t<P::has_profile, None, typename P::RowData> x;  // with a profile, y is the score
    typename P::ColumnData y;
    typename P::CellInput input;
  };

  /// The cells of one step that are inside the table: those of the first `rows` rows that lag the top edge by
  /// more than `past` columns, and by at most `entered`. g++ vectorises only if these are not members.
  struct Inside {
    int rows, past, entered;
  };

  YOKE_INLINE static Index column_of(Index t, int lane, int r) {
    return t - lane * lane_lag - lean * (r + 1);
  }
  YOKE_INLINE static int slot_of(int k, int lane) { return chunk - 1 - k + lane; }

  YOKE_INLINE bool has_groups() const {
    return lean != 0 && row_count_ > StripShape<P>::scalar_lanes * depth;
  }
  // A group may reach past the strip's last row. The rows there repeat it, and nothing is kept of them.
  YOKE_INLINE int padded_rows() const {
    return has_groups() ? std::min(height, row_count_ + group * depth) : row_count_;
  }
  YOKE_INLINE Index row_of(int q) const { return rows_.first + std::min(q, row_count_ - 1); }

  YOKE_INLINE Cell east_border(Index row, Index beyond) const {
    return program_.border(row, table_.columns + std::clamp<Index>(beyond, 0, std::max(lean - 1, 0)));
  }

  YOKE_INLINE void start() {
    std::memset(static_cast<void*>(&front_), 0, sizeof front_);
    const int count = padded_rows();
    for (int q = 0; q < count; ++q) {
      const Cell border = program_.left(table_, row_of(q), columns_.first);
      front_.west[q % depth].set(q / depth, border);
      for (int h = 0; h < history - 2; ++h)
        front_.before_west[h * depth + q % depth].set(q / depth, program_.south(border));
    }
    for (int lane = 0; lane * depth < count; ++lane) {
      const South corner = program_.corner(table_, row_of(lane * depth - 1), columns_.first);
      for (auto& above : front_.above) above.set(lane, corner);
      front_.in_flight.set(lane, corner);
    }
  }

  YOKE_INLINE void load_rows() {
    const int count = padded_rows();
    for (int q = 0; q < count; ++q) {
      if constexpr (!P::has_profile) {
        x_[q % depth].set(q / depth, program_.row_data(table_, row_of(q)));
      } else if (q % depth == 0) {
        x_.start(program_, q / depth, [&](int r) { return program_.row_data(table_, row_of(q + r)); });
      }
      if constexpr (lean != 0) {
        for (int e = 0; e < lean; ++e) east_[e][q % depth].set(q / depth, east_border(row_of(q), e));
      }
      if constexpr (given<typename P::Key>) {
        best_key_[q % depth].set(q / depth, P::worst());
        best_step_[q % depth].set(q / depth, -1);
      }
    }
    input_.clear(has_groups());
    output_.clear(false);
  }

  // Loads what steps t to t + count read.
  YOKE_INLINE void fill(Index t, int count, const South* edge) {
    const Span columns = columns_;
    const Span top{columns.first, P::columns_of(table_, {rows_.first - 1, rows_.first}).end};
    for (int lane = 1; lane < lanes; ++lane) window_.set(slot_of(0, lane), front_.in_flight.get(lane));
    const int known = P::reads_above ? static_cast<int>(Span{t, t + count}.within(top).size()) : 0;
    for (int k = 0; k < known; ++k) window_.set(slot_of(k, 0), edge[t + k]);
    if (known < count) {
      const South outside = program_.south(lean != 0 ? east_border(rows_.first - 1, lean)
                                                     : program_.border(rows_.first - 1, -1));
      for (int k = known; k < count; ++k) window_.set(slot_of(k, 0), outside);
      if (const Index k = table_.columns - t; lean > 1 && known <= k && k < count)
        window_.set(slot_of(static_cast<int>(k), 0), program_.south(east_border(rows_.first - 1, 0)));
    }

    if constexpr (given<typename P::ColumnData> && lean == 0) {
      const Span used = Span{t - lanes + 1, t + count}.within(columns);
      for (Index j = used.first; j < used.end; ++j) {
        y_[0].set(slot_of(static_cast<int>(j - t), 0), program_.column_data(table_, j));
      }
    } else if constexpr (given<typename P::ColumnData>) {
      const int rows = padded_rows();
      for (int k = lean * (1 - depth); k < count; ++k) {
        for (int lane = 0; lane * depth < rows; ++lane) {
          y_[k + lean * (depth - 1)].set(
              lane, program_.column_data(table_, columns.nearest(column_of(t + k, lane, 0))));
        }
      }
    }

    if constexpr (given<typename P::CellInput>) {
      each_row<const typename P::CellInput>(table_.cell_input, t, count,
                                            [&](auto... row) { input_.load(row...); });
    }
  }

  // Stores what steps t to t + count made.
  YOKE_INLINE void drain(Index t, int count, South* edge) {
    if (P::reads_above || rows_.end == table_.rows) {
      const Index first = t - strip_lag(lanes, lean, row_count_);
      const Span left = Span{first, first + count}.within(columns_);
      for (Index j = left.first; j < left.end; ++j) {
        edge[j] = window_.get(slot_of(static_cast<int>(j - first), lanes - 1));
      }
    }
    for (int lane = 1; lane < lanes; ++lane) front_.in_flight.set(lane, window_.get(slot_of(count, lane)));
    if constexpr (given<typename P::Output>) {
      if (!P::has_output(table_)) return;
      each_row<typename P::Output>(table_.cell_output, t, count, [&](auto... row) { output_.store(row...); });
    }
  }

  // Calls move(r, lane, steps, cells) with the part of each row that lies under steps t to t + count.
  template <class T>
  YOKE_INLINE void each_row(const Window& matrix, Index t, int count, auto move) {
    for (int q = 0; q < row_count_; ++q) {
      const Index first = column_of(t, q / depth, q % depth);
      const Span inside = Span{first, first + count}.within(columns_);
      if (inside.empty()) continue;
      T* cells = &P::template element<T>(matrix, rows_.first + q, inside.first);
      if constexpr (P::has_plain_rows) {
        move(q % depth, q / depth, inside.shifted(-first), cells);
        // There are too many rows for the hardware to follow.
        if (inside.end + chunk <= columns_.end) cpu::prefetch(cells + inside.size(), chunk);
      } else {
        cpu::in_order<chunk>(cells, P::step_of(matrix), inside.size(), [&](T* ordered) {
          move(q % depth, q / depth, inside.shifted(-first), ordered);
        });
      }
    }
  }

  // Saves those of step t's cells that are checkpoints.
  YOKE_INLINE void mark(Index t) const {
    const Marks& marks = table_.marks;
    if (marks.shift == 0) return;
    for (Index row = rows_.first | (marks.side() - 1); row < std::min(rows_.end, table_.rows - 1);
         row += marks.side()) {
      const auto q = static_cast<int>(row - rows_.first);
      if (const Index column = column_of(t, q / depth, q % depth); columns_.holds(column))
        marks.rows.at<South>(row >> marks.shift, column) =
            program_.south(front_.west[q % depth].get(q / depth));
    }
    for (Index lag = (t + 1) & (marks.side() - 1); lag < most_lag; lag += marks.side()) {
      const Index column = t - lag;
      if (!columns_.holds(column) || column + 1 == table_.columns) continue;
      const int lane = static_cast<int>(lag) / lane_lag;
      const int rows = std::min(depth, row_count_ - lane * depth);
      YOKE_ROLLED
      for (int r = 0; r < rows; ++r) {
        if (column_of(t, lane, r) == column)
          marks.columns.at<Cell>(column >> marks.shift, rows_.first + lane * depth + r) =
              front_.west[r].get(lane);
      }
    }
  }

  // Step t of the strip, which is step k of the chunk and step `age` of the tile.
  YOKE_INLINE void step(Index t, int k, int age) {
    const auto [start, stop] = columns_;
    if (row_count_ == height && column_of(t, lanes - 1, depth - 1) >= start && column_of(t, 0, 0) < stop) {
      look_up(k, 0, lanes);
      YOKE_LANES
      for (int lane = 0; lane < lanes; ++lane) whole_lane(t, k, age, lane);
      return;
    }
    // The lanes whose row r is at or past a column are the first few.
    const auto reached = [t](int r, Index column) {
      const Index ahead = column_of(t, 0, r) - column;
      return ahead < 0 ? 0 : static_cast<int>(std::min<Index>(ahead / lane_lag + 1, lanes));
    };
    const int first = reached(depth - 1, stop + lean);
    const int end = std::min(reached(0, start - lean), (row_count_ + depth - 1) / depth);
    if constexpr (lean != 0) {
      const bool at_side = t >= stop || column_of(t, end - 1, depth - 1) < start;
      if (at_side && end - first > StripShape<P>::scalar_lanes) return step_in_groups(t, k, age, first, end);
    }
    look_up(k, first, end);
    const int first_whole = std::min(reached(0, stop), end);
    const int end_whole = std::max(first_whole, std::min(reached(depth - 1, start), row_count_ / depth));
    YOKE_LANES
    for (int lane = first_whole; lane < end_whole; ++lane) whole_lane(t, k, age, lane);
    for (int lane = first; lane < end; ++lane) {
      if (lane == first_whole) lane = end_whole;
      if (lane < end) broken_lane(t, k, age, lane);
    }
  }

  YOKE_INLINE void look_up([[maybe_unused]] int k, [[maybe_unused]] int first, [[maybe_unused]] int end) {
    if constexpr (P::has_profile)
      x_.look_up(first, end, [&](int lane) { return y_[0].get(slot_of(k, lane)); });
  }

  // A leaning strip takes long to enter and to leave the table, and a small table has no other steps. So
  // these run in whole vectors too, which cover the lanes from `first` to `end`.
  YOKE_INLINE void step_in_groups(Index t, int k, int age, int first, int end) {
    const auto lag = [](Index columns) { return static_cast<int>(std::clamp<Index>(columns, 0, most_lag)); };
    const Inside inside{row_count_, lag(t - columns_.end), lag(t - columns_.first)};
    const Arguments stand_in{rows_.first, columns_.first, x_[0].get(0),
                             program_.column_data(table_, columns_.first),
                             P::cell_input(table_, rows_.first, columns_.first)};
    const auto count = static_cast<int>(round_up(end - first, group));
    const int start = std::min(first, lanes - count);
    for (int base = start; base < start + count; base += group) {
      YOKE_LANES
      for (int lane = 0; lane < group; ++lane) masked_lane(t, k, age, base + lane, inside, stand_in);
    }
  }

  // Any lane. Outside the table, the rule gets the arguments of a real cell, and a border takes its result's
  // place.
  YOKE_INLINE void masked_lane(Index t, int k, int age, int lane, Inside inside, const Arguments& stand_in) {
    Row above = enter(k, lane);
    // Until a lane's turn comes, its slot may hold another row's value, which must not replace its corner.
    front_.above[0].set(lane, detail::blend(lane * lane_lag <= inside.entered, above.past[0], above.past[1]));
    South last = above.past[0];
    YOKE_UNROLL
    for (int r = 0; r < depth; ++r) {
      const int lag = lane * lane_lag + lean * (r + 1);
      const bool exists = lane * depth + r < inside.rows;
      const bool live = both(exists, both(lag > inside.past, lag <= inside.entered));
      const Arguments own = arguments(stand_in.row, t, k, lane, r);
      const Arguments real{detail::blend(live, own.row, stand_in.row),
                           detail::blend(live, own.column, stand_in.column),
                           detail::blend(live, own.x, stand_in.x), detail::blend(live, own.y, stand_in.y),
                           detail::blend(live, own.input, stand_in.input)};
      const Cell made = compute(above, real, k, age, lane, r, live);
      Cell border = detail::blend(lag <= inside.past, east_[0][r].get(lane), front_.west[r].get(lane));
      if constexpr (lean > 1) border = detail::blend(lag < inside.past, east_[1][r].get(lane), border);
      pass_down(above, r, lane, detail::blend(live, made, border));
      last = detail::blend(exists, above.past[0], last);
    }
    window_.set(slot_of(k, lane), last);
  }

  // A lane whose rows are all inside the table.
  YOKE_INLINE void whole_lane(Index t, int k, int age, int lane) {
    Row above = enter(k, lane);
    YOKE_UNROLL
    for (int r = 0; r < depth; ++r) pass_down(above, r, lane, compute(above, t, k, age, lane, r));
    window_.set(slot_of(k, lane), above.past[0]);
  }

  // A lane that crosses a border.
  YOKE_INLINE void broken_lane(Index t, int k, int age, int lane) {
    Row above = enter(k, lane);
    const int rows = std::min(depth, row_count_ - lane * depth);
    YOKE_ROLLED
    for (int r = 0; r < rows; ++r) {
      const Index column = column_of(t, lane, r);
      if (lean == 0 || columns_.holds(column)) {
        pass_down(above, r, lane, compute(above, t, k, age, lane, r));
      } else {
        pass_down(above, r, lane,
                  column < columns_.first
                      ? front_.west[r].get(lane)
                      : east_border(rows_.first + lane * depth + r, column - columns_.end));
      }
    }
    window_.set(slot_of(k, lane), above.past[0]);
  }

  YOKE_INLINE Row enter(int k, int lane) {
    Row above;
    above.past[0] = window_.get(slot_of(k, lane));
    YOKE_UNROLL
    for (int h = 1; h < history; ++h) {
      above.past[h] = front_.above[h - 1].get(lane);
      front_.above[h - 1].set(lane, above.past[h - 1]);
    }
    return above;
  }

  YOKE_INLINE Arguments arguments(Index first_row, Index t, int k, int lane, int r) const {
    const Index row = first_row + lane * depth + r;
    if constexpr (P::has_profile) {
      return {row, column_of(t, lane, r), {}, x_.score(r, lane), input_.get(k, r, lane)};
    } else {
      const auto y =
          lean != 0 ? y_[lean != 0 ? k + lean * (depth - 1 - r) : 0].get(lane) : y_[0].get(slot_of(k, lane));
      return {row, column_of(t, lane, r), x_[r].get(lane), y, input_.get(k, r, lane)};
    }
  }

  YOKE_INLINE Cell compute(const Row& above, Index t, int k, int age, int lane, int r) {
    return compute(above, arguments(rows_.first, t, k, lane, r), k, age, lane, r, true);
  }

  // A cell that is not `live` is not ranked, and its output is never stored.
  YOKE_INLINE Cell compute(const Row& above, const Arguments& at, int k, int age, int lane, int r,
                           bool live) {
    const Cell cell = program_.compute(front_.west[r].get(lane), above, at.row, at.column, at.x, at.y,
                                       at.input, program_.frame);
    if constexpr (given<typename P::Output>) output_.set(k, r, lane, program_.project(cell));
    if constexpr (given<typename P::Key>) {
      const auto key = program_.key(cell, at.row, at.column);
      const auto best = best_key_[r].get(lane);
      const bool better = both(live, P::beats(key, best));
      best_step_[r].set(lane, where(better, static_cast<Age>(age), best_step_[r].get(lane)));
      best_key_[r].set(lane, where(better, key, best));
    }
    return cell;
  }

  // Makes `cell` the newest of its row, and that row the one above.
  YOKE_INLINE void pass_down(Row& above, int r, int lane, const Cell& cell) {
    above.past[0] = program_.south(cell);
    if constexpr (history > 1) above.past[1] = program_.south(front_.west[r].get(lane));
    YOKE_UNROLL
    for (int h = 2; h < history; ++h) {
      above.past[h] = front_.before_west[(h - 2) * depth + r].get(lane);
      front_.before_west[(h - 2) * depth + r].set(lane, above.past[h - 1]);
    }
    front_.west[r].set(lane, cell);
  }

  YOKE_INLINE void rank(Index first_step, CandidateSlot& slot) const {
    Candidate<typename P::Key> best{};
    for (int q = 0; q < row_count_; ++q) {
      const int lane = q / depth;
      const int r = q % depth;
      const int age = best_step_[r].get(lane);
      P::offer(best,
               {best_key_[r].get(lane), rows_.first + q, column_of(first_step + age, lane, r), age >= 0});
    }
    P::offer_to_slot(slot, best);
  }

  Front front_;
  Lanes<std::conditional_t<lean != 0, Cell, None>, lanes> east_[std::max(lean, 1)]
                                                               [depth];  // the right border
  Lanes<South, chunk + lanes> window_;
  std::conditional_t<P::has_profile, LaneProfile<P, lanes, depth>, Lanes<typename P::RowData, lanes>[depth]>
      x_;
  // Without a lean, the column inputs slide with the window. With one, they have a line for each step.
  Lanes<typename P::ColumnData, lean != 0 ? lanes : chunk + lanes> y_[lean != 0 ? chunk + lean * depth : 1];
  Turned<typename P::CellInput, chunk, depth, lanes> input_;
  Turned<typename P::Output, chunk, depth, lanes> output_;
  Lanes<typename P::Key, lanes> best_key_[depth];
  Lanes<std::conditional_t<given<typename P::Key>, Age, None>, lanes> best_step_[depth];
  const P program_;
  const Table table_;
  const Span rows_, columns_;
  const int row_count_;
};

template <class P>
YOKE_INLINE void run_tile(const StripTile& tile, const P& program) {
  for (Index s = tile.strips.first; s < tile.strips.end; ++s) {
    const Span rows =
        Span{0, Strip<P>::height}.shifted(tile.rows.first + s * Strip<P>::height).within(tile.rows);
    Strip<P> strip(program, tile.table, rows);
    strip.run(tile.steps.shifted(-s * tile.stagger), static_cast<typename P::South*>(tile.edge),
              static_cast<char*>(tile.fronts) + s * sizeof(typename Strip<P>::Front), tile.best + s);
  }
}

}  // namespace yoke::detail::cpu
