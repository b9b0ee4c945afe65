// A block takes a tile, and a thread keeps 8 x 8 of its cells in registers. For 32-bit integers an update is
// one DPX instruction where the GPU has those. A left factor is kept transposed, so that both are read along
// rows.
#include "jobs/apsp/tiles.hpp"
#include "jobs/arrays/grid.cuh"

namespace yoke::detail::closure {
namespace {

constexpr int threads = 256;
constexpr int depth = 16;  // of the factors' rows that are in shared memory at once

template <class Cell>
__device__ Cell shorter(Cell old, Cell a, Cell b) {
  if constexpr (std::is_same_v<Cell, std::int32_t>) {
    return __viaddmin_s32(a, b, old);
  } else if constexpr (std::is_same_v<Cell, float>) {
    return fminf(old, a + b);
  } else {
    return yoke::min<Cell>(old, a + b);
  }
}

template <class Cell>
struct alignas(16) Four {
  Cell each[4];
};

template <class Cell>
__global__ void fill_unreached(Band<Cell> band) {
  grid::for_each(band.size() * band.tiles * tile_cells, [&](Index k) { band.cells[k] = unreached<Cell>; });
}

// A block for each vertex. Cells that are not negative are in the order of their bits.
template <class Cell>
__global__ void place_arcs(Band<Cell> band, Arcs<Cell> arcs) {
  using Bits = std::conditional_t<sizeof(Cell) == 4, unsigned, unsigned long long>;
  const auto lower = [](Cell& cell, Cell weight) {
    atomicMin(reinterpret_cast<Bits*>(&cell), reinterpret_cast<Bits&>(weight));
  };
  const Index from = band.first * side + blockIdx.x;
  if (threadIdx.x == 0) lower(band.at(from, from), 0);
  if (from >= arcs.vertices) return;
  for (Index arc = arcs.starts[from] + threadIdx.x; arc < arcs.starts[from + 1]; arc += blockDim.x)
    lower(band.at(from, arcs.indices[arc]), arcs.weights[arc]);
}

// One block of 32 x 32 threads, each of which has 4 x 4 cells.
template <class Cell>
__global__ void __launch_bounds__(1024) close_transposed(const Cell* tile, Cell* closed) {
  __shared__ Cell rows[2][side], columns[2][side];
  const int x = threadIdx.x % 32, y = threadIdx.x / 32;
  Cell own[4][4];
#pragma unroll
  for (int k = 0; k < 16; ++k) own[k / 4][k % 4] = tile[(k / 4 * 32 + y) * side + k % 4 * 32 + x];
#pragma unroll
  for (int quarter = 0; quarter < 4; ++quarter) {
#pragma unroll 1
    for (int via = 0; via < 32; ++via) {
#pragma unroll
      for (int k = 0; k < 4; ++k) {
        if (y == via) rows[via % 2][k * 32 + x] = own[quarter][k];
        if (x == via) columns[via % 2][k * 32 + y] = own[k][quarter];
      }
      __syncthreads();
#pragma unroll
      for (int k = 0; k < 16; ++k)
        own[k / 4][k % 4] =
            shorter(own[k / 4][k % 4], columns[via % 2][k / 4 * 32 + y], rows[via % 2][k % 4 * 32 + x]);
    }
  }
#pragma unroll
  for (int k = 0; k < 16; ++k) closed[(k % 4 * 32 + x) * side + k / 4 * 32 + y] = own[k / 4][k % 4];
}

template <class Cell>
__global__ void transpose_column(Band<Cell> band, Index column) {
  grid::for_each(band.size() * tile_cells, [&](Index k) {
    band.scratch[k] = band.tile(band.first + k / tile_cells, column)[k % side * side + k / side % side];
  });
}

// Block (x, y) makes tile x of row y: `after` = min(`before`, `left`[y] (min, +) `right`[x]).
template <class Cell>
__global__ void __launch_bounds__(threads, sizeof(Cell) == 4 ? 2 : 1)
    take_products(const Cell* before, Cell* after, const Cell* left, const Cell* right) {
  using Cells = Four<Cell>;
  constexpr int row_fours = side / 4, each = depth * row_fours / threads;
  __shared__ Cells a[depth][row_fours], b[depth][row_fours];
  const Index tile = (Index{blockIdx.y} * gridDim.x + blockIdx.x) * tile_cells;
  const auto* from_left = reinterpret_cast<const Cells*>(left + blockIdx.y * tile_cells) + threadIdx.x;
  const auto* from_right = reinterpret_cast<const Cells*>(right + blockIdx.x * tile_cells) + threadIdx.x;
  const int x = threadIdx.x % 16, y = threadIdx.x / 16;
  const auto place = [&](int i, int half) {
    return (i / 4 * 64 + y * 4 + i % 4) * row_fours + half * 16 + x;
  };

  Cells least[8][2];
#pragma unroll
  for (int k = 0; k < 16; ++k)
    least[k / 2][k % 2] = reinterpret_cast<const Cells*>(before + tile)[place(k / 2, k % 2)];
#pragma unroll 1
  for (int first = 0; first < side * row_fours; first += depth * row_fours) {
    __syncthreads();
#pragma unroll
    for (int k = 0; k < each; ++k) {
      (&a[0][0])[k * threads + threadIdx.x] = from_left[first + k * threads];
      (&b[0][0])[k * threads + threadIdx.x] = from_right[first + k * threads];
    }
    __syncthreads();
#pragma unroll(sizeof(Cell) == 4 ? 4 : 1)
    for (int via = 0; via < depth; ++via) {
      const Cells down[2] = {a[via][y], a[via][16 + y]}, across[2] = {b[via][x], b[via][16 + x]};
#pragma unroll
      for (int k = 0; k < 64; ++k) {
        const int i = k / 8, j = k % 8;
        Cell& cell = least[i][j / 4].each[j % 4];
        cell = shorter(cell, down[i / 4].each[i % 4], across[j / 4].each[j % 4]);
      }
    }
  }
#pragma unroll
  for (int k = 0; k < 16; ++k)
    reinterpret_cast<Cells*>(after + tile)[place(k / 2, k % 2)] = least[k / 2][k % 2];
}

// A block for each row.
template <class Cell, class T>
__global__ void restore(Restoring<Cell, T> restoring, Index first, T* out, Index stride) {
  const Index from = first + blockIdx.x;
  for (Index to = threadIdx.x; to < restoring.vertices; to += threads)
    out[blockIdx.x * stride + to] = restoring.distance(restoring.band.at(from, to), from, to);
}

}  // namespace

template <class Cell>
void OnGpu<Cell>::fill(const Band<Cell>& band, const Arcs<Cell>& arcs, Stream stream) {
  fill_unreached<<<grid::blocks_for(band.size() * band.tiles * tile_cells), grid::threads, 0, stream>>>(band);
  place_arcs<<<static_cast<unsigned>(band.size() * side), 64, 0, stream>>>(band, arcs);
}

template <class Cell>
void OnGpu<Cell>::make_panel(const Band<Cell>& band, Index round, Cell* panel, Stream stream) {
  const Cell* row = band.tile(round, 0);
  close_transposed<<<1, 1024, 0, stream>>>(band.tile(round, round), band.scratch);
  take_products<<<static_cast<unsigned>(band.tiles), threads, 0, stream>>>(row, panel, band.scratch, row);
}

template <class Cell>
void OnGpu<Cell>::relax(const Band<Cell>& band, Index round, const Cell* panel, Stream stream) {
  transpose_column<<<grid::blocks_for(band.size() * tile_cells), grid::threads, 0, stream>>>(band, round);
  const dim3 blocks(static_cast<unsigned>(band.tiles), static_cast<unsigned>(band.size()));
  take_products<<<blocks, threads, 0, stream>>>(band.cells, band.cells, band.scratch, panel);
}

template <class Cell, class T>
void RestoringOnGpu<Cell, T>::launch(const Restoring<Cell, T>& restoring, Interval rows, T* out, Index stride,
                                     Stream stream) {
  restore<<<static_cast<unsigned>(rows.size()), threads, 0, stream>>>(restoring, rows.first, out, stride);
}

template struct OnGpu<std::int32_t>;
template struct OnGpu<std::int64_t>;
template struct OnGpu<float>;
template struct OnGpu<double>;
template struct RestoringOnGpu<std::int32_t, std::int32_t>;
template struct RestoringOnGpu<std::int32_t, std::int64_t>;
template struct RestoringOnGpu<std::int32_t, double>;
template struct RestoringOnGpu<std::int64_t, std::int32_t>;
template struct RestoringOnGpu<std::int64_t, std::int64_t>;
template struct RestoringOnGpu<float, float>;
template struct RestoringOnGpu<double, double>;

}  // namespace yoke::detail::closure
