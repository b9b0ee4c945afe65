// The jobs on pairs as whole tables, with their rules for ties.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>

#include "support/inputs.hpp"
#include "yoke/core/matrix.hpp"
#include "yoke/jobs/align.hpp"
#include "yoke/jobs/distance.hpp"
#include "yoke/jobs/dtw.hpp"

namespace yoke::test {

/// From operations, the last first.
inline Cigar cigar_of(const std::string& backward) {
  Cigar cigar;
  for (const char operation : backward | std::views::reverse) {
    if (cigar.empty() || cigar.back().operation != operation) cigar.push_back({operation, 0});
    ++cigar.back().length;
  }
  return cigar;
}

inline std::string shown(Interval part) {
  return ' ' + std::to_string(part.first) + '-' + std::to_string(part.end) + ' ';
}
inline std::string shown(const Distance& found) {
  return std::to_string(found.distance) + (found.is_beyond ? " beyond " : " ") +
         std::to_string(found.length) + shown(found.b_part) + to_string(found.cigar);
}
inline std::string shown(const Alignment& found) {
  return std::to_string(found.score) + shown(found.a_part) + shown(found.b_part) + to_string(found.cigar);
}
inline std::string shown(const Dtw& found) {
  std::string text = std::to_string(std::bit_cast<std::uint64_t>(found.distance)) + shown(found.b_part);
  for (const auto& [i, j] : found.path) text += shown(Interval{i, j});
  return text;
}

/// A copy with about one letter in `every` changed, dropped, doubled or swapped.
template <class String>
String edited(const String& original, int every, unsigned seed) {
  std::mt19937 random(seed);
  String copy;
  for (const auto letter : original) {
    const auto edit = random() % static_cast<unsigned>(4 * every);
    if (edit != 0) copy.push_back(edit == 1 ? original[random() % original.size()] : letter);
    if (edit == 2) copy.push_back(letter);
    if (edit == 3 && copy.size() > 1) std::swap(copy.back(), copy[copy.size() - 2]);
  }
  return copy;
}

template <class String>
Distance plain_edits(const String& first, const String& second, const DistanceOptions& options) {
  const auto *a = first.data(), *b = second.data();
  Index i = std::ssize(first), j = std::ssize(second);
  Matrix<int> table(i + 1, j + 1);
  const MatrixView<int> d = table.view();
  const int change = options.metric == Metric::lcs ? 2 : 1;
  for (Index r = 0; r <= i; ++r) {
    for (Index c = 0; c <= j; ++c) {
      int& cell = d(r, c) = static_cast<int>(options.search ? r : r + c);
      if (r == 0 || c == 0) continue;
      cell =
          std::min({d(r - 1, c) + 1, d(r, c - 1) + 1, d(r - 1, c - 1) + (a[r - 1] == b[c - 1] ? 0 : change)});
      if (options.metric == Metric::osa && r > 1 && c > 1 && a[r - 1] == b[c - 2] && a[r - 2] == b[c - 1])
        cell = std::min(cell, d(r - 2, c - 2) + 1);
    }
  }
  if (options.search) j = std::min_element(&d(i, 0), &d(i, j) + 1) - &d(i, 0);
  if (d(i, j) > options.max_distance.value_or(d(i, j))) return {*options.max_distance + 1, true};
  Distance found{d(i, j), false, options.metric == Metric::lcs ? (i + j - d(i, j)) / 2 : 0, {0, j}};
  std::string steps;
  while (i > 0 || (j > 0 && !options.search)) {
    const auto is_from = [&](Index up, Index left) {
      return i >= up && j >= left && d(i - up, j - left) + 1 == d(i, j);
    };
    const std::string step = i > 0 && j > 0 && a[i - 1] == b[j - 1] ? "="
                             : change == 1 && is_from(1, 1)         ? "X"
                             : is_from(1, 0)                        ? "I"
                             : is_from(0, 1)                        ? "D"
                                                                    : "XX";
    steps += step;
    i -= step == "D" ? 0 : std::ssize(step);
    j -= step == "I" ? 0 : std::ssize(step);
  }
  found.b_part.first = j;
  if (options.cigar) found.cigar = cigar_of(steps);
  return found;
}

template <class String>
Alignment plain_alignment(const String& first, const String& second, const AlignOptions& options) {
  struct Cell {
    Index best, down, across;
  };
  const auto *a = first.data(), *b = second.data();
  const Index rows = std::ssize(first), columns = std::ssize(second), never = lowest<Index> / 2;
  const Scoring& scoring = options.scoring;
  const Index open = scoring.gap_open, extend = scoring.gap_extend;
  const bool is_local = options.mode == AlignMode::local, is_global = options.mode == AlignMode::global;
  const auto place = [&](auto letter) {
    const std::size_t found = scoring.matrix->letters.find(static_cast<char32_t>(letter));
    return found != std::string::npos ? found
                                      : scoring.matrix->letters.find(scoring.matrix->wildcard.value());
  };
  Matrix<Cell> table(rows + 1, columns + 1);
  const MatrixView<Cell> t = table.view();
  const auto paired = [&](Index i, Index j) {
    return t(i - 1, j - 1).best +
           (scoring.matrix
                ? scoring.matrix->scores[place(a[i - 1]) * scoring.matrix->letters.size() + place(b[j - 1])]
            : a[i - 1] == b[j - 1] ? scoring.match
                                   : -scoring.mismatch);
  };
  Index i = is_local ? 0 : rows, j = is_global ? columns : 0;
  for (Index r = 0; r <= rows; ++r) {
    for (Index c = 0; c <= columns; ++c) {
      Cell& cell =
          t(r, c) = {is_local || r + (is_global ? c : 0) == 0 ? 0 : -open - (r + c) * extend, never, never};
      if (r == 0 || c == 0) continue;
      cell.down = std::max(t(r - 1, c).down, t(r - 1, c).best - open) - extend;
      cell.across = std::max(t(r, c - 1).across, t(r, c - 1).best - open) - extend;
      cell.best = std::max({paired(r, c), cell.down, cell.across, is_local ? 0 : never});
      if (!is_global && (is_local || r == rows) && cell.best > t(i, j).best) std::tie(i, j) = std::pair(r, c);
    }
  }
  Alignment found{t(i, j).best};
  if (options.score_only) return found;
  const Index end_i = i, end_j = j;
  std::string steps;
  while (i > 0 && j > 0 && !(is_local && t(i, j).best == 0)) {
    if (t(i, j).best == paired(i, j)) {
      steps += a[--i] == b[--j] ? '=' : 'X';
    } else if (t(i, j).best == t(i, j).down) {
      do steps += 'I';
      while (--i, t(i + 1, j).down != t(i, j).best - open - extend);
    } else {
      do steps += 'D';
      while (--j, t(i, j + 1).across != t(i, j).best - open - extend);
    }
  }
  if (!is_local) steps.append(static_cast<std::size_t>(std::exchange(i, 0)), 'I');
  if (is_global) steps.append(static_cast<std::size_t>(std::exchange(j, 0)), 'D');
  return {found.score, i < end_i ? Interval{i, end_i} : Interval{},
          j < end_j ? Interval{j, end_j} : Interval{}, cigar_of(steps)};
}

/// `Sum` is the precision.
template <class Sum, class T>
Dtw plain_dtw(const std::vector<T>& a, const std::vector<T>& b, const DtwOptions& options) {
  const Index size = options.dimensions, rows = std::ssize(a) / size, columns = std::ssize(b) / size;
  const Index window = options.window.value_or(rows + columns);
  Matrix<Sum> table(rows + 1, columns + 1);
  const MatrixView<Sum> t = table.view();
  for (Index i = 0; i <= rows; ++i) {
    for (Index j = 0; j <= columns; ++j) {
      t(i, j) = i == 0 && (j == 0 || options.search) ? 0 : highest<Sum>;
      if (i == 0 || j == 0 || j - i > window + std::max<Index>(columns - rows, 0) ||
          i - j > window + std::max<Index>(rows - columns, 0))
        continue;
      const Sum least = std::min({t(i - 1, j - 1), t(i - 1, j), t(i, j - 1)});
      Sum halves[2]{};
      for (Index k = 0; k < size; ++k) {
        const Sum difference = Sum{a[static_cast<std::size_t>((i - 1) * size + k)]} -
                               Sum{b[static_cast<std::size_t>((j - 1) * size + k)]};
        halves[k % 2] += difference * difference;
        t(i, j) = size == 1 ? std::fma(difference, difference, least) : least + (halves[0] + halves[1]);
      }
    }
  }
  Index i = rows, j = options.search && columns > 0
                          ? std::min_element(&t(i, 1), &t(i, columns) + 1) - &t(i, 0)
                          : columns;
  Dtw found{std::sqrt(double{t(i, j)}), {0, options.search ? 0 : columns}};
  while (i > 0 && j > 0) {
    found.path.push_back({i - 1, j - 1});
    const Sum least = std::min({t(i - 1, j - 1), t(i - 1, j), t(i, j - 1)});
    std::tie(i, j) = t(i - 1, j - 1) == least ? std::pair(i - 1, j - 1)
                     : t(i - 1, j) == least   ? std::pair(i - 1, j)
                                              : std::pair(i, j - 1);
  }
  std::ranges::reverse(found.path);
  if (options.search && !found.path.empty()) found.b_part = {found.path.front()[1], found.path.back()[1] + 1};
  if (!options.path) found.path.clear();
  return found;
}

/// What a job gives for a list of pairs, and what it should.
template <class Result>
class Collected {
 public:
  std::function<void(const Result&)> sink() {
    return [this](const Result& result) {
      lines.push_back(shown(Interval{result.a, result.b}) + shown(result));
    };
  }
  void expect(std::size_t a, std::size_t b, const auto& result) {
    expected.push_back(shown(Interval{static_cast<Index>(a), static_cast<Index>(b)}) + shown(result));
  }
  testing::AssertionResult is_right() const { return same(lines, expected); }

  std::vector<std::string> lines, expected;
};

}  // namespace yoke::test
