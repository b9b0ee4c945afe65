// A ScoreTable's look-ups for the lanes of a batch. Lanes that have the same rows look in one row of the
// table, which fits a vector.
#pragma once

#include <algorithm>

#include "yoke/table/cpu/lanes.hpp"

namespace yoke::detail::cpu {

template <class Number, int Count, int Depth>
class LaneScores {
 public:
  using Codes = Lanes<std::uint8_t, Count>;

  /// `row_code(lane, r)` gives those of the next rows.
  YOKE_INLINE void start(auto row_code) {
    std::fill_n(is_shared_, Count / group, true);
    YOKE_ROLLED
    for (int r = 0; r < Depth; ++r) {
      YOKE_ROLLED
      for (int lane = 0; lane < Count; ++lane) {
        rows_[r][lane] = row_code(lane, r) * ScoreTable::stride;
        is_shared_[lane / group] &= rows_[r][lane] == rows_[r][lane - lane % group];
      }
    }
  }

  YOKE_INLINE void look_up(const ScoreTable& table, const Codes& column) {
    YOKE_ROLLED
    for (int first = 0; first < Count; first += group) {
      if (is_shared_[first / group]) {
        YOKE_ROLLED
        for (int r = 0; r < Depth; ++r) shuffle(table.scores + rows_[r][first], column, r, first);
        continue;
      }
      YOKE_ROLLED
      for (int lane = first; lane < first + group; ++lane) {
        const std::uint8_t* scores = table.scores + column.get(lane);
        YOKE_UNROLL
        for (int r = 0; r < Depth; ++r) scores_[r].set(lane, Number(scores[rows_[r][lane]]));
      }
    }
  }

  YOKE_INLINE Number get(int r, int lane) const { return scores_[r].get(lane); }

 private:
  static constexpr int group = ScoreTable::stride;

  YOKE_INLINE void shuffle(const std::uint8_t* row, const Codes& column, int r, int first) {
    std::uint8_t found[group];
#if defined(__GNUC__) && !defined(__clang__) && !defined(__CUDA_ARCH__)
    using Bytes = std::uint8_t __attribute__((vector_size(ScoreTable::stride)));
    Bytes entries, codes;
    std::memcpy(&entries, row, group);
    std::memcpy(&codes, reinterpret_cast<const char*>(&column) + first, group);
    entries = __builtin_shuffle(entries, codes);
    std::memcpy(found, &entries, group);
#else
    for (int k = 0; k < group; ++k) found[k] = row[column.get(first + k)];
#endif
    YOKE_LANES
    for (int k = 0; k < group; ++k) scores_[r].set(first + k, Number(found[k]));
  }

  Lanes<Number, Count> scores_[Depth];
  int rows_[Depth][Count];
  bool is_shared_[Count / group];
};

}  // namespace yoke::detail::cpu
