// Which cells of a table are computed: all of them, or those of a band.
#pragma once

#include <algorithm>

#include "yoke/table/detail/kernels.hpp"

namespace yoke::detail {

struct Rectangle {
  Span rows, columns;

  Index cells() const { return rows.size() * columns.size(); }
};

inline Rectangle whole_table(const Problem& problem) { return {{0, problem.rows}, {0, problem.columns}}; }

/// See Table. Where every cell is kept, those outside a band have to be written too.
inline Span diagonals_of(const Problem& problem) {
  return problem.band && !problem.cell_output ? problem.band->near(0)
                                              : Span{-problem.rows, problem.columns + 1};
}

/// About how many of so many columns a row sweeps.
inline Index swept_columns(const Problem& problem, Index columns) {
  return std::min(columns, diagonals_of(problem).size());
}

inline Index cells_in(const Band& band, Rectangle part) {
  const Index width = part.columns.size();
  // The sum of clamp(k, 0, width) for k up to `last`.
  const auto ramp = [&](Index last) {
    const Index rising = std::clamp<Index>(last, 0, width);
    return rising * (rising + 1) / 2 + std::max<Index>(last - width, 0) * width;
  };
  const auto left_of = [&](Index diagonal) {
    const Index shift = diagonal - part.columns.first - 1;
    return ramp(part.rows.end + shift) - ramp(part.rows.first + shift);
  };
  return left_of(band.columns(0).end) - left_of(band.columns(0).first);
}

/// The cells of a rectangle that count as work.
inline Index cells_in(const Problem& problem, Rectangle part) {
  return problem.band ? cells_in(*problem.band, part) : part.cells();
}

}  // namespace yoke::detail
