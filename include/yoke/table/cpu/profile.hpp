// A ScoreTable's look-ups for the lanes of a strip or a batch.
#pragma once

#include "yoke/table/cpu/lanes.hpp"

namespace yoke::detail::cpu {

YOKE_INLINE int code_number(int data) { return data; }
YOKE_INLINE int code_number(Narrow data) { return data.value(); }

/// Each lane keeps what every code scores against its own rows, four rows to a word. So a column takes one
/// scalar load for four cells, and the rest is vectorised.
template <class P, int Count, int Depth>
class LaneProfile {
 public:
  /// `row_data(r)` is that of the lane's row r.
  YOKE_INLINE void start(const P& program, int lane, auto row_data) {
    YOKE_ROLLED
    for (int w = 0; w < words; ++w) {
      const std::uint8_t* rows[4];
      for (int k = 0; k < 4; ++k)
        rows[k] = program.recurrence.score_table.scores + code_number(row_data(4 * w + k));
      YOKE_LANES
      for (int code = 0; code < ScoreTable::stride; ++code)
        by_code_[lane][w][code] =
            rows[0][code] | rows[1][code] << 8 | rows[2][code] << 16 | rows[3][code] << 24;
    }
  }

  /// For some lanes, whose columns' data are `column_data(lane)`.
  YOKE_INLINE void look_up(int first, int end, auto column_data) {
#pragma GCC unroll 4
    for (int lane = first; lane < end; ++lane) {
      Index code = code_number(column_data(lane));
      asm("" : "+r"(code));  // keeps the loop scalar, which is quicker than the compiler's way to gather
      YOKE_UNROLL
      for (int w = 0; w < words; ++w) found_[w][lane] = by_code_[lane][w][code];
    }
  }

  YOKE_INLINE typename P::ColumnData score(int r, int lane) const {
    return found_[r / 4][lane] >> r % 4 * 8 & 255;
  }

 private:
  static constexpr int words = Depth / 4;

  alignas(cache_line) int found_[words][Count];
  alignas(cache_line) int by_code_[Count][words][ScoreTable::stride];
};

/// In a search, all lanes have the same rows. A row of the table then fits a vector, and a shuffle looks in
/// it.
template <class P, int Count, int Depth>
class BatchProfile {
 public:
  /// For each lane in turn.
  YOKE_INLINE void start(const P& program, int lane, auto row_data) {
    if (lane == 0) is_shared_ = true;
    for (int r = 0; r < Depth; ++r) {
      const int row = code_number(row_data(r));
      if (lane == 0) rows_[r] = row;
      is_shared_ = both(is_shared_, row == rows_[r]);
    }
    own_.start(program, lane, row_data);
  }

  YOKE_INLINE void look_up(const P& program, const Lanes<std::uint8_t, Count>& codes) {
    if (!is_shared_) {
      own_.look_up(0, Count, [&](int lane) { return int{codes.get(lane)}; });
      YOKE_LANES
      for (int lane = 0; lane < Count; ++lane) {
        YOKE_UNROLL
        for (int r = 0; r < Depth; ++r) scores_[r].set(lane, own_.score(r, lane));
      }
      return;
    }
    YOKE_ROLLED
    for (int r = 0; r < Depth; ++r) {
      for (int first = 0; first < Count; first += width)
        shuffle(program.recurrence.score_table.scores + rows_[r], codes, r, first);
    }
  }

  YOKE_INLINE typename P::ColumnData score(int r, int lane) const { return scores_[r].get(lane); }

 private:
  static constexpr int width = ScoreTable::stride;

  YOKE_INLINE void shuffle(const std::uint8_t* row, const Lanes<std::uint8_t, Count>& codes, int r,
                           int first) {
    std::uint8_t found[width];
#if defined(__GNUC__) && !defined(__clang__) && !defined(__CUDA_ARCH__)
    using Bytes = std::uint8_t __attribute__((vector_size(ScoreTable::stride)));
    Bytes entries, places;
    std::memcpy(&entries, row, width);
    std::memcpy(&places, reinterpret_cast<const char*>(&codes) + first, width);
    entries = __builtin_shuffle(entries, places);
    std::memcpy(found, &entries, width);
#else
    for (int k = 0; k < width; ++k) found[k] = row[codes.get(first + k)];
#endif
    YOKE_LANES
    for (int k = 0; k < width; ++k) scores_[r].set(first + k, found[k]);
  }

  Lanes<typename P::ColumnData, Count> scores_[Depth];
  int rows_[Depth];
  bool is_shared_;
  LaneProfile<P, Count, Depth> own_;
};

}  // namespace yoke::detail::cpu
