// The CPU kernel for batches: each lane holds a table of its own.
//
// All lanes go through the largest table's cells together, a few rows at a time. A lane whose table has ended
// repeats its last inputs, and its result is taken as the sweep passes its last cell.
#pragma once

#include <algorithm>

#include "yoke/table/batch/form.hpp"
#include "yoke/table/cpu/lanes.hpp"
#include "yoke/table/cpu/profile.hpp"
#include "yoke/table/cpu/tuning.hpp"

namespace yoke::detail::cpu {

template <class F>
class LaneTables {
  using P = typename F::P;
  using Cell = typename P::Cell;
  using South = typename P::South;
  using Key = typename P::Key;
  // Rows and columns have the cells' width, so that they fit the same vectors.
  using Count = std::conditional_t<F::is_narrow, std::int16_t, int>;
  static_assert(P::reach_east == 0);

 public:
  static constexpr int lanes = BatchShape<P>::lanes;
  static constexpr int depth = BatchShape<P>::depth;

  /// What each column of the sweep takes in the tile's room.
  struct Column {
    Lanes<South, lanes> edge;
    Lanes<std::conditional_t<P::has_profile, std::uint8_t, typename P::ColumnData>, lanes> y;
  };

  YOKE_INLINE LaneTables(const P& program, const LanesTile& tile)
      : program_(program), tile_(tile), columns_(static_cast<Column*>(tile.room)) {}

  YOKE_INLINE void run() {
    if (!load()) return;
    for (int row = 0; row < most_rows_; row += depth) {
      const Span columns = start_rows(row);
      for (auto column = static_cast<int>(columns.first); column < columns.end;) {
        const int stop = next_end(row, column, static_cast<int>(columns.end));
        for (; column < stop; ++column) step(row, column);
        take_last_cells(row, stop);
      }
      if constexpr (F::is_ranked) rank(row);
    }
    for (int lane = 0; lane < tile_.count; ++lane) {
      Candidate<Key> best{};
      if constexpr (F::is_ranked)
        best = {best_key_[depth].get(lane), best_row_[lane], best_column_[depth][lane], best_row_[lane] >= 0};
      tile_.done[lane] =
          tile_.done[lane] && F::conclude(program_, tile_.members[lane], frame(lane), last_[lane], best);
    }
  }

 private:
  YOKE_INLINE Frame frame(int lane) const {
    return {rows_[lane], ends_[lane], {lowest_[lane], width_[lane]}, 0, 0, ends_[lane]};
  }
  YOKE_INLINE static Count nearest(int line, Count count) {
    return std::min(static_cast<Count>(line), static_cast<Count>(count - 1));
  }

  YOKE_INLINE auto column_data(const typename F::Turned::ColumnSource& input) const {
    if constexpr (P::has_profile) {
      return program_.recurrence.score_table.code_of[input];
    } else {
      return program_.column_data(typename P::ColumnInput(input));
    }
  }

  // Returns whether any member can be done. The other lanes repeat the first that can.
  YOKE_INLINE bool load() {
    for (int lane = 0; lane < tile_.count; ++lane)
      tile_.done[lane] = F::can_do(program_, tile_.members[lane]) && F::fits(tile_.members[lane]);
    const auto first = std::find(tile_.done, tile_.done + tile_.count, true) - tile_.done;
    if (first == tile_.count) return false;
    for (int lane = 0; lane < lanes; ++lane) {
      tables_[lane] = F::Turned::of(tile_.members[lane < tile_.count && tile_.done[lane] ? lane : first]);
      const Frame own = tables_[lane].frame(tile_.radius);
      rows_[lane] = static_cast<Count>(own.rows);
      ends_[lane] = static_cast<Count>(own.columns);
      lowest_[lane] = own.band.lowest;
      width_[lane] = own.band.width;
      most_rows_ = std::max(most_rows_, tables_[lane].rows);
      most_columns_ = std::max(most_columns_, tables_[lane].columns);
      const Span near = own.band.near(0);
      diagonals_ = {std::min(diagonals_.first, near.first), std::max(diagonals_.end, near.end)};
      best_key_[depth].set(lane, P::worst());
      best_row_[lane] = -1;
    }
    for (int column = 0; column < most_columns_; column += BatchShape<P>::gathered) gather(column);
    for (int column = 0; column < most_columns_; ++column) {
      YOKE_LANES
      for (int lane = 0; lane < lanes; ++lane)
        columns_[column].edge.set(
            lane, program_.south(program_.border(-1, nearest(column, ends_[lane]), frame(lane))));
    }
    return true;
  }

  YOKE_INLINE void gather(int first) {
    constexpr int count = BatchShape<P>::gathered;
    Column* const block = columns_ + first;
    const int end = std::min(count, most_columns_ - first);
    YOKE_ROLLED
    for (int lane = 0; lane < lanes; ++lane) {
      const typename F::Turned table = tables_[lane];
      if (first + count <= table.columns) {
        const auto* inputs = table.y + first * P::column_step;
        YOKE_UNROLL
        for (int k = 0; k < count; ++k) block[k].y.set(lane, column_data(inputs[k * P::column_step]));
      } else {
        YOKE_ROLLED
        for (int k = 0; k < end; ++k) block[k].y.set(lane, column_data(table.column_input(first + k)));
      }
    }
  }

