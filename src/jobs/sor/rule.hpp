// The grid in memory, and the update of one cell. Its operations have one order, so all devices get the same
// bits.
#pragma once

#include "jobs/slabs/stencil.hpp"
#include "yoke/runtime/context.hpp"

namespace yoke::detail::sor {

template <class T>
struct Grid {
  Index rows, columns;
  Index pitch;  ///< In elements. The source has the same.
  T omega;
  T area;  ///< Of a cell.
  bool is_red_black;

  /// `V` is a number, or a vector of them. With no source, `source` is 0.
  template <class V>
  YOKE_HD V relaxed(const V& own, const V& north, const V& south, const V& west, const V& east,
                    const V& source) const {
    return own + omega * (T(0.25) * (((north + south) - area * source) + (west + east)) - own);
  }

  YOKE_HD bool is_inner_row(Index row) const { return row > 0 && row < rows - 1; }
  YOKE_HD bool is_inner_column(Index column) const { return column > 0 && column < columns - 1; }

  /// Of the nearest row that the grid has, from the start of a pass's memory.
  YOKE_HD Index start_of(const slabs::Pass& pass, Index row) const {
    return ((row < 0 ? 0 : row < rows ? row : rows - 1) - pass.first_layer) * pitch;
  }
};

/// A whole sweep in one pass, from one grid into the other. The black cells of a row need the red ones of the
/// rows beside it, which are computed along the way. The gauge is the change.
template <class T>
void sweep_on_cpu(Isa isa, const Grid<T>& grid, const slabs::Pass& pass);
template <class T>
void sweep_on_gpu(const Grid<T>& grid, const slabs::Pass& pass, int processors, Stream stream);

}  // namespace yoke::detail::sor
