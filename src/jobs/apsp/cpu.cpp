// A product of tiles keeps a block of its result in registers, so an update is one addition and one minimum.
#include <algorithm>

#include "jobs/apsp/tiles.hpp"
#include "jobs/arrays/vectors.hpp"

namespace yoke::detail::closure {
namespace {

// result = min(result, a (min, +) b)
template <class Cell, class Set>
void take_product(Cell* result, const Cell* a, const Cell* b) {
  using Cells = Vector<Cell, 4 * Set::lanes>;
  constexpr int lanes = sizeof(Cells) / sizeof(Cell), height = 4, width = Set::registers / 8;
  for (Index j = 0; j < side; j += Index{width} * lanes) {
    // In the tile, these rows would all fall into a few sets of the first cache.
    Cells strip[side][width];
    for (Index via = 0; via < side; ++via) std::memcpy(strip[via], b + via * side + j, sizeof strip[via]);
    for (Index i = 0; i < side; i += height) {
      Cells least[height * width];
      const auto place = [&](Index k) { return result + (i + k / width) * side + j + k % width * lanes; };
#pragma GCC unroll 16
      for (int k = 0; k < height * width; ++k) load(least[k], place(k));
      for (Index via = 0; via < side; ++via) {
#pragma GCC unroll 16
        for (int k = 0; k < height * width; ++k) {
          const Cells sums = strip[via][k % width] + a[(i + k / width) * side + via];
          const Cells old = least[k];
          least[k] = old < sums ? old : sums;
        }
      }
#pragma GCC unroll 16
      for (int k = 0; k < height * width; ++k) store(place(k), least[k]);
    }
  }
}

template <class Cell>
void take_product(Isa isa, Cell* result, const Cell* a, const Cell* b) {
  with_isa(isa, [&]<class Set>(Set /*set*/) { take_product<Cell, Set>(result, a, b); });
}

template <class Cell>
void close(Isa isa, Cell* tile) {
  with_isa(isa, [&](auto /*set*/) {
    for (Index via = 0; via < side; ++via) {
      Cell onward[side];
      std::copy_n(tile + via * side, side, onward);
      for (Cell* row = tile; row < tile + tile_cells; row += side) {
        const Cell first = row[via];
        for (int j = 0; j < side; ++j) row[j] = yoke::min<Cell>(row[j], first + onward[j]);
      }
    }
  });
}

}  // namespace

template <class Cell>
void OnCpu<Cell>::fill(const Band<Cell>& band, const Arcs<Cell>& arcs, const Parallel& parallel) {
  parallel.for_each(band.size(), [&](Index k) {
    const Index row = band.first + k;
    std::fill_n(band.tile(row, 0), band.tiles * tile_cells, unreached<Cell>);
    for (Index from = row * side; from < (row + 1) * side; ++from) {
      band.at(from, from) = 0;
      if (from >= arcs.vertices) continue;
      for (Index arc = arcs.starts[from]; arc < arcs.starts[from + 1]; ++arc) {
        Cell& cell = band.at(from, arcs.indices[arc]);
        cell = std::min(cell, arcs.weights[arc]);
      }
    }
  });
}

template <class Cell>
void OnCpu<Cell>::make_panel(Isa isa, const Band<Cell>& band, Index round, Cell* panel,
                             const Parallel& parallel) {
  std::copy_n(band.tile(round, round), tile_cells, band.scratch);
  close(isa, band.scratch);
  parallel.for_each(band.tiles, [&](Index column) {
    std::copy_n(band.tile(round, column), tile_cells, panel + column * tile_cells);
    take_product(isa, panel + column * tile_cells, band.scratch, band.tile(round, column));
  });
}

template <class Cell>
void OnCpu<Cell>::relax(Isa isa, const Band<Cell>& band, Index round, const Cell* panel,
                        const Parallel& parallel) {
  parallel.for_each(band.size(), [&](Index k) {
    std::copy_n(band.tile(band.first + k, round), tile_cells, band.scratch + k * tile_cells);
  });
  parallel.for_each(band.size() * band.tiles, [&](Index k) {
    take_product(isa, band.cells + k * tile_cells, band.scratch + k / band.tiles * tile_cells,
                 panel + k % band.tiles * tile_cells);
  });
}

template struct OnCpu<std::int32_t>;
template struct OnCpu<std::int64_t>;
template struct OnCpu<float>;
template struct OnCpu<double>;

}  // namespace yoke::detail::closure