  // Returns the columns to sweep.
  YOKE_INLINE Span start_rows(int first) {
    const Span all{0, most_columns_};
    const Span columns = P::banded ? diagonals_.shifted(first).widened(0, depth - 1).within(all) : all;
    YOKE_ROLLED
    for (int lane = 0; lane < lanes; ++lane) {
      const auto row_data = [&](int r) {
        return program_.row_data(typename P::RowInput(tables_[lane].row_input(first + r)));
      };
      if constexpr (P::has_profile) {
        x_.start(program_, lane, row_data);
      } else {
        for (int r = 0; r < depth; ++r) x_[r].set(lane, row_data(r));
      }
    }
    YOKE_ROLLED
    for (int r = -1; r < depth; ++r) {
      YOKE_LANES
      for (int lane = 0; lane < lanes; ++lane)
        west_[r + 1].set(lane, program_.border(nearest(first + r, rows_[lane]), -1, frame(lane)));
      if constexpr (P::banded) {
        for (int lane = 0; lane < lanes && columns.first > 0; ++lane)
          west_[r + 1].set(lane, program_.far_outside());
      }
    }
    for (int lane = 0; lane < lanes; ++lane) corner_.set(lane, program_.south(west_[0].get(lane)));
    for (int r = 0; r < depth && F::is_ranked; ++r) {
      for (int lane = 0; lane < lanes; ++lane) best_key_[r].set(lane, P::worst());
    }
    return columns;
  }

  YOKE_INLINE bool ends_in(int first_row, int lane) const {
    return both(first_row < rows_[lane], rows_[lane] <= first_row + depth);
  }

  // The first column after this one before which some lane's table ends.
  YOKE_INLINE int next_end(int first_row, int column, int end) const {
    for (int lane = 0; lane < lanes; ++lane)
      end = std::min<int>(end, both(ends_in(first_row, lane), ends_[lane] > column) ? ends_[lane] : end);
    return end;
  }

  YOKE_INLINE void take_last_cells(int first_row, int end) {
    YOKE_ROLLED
    for (int lane = 0; lane < lanes; ++lane) {
      if (ends_[lane] == end && ends_in(first_row, lane))
        last_[lane] = program_.south(west_[rows_[lane] - first_row].get(lane));
    }
  }

  YOKE_INLINE void step(int first_row, int column) {
    Column& here = columns_[column];
    if constexpr (P::has_profile) x_.look_up(program_, here.y);
    YOKE_LANES
    for (int lane = 0; lane < lanes; ++lane) {
      const Frame own = frame(lane);
      const Count at = nearest(column, ends_[lane]);
      typename P::Row above;
      above.past[0] = here.edge.get(lane);
      if constexpr (P::history > 1) {
        above.past[1] = corner_.get(lane);
        corner_.set(lane, above.past[0]);
      }
      YOKE_UNROLL
      for (int r = 0; r < depth; ++r) {
        const Count row = nearest(first_row + r, rows_[lane]);
        const Cell before = west_[r + 1].get(lane);
        Cell cell;
        if constexpr (P::has_profile) {
          cell = program_.compute(before, above, row, at, None{}, x_.score(r, lane), None{}, own);
        } else {
          cell = program_.compute(before, above, row, at, x_[r].get(lane), here.y.get(lane), None{}, own);
        }
        if constexpr (F::is_ranked) {
          const Key key = program_.key(cell, row, at, own);
          const Key best = best_key_[r].get(lane);
          const bool better = both(at == static_cast<Count>(column), P::beats(key, best));
          best_column_[r][lane] = where(better, at, best_column_[r][lane]);
          best_key_[r].set(lane, where(better, key, best));
        }
        above.past[0] = program_.south(cell);
        if constexpr (P::history > 1) above.past[1] = program_.south(before);
        west_[r + 1].set(lane, cell);
      }
      here.edge.set(lane, above.past[0]);
    }
  }

  YOKE_INLINE void rank(int first_row) {
    YOKE_ROLLED
    for (int r = 0; r < depth; ++r) {
      YOKE_LANES
      for (int lane = 0; lane < lanes; ++lane) {
        const Key key = best_key_[r].get(lane);
        const Key best = best_key_[depth].get(lane);
        const bool better = both(first_row + r < rows_[lane], P::beats(key, best));
        best_row_[lane] = where(better, static_cast<Count>(first_row + r), best_row_[lane]);
        best_column_[depth][lane] = where(better, best_column_[r][lane], best_column_[depth][lane]);
        best_key_[depth].set(lane, where(better, key, best));
      }
    }
  }

  Lanes<Cell, lanes> west_[1 + depth];  // the first is the border above them
  Lanes<South, lanes> corner_;
  std::conditional_t<P::has_profile, BatchProfile<P, lanes, depth>, Lanes<typename P::RowData, lanes>[depth]>
      x_;
  Lanes<Key, lanes> best_key_[depth + 1];  // of each row, and then of all before them
  alignas(cache_line) Count best_column_[depth + 1][lanes]{};
  Count best_row_[lanes], rows_[lanes], ends_[lanes];
  int lowest_[lanes];
  unsigned width_[lanes];
  South last_[lanes];
  typename F::Turned tables_[lanes];
  int most_rows_ = 0, most_columns_ = 0;
  Span diagonals_;
  const P program_;
  const LanesTile tile_;
  Column* const columns_;
};

/// Stands for a Form where the entry points take a program.
template <class F>
struct InLanes {
  typename F::P program;
};

template <class F>
YOKE_INLINE void run_tile(const LanesTile& tile, const InLanes<F>& argument) {
  LaneTables<F>(argument.program, tile).run();
}

}  // namespace yoke::detail::cpu
