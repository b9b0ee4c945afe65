// Result: the edit distance of two strings.
// Method: a cell is 32 rows of the table of Wagner and Fischer, held as the bits at which the distance rises
// and falls down its column. A row's letters are held as bit planes, so that finding those equal to a
// column's letter takes no look-up, and vectorises. Source: "A Fast Bit-Vector Algorithm for Approximate
// String Matching Based on Dynamic Programming" (Myers), "A Bit-Vector Algorithm for Computing Levenshtein
// and Damerau Edit Distances" (Hyyrö), and "A Fast and Practical Bit-Vector Algorithm for the Longest Common
// Subsequence Problem" (Crochemore and others).
#pragma once

#include <cstdint>

#include "yoke/core/math.hpp"
#include "yoke/table/detail/hooks.hpp"
#include "yoke/table/reads.hpp"

namespace yoke::detail {

using Bits = std::uint32_t;
inline constexpr int word_rows = 32;

/// Up to 32 letters of the first string. Plane p is 0 in the rows whose code has bit p.
template <int Planes>
struct Word {
  Bits planes[Planes];
  Bits last;  ///< The last letter's row.
};

/// With up to 8 planes, the second string is bytes, and these are their codes. With more it is the codes.
struct ByteCodes {
  std::uint8_t code_of[256];
};

/// What the rules share. The `score` of a cell is the distance in its last row, plus the rows that it lacks.
template <int Planes>
struct WordRule : stdlib::conditional_t<Planes <= 8, ByteCodes, None> {
  using Reads = yoke::Reads<west, north>;
  using Row = Word<Planes>;
  using Letter = stdlib::conditional_t<Planes <= 8, std::uint8_t, Bits>;

  YOKE_HD Bits prepare_column(Letter y) const {
    if constexpr (Planes <= 8) {
      return this->code_of[y];
    } else {
      return y;
    }
  }

  YOKE_HD static Bits equal_rows(const Row& x, Bits code) {
    return equal_in(x, code, stdlib::make_index_sequence<Planes>());
  }
  YOKE_HD static int score_at(Index i) { return static_cast<int>(i) * word_rows; }
  YOKE_HD static Bits last_of(const Row& x, Bits rows) { return rows >> x.last & 1; }

 private:
  template <stdlib::size_t... P>
  YOKE_HD static Bits equal_in(const Row& x, Bits code, stdlib::index_sequence<P...> /*planes*/) {
    return ((x.planes[P] ^ static_cast<Bits>(static_cast<int>(code << (31 - P)) >> 31)) & ...);
  }
};

/// Where the distance rises and falls from each row to the next.
struct Slopes {
  Bits rises, falls;
};

/// Myers's step. `free` has the rows that are no further than their north-west neighbour for a reason of
/// their own. `rose` and `fell` are 1 if the distance does so from the last column to this one, in a word's
/// last row.
struct MyersStep {
  Bits rises, falls;
  Bits level;  ///< All the rows that are as far as their north-west neighbour.
  Bits rose, fell;

  YOKE_HD MyersStep(const auto& west, const auto& north, Bits free, Bits last) {
    const Bits start = free | north.fell;
    level = (((start & west.rises) + west.rises) ^ west.rises) | start | west.falls;
    const Bits rising = west.falls | ~(level | west.rises), falling = west.rises & level;
    const Bits rising_above = 2 * rising + north.rose;
    rises = (2 * falling + north.fell) | ~(level | rising_above);
    falls = rising_above & level;
    rose = rising >> last & 1;
    fell = falling >> last & 1;
  }
  YOKE_HD int change() const { return static_cast<int>(rose - fell); }
};

template <int Planes>
struct Levenshtein : WordRule<Planes> {
  struct South {
    int score;
    Bits rose, fell;
  };
  struct Cell {
    int score;
    Bits rose, fell, rises, falls;
  };

  YOKE_HD Cell border(Index i, Index /*j*/) const { return {this->score_at(i), 1, 0, ~Bits{0}, 0}; }
  YOKE_HD South south(const Cell& cell) const { return {cell.score, cell.rose, cell.fell}; }
  YOKE_HD Cell operator()(const auto& at, const Word<Planes>& x, Bits y) const {
    const MyersStep step(at.west(), at.north(), this->equal_rows(x, y), x.last);
    return {at.west().score + step.change(), step.rose, step.fell, step.rises, step.falls};
  }
  static Slopes slopes(const Cell& cell) { return {cell.rises, cell.falls}; }
};

/// With no substitutions, the distance changes by 1 at every step.
template <int Planes>
struct Indels : WordRule<Planes> {
  struct South {
    int score;
    Bits fell;
  };
  struct Cell {
    int score;
    Bits fell, rises;
  };

  YOKE_HD Cell border(Index i, Index /*j*/) const { return {this->score_at(i), 0, ~Bits{0}}; }
  YOKE_HD South south(const Cell& cell) const { return {cell.score, cell.fell}; }
  YOKE_HD Cell operator()(const auto& at, const Word<Planes>& x, Bits y) const {
    const Bits rises = at.west().rises, taken = rises & this->equal_rows(x, y);
    const Bits sum = rises + taken + at.north().fell;
    const Bits fell = this->last_of(x, taken | (rises & ~sum));
    return {at.west().score + 1 - static_cast<int>(2 * fell), fell, sum | (rises ^ taken)};
  }
  static Slopes slopes(const Cell& cell) { return {cell.rises, ~cell.rises}; }
};

/// The start of the last cell. Only a search has more than the score.
struct Nearest {
  int score;
  int least,
      end;  ///< The least score in the row, and the letters of the second string up to its first place.
};

/// Levenshtein's edits, perhaps with swaps, and perhaps starting anywhere in the second string.
template <int Planes>
struct AnyEdits : WordRule<Planes> {
  struct South {
    int score, least, end;
    Bits rose, fell;
    Bits
        may_swap;  ///< Whether the last row has this column's letter, and was not level in the column before.
  };
  struct Cell {
    int score, least, end;
    Bits rose, fell, may_swap, rises, falls, level, equal;
  };

  Bits swapping;  ///< All ones, or none.
  Bits top_rises;

  YOKE_HD Cell border(Index i, Index /*j*/) const {
    return {this->score_at(i), this->score_at(i), 0, top_rises, 0, 0, ~Bits{0}, 0, ~Bits{0}, 0};
  }
  YOKE_HD South south(const Cell& cell) const {
    return {cell.score, cell.least, cell.end, cell.rose, cell.fell, cell.may_swap};
  }
  YOKE_HD Cell operator()(const auto& at, const Word<Planes>& x, Bits y) const {
    const auto& west = at.west();
    const Bits equal = this->equal_rows(x, y), may_swap = ~west.level & equal;
    const Bits swaps = (2 * may_swap + at.north().may_swap) & west.equal & swapping;
    const MyersStep step(west, at.north(), equal | swaps, x.last);
    const int score = west.score + step.change();
    const int end = where(score < west.least, static_cast<int>(at.j()), west.end);
    return {score,      yoke::min(score, west.least),
            end,        step.rose,
            step.fell,  this->last_of(x, may_swap),
            step.rises, step.falls,
            step.level, equal};
  }
  static Slopes slopes(const Cell& cell) { return {cell.rises, cell.falls}; }
};

}  // namespace yoke::detail
