// Blocked Floyd-Warshall, after "A Blocked All-Pairs Shortest-Paths Algorithm", on tiles of 128 x 128.
//
// Round k closes the diagonal tile k, multiplies row k of tiles by it into a panel, and takes the product of
// each row's tile k and the panel into that row. Products are (min, +). So a band of rows needs only the
// panel from another device. Every device does the same sums, and a minimum has no order, so floats agree to
// the bit.
#pragma once

#include <cstdint>
#include <type_traits>

#include "jobs/arrays/relaxed.hpp"
#include "yoke/core/math.hpp"
#include "yoke/core/parallel.hpp"
#include "yoke/jobs/apsp.hpp"
#include "yoke/runtime/work.hpp"

namespace yoke::detail::closure {

inline constexpr int side = 128;
inline constexpr Index tile_cells = Index{side} * side;

/// Cells are never negative, and two of these add up without overflow.
template <class Cell>
inline constexpr Cell unreached = std::is_integral_v<Cell> ? no_route<Cell> / 2 : no_route<Cell>;

template <class T>
using Potential = std::conditional_t<std::is_integral_v<T>, std::int64_t, double>;

/// Some rows of tiles, in one device's memory. Each tile is row-major, and they follow each other row by row.
template <class Cell>
struct Band : Interval {
  Index tiles;  ///< In a row.
  Cell* cells;
  Cell* scratch;  ///< A tile for each row.

  YOKE_HD Cell* tile(Index row, Index column) const {
    return cells + ((row - first) * tiles + column) * tile_cells;
  }
  YOKE_HD Cell& at(Index from, Index to) const {
    return tile(from / side, to / side)[from % side * side + to % side];
  }
};

/// Arcs with weights from 0 to `unreached`.
template <class Cell>
struct Arcs {
  Index vertices;
  const Index* starts;
  const std::int32_t* indices;
  const Cell* weights;
};

/// From cells back to the caller's distances.
template <class Cell, class T>
struct Restoring {
  Band<Cell> band;
  Index vertices;
  const Potential<T>* potentials;
  unsigned* has_overflow;

  YOKE_HD T distance(Cell cell, Index from, Index to) const {
    if (cell >= unreached<Cell>) return no_route<T>;
    const auto wide = static_cast<Potential<T>>(cell) + (potentials[to] - potentials[from]);
    const auto narrow = static_cast<T>(wide);
    if constexpr (sizeof(Cell) > sizeof(T)) {
      if (narrow != wide || narrow == no_route<T>) relaxed::store(has_overflow, 1U);
    }
    return narrow;
  }
};

template <class Cell>
struct OnCpu {
  static void fill(const Band<Cell>& band, const Arcs<Cell>& arcs, const Parallel& parallel);
  /// The band has this round's row.
  static void make_panel(Isa isa, const Band<Cell>& band, Index round, Cell* panel, const Parallel& parallel);
  static void relax(Isa isa, const Band<Cell>& band, Index round, const Cell* panel,
                    const Parallel& parallel);
};

/// The same.
template <class Cell>
struct OnGpu {
  static void fill(const Band<Cell>& band, const Arcs<Cell>& arcs, Stream stream);
  static void make_panel(const Band<Cell>& band, Index round, Cell* panel, Stream stream);
  static void relax(const Band<Cell>& band, Index round, const Cell* panel, Stream stream);
};

template <class Cell, class T>
struct RestoringOnGpu {
  /// Writes some vertices' rows, `stride` apart from `out` on.
  static void launch(const Restoring<Cell, T>& restoring, Interval rows, T* out, Index stride, Stream stream);
};

}  // namespace yoke::detail::closure
