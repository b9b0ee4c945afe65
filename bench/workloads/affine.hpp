// A global alignment with affine gaps (Gotoh), as a plain recurrence and as a plain loop.
#pragma once

#include <algorithm>

#include "workloads/pair.hpp"
#include "yoke/core/math.hpp"
#include "yoke/runtime/work.hpp"
#include "yoke/table/path.hpp"

namespace yoke::bench {

/// A gap of t letters costs open + t × extend.
struct Scores {
  static constexpr int match = 2, mismatch = 4, open = 4, extend = 2;
  static constexpr int never = -(1 << 30);
};

template <class Score>
struct Affine : Scores {
  struct Cell {
    Score best, down, across;  // the last two end in a gap
  };
  struct South {
    Score best, down;
  };
  using Reads = yoke::Reads<west, north_west, north>;
  enum Part { any, in_down, in_across };

  YOKE_HD Index bound(Index rows, Index columns) const {
    return Index{4} * open + (rows + columns + 1) * extend;
  }
  YOKE_HD Cell outside() const { return {never, never, never}; }
  // To go on with a gap from the border is as good as to open one.
  YOKE_HD Cell border(Index i, Index j) const {
    const int best = i + j == 0 ? 0 : -open - static_cast<int>(i + j) * extend;
    return {best, best - open, best - open};
  }
  YOKE_HD South south(const Cell& cell) const { return {cell.best, cell.down}; }
  YOKE_HD Cell operator()(const auto& at, auto x, auto y) const {
    const Score down = yoke::max(at.north().down - extend, at.north().best - (open + extend));
    const Score across = yoke::max(at.west().across - extend, at.west().best - (open + extend));
    return {yoke::max(at.north_west().best + where(x == y, match, -mismatch), across, down), down, across};
  }

  Origin origin(const auto& at, const Cell& cell, int part, auto /*x*/, auto /*y*/) const {
    if (part == any) part = cell.best == cell.down ? in_down : cell.best == cell.across ? in_across : any;
    if (part == in_down)
      return came_from(north, cell.down == at.north().best - (open + extend) ? any : in_down);
    if (part == in_across)
      return came_from(west, cell.across == at.west().best - (open + extend) ? any : in_across);
    return came_from(north_west);
  }
};

/// What the jobs on it have in common.
struct AffineJob : Scores {
  static char32_t element(unsigned byte) { return nucleotide(byte); }

  /// Cell (i, j) counts if j - i is in `diagonals`.
  static double plain(const std::vector<char32_t>& a, const std::vector<char32_t>& b,
                      Interval diagonals = {lowest<int>, highest<int>}) {
    const auto edge = [&](Index i, Index j) {
      return j - i < diagonals.first || j - i >= diagonals.end ? never
             : i + j == 0                                      ? 0
                                                               : -open - static_cast<int>(i + j) * extend;
    };
    std::vector<int> best(b.size() + 1);
    std::vector<int> down(b.size() + 1, never);
    for (std::size_t j = 0; j <= b.size(); ++j) best[j] = edge(0, static_cast<Index>(j));
    for (Index i = 1; i <= std::ssize(a); ++i) {
      const auto first = static_cast<std::size_t>(std::max<Index>(1, i + diagonals.first));
      const auto end = static_cast<std::size_t>(std::min(std::ssize(b) + 1, i + diagonals.end));
      const char32_t x = a[static_cast<std::size_t>(i - 1)];
      int diagonal = std::exchange(best[first - 1], edge(i, 0));
      int across = never;
      for (std::size_t j = first; j < end; ++j) {
        down[j] = std::max(down[j], best[j] - open) - extend;
        across = std::max(across, best[j - 1] - open) - extend;
        const int paired = diagonal - mismatch + (match + mismatch) * (x == b[j - 1]);
        diagonal = std::exchange(best[j], std::max({paired, down[j], across}));
      }
    }
    return best.back();
  }
};

}  // namespace yoke::bench
