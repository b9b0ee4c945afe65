// A block's tile of a filter's output, and its walk over the window, a panel's square at a time.
//
// A thread has `Width` pixels of one row. A warp's lanes go down 8 rows before they go across, and the pitch
// is an odd number of 16 bytes, so their loads of four words never meet in a bank.
#pragma once

#include "jobs/filters/window.hpp"

namespace yoke::detail::filters {

template <int Width>
struct Tile {
  static constexpr int threads = 256, warps = threads / 32;
  static constexpr int rows = 32, columns = 8 * Width;
  static constexpr int pitch = columns + panel_columns + 4;
  static constexpr int words = (rows + panel_columns - 1) * pitch, weights = panel_columns * panel_columns;

  static unsigned blocks(const Band& band) {
    return static_cast<unsigned>(divide_up(band.size(), rows) * divide_up(band.width, columns));
  }

  __device__ Tile(const Band& band, unsigned block) {
    const auto across = static_cast<unsigned>(divide_up(band.width, columns));
    top = band.first + Index{block / across} * rows;
    left = Index{block % across} * columns;
    height = static_cast<int>(yoke::min<Index>(rows, band.end - top));
  }

  __device__ static int lane() { return threadIdx.x % 32; }
  __device__ static int warp() { return threadIdx.x / 32; }
  __device__ static int own_row() { return warp() / 2 * 8 + lane() % 8; }
  __device__ static int own_column() { return (warp() % 2 * 4 + lane() / 8) * Width; }

  /// Fills `shared` with `fetch(row's address, column)`, for this many rows and columns of the window.
  template <class T, class Word, class Fetch>
  __device__ void load(const Band& band, Index down, Index across, int high, int wide, Word* shared,
                       Fetch fetch) const {
    constexpr int each = divide_up(columns + panel_columns - 1, 32);
    Index places[each];
#pragma unroll
    for (int k = 0; k < each; ++k) {
      const Index x = yoke::min(left + k * 32 + lane(), band.width + wide - 2) + across;
      places[k] = mirrored(x, band.width) * band.channels;
    }
#pragma unroll 2
    for (int y = warp(); y < height + high - 1; y += warps) {
      const T* row = band.in.row<T>(mirrored(top + down + y, band.height));
      Word found[each];
#pragma unroll
      for (int k = 0; k < each; ++k) found[k] = fetch(row + places[k]);
#pragma unroll
      for (int k = 0; k < each; ++k) {
        if (k * 32 + lane() < columns + panel_columns) shared[y * pitch + k * 32 + lane()] = found[k];
      }
    }
  }

  /// For each square of the window, calls `fill(down, across, high, wide)` on all threads, which must `load`.
  /// Then calls `add(the thread's words, weights, wide)` for each of its rows.
  template <class Word, class Fill, class Add>
  __device__ void walk(Taps taps, const Word* shared, float* square, Fill fill, Add add) const {
    for (int x = 0; x < taps.columns; x += panel_columns) {
      const int wide = yoke::min(panel_columns, taps.columns - x);
      for (int y = 0; y < taps.rows; y += panel_columns) {
        const int high = yoke::min(panel_columns, taps.rows - y);
        const int down = threadIdx.x / panel_columns, across = threadIdx.x % panel_columns;
        if (down < high && across < wide)
          square[threadIdx.x] = taps.weights[(y + down) * taps.columns + x + across];
        fill(y - taps.rows / 2, x - taps.columns / 2, high, wide);
        __syncthreads();
        if (own_row() < height) {
          for (int k = 0; k < high; ++k)
            add(shared + (own_row() + k) * pitch + own_column(), square + k * panel_columns, wide);
        }
        __syncthreads();
      }
    }
  }

  /// Calls `put(pixel's address, word)` for the tile's words in `shared`, so that a warp writes along a row.
  template <class T, class Word, class Put>
  __device__ void store(const Band& band, const Word* shared, Put put) const {
    __syncthreads();
    const auto wide = static_cast<int>(yoke::min<Index>(columns, band.width - left));
    for (int y = warp(); y < height; y += warps) {
      T* row = band.out.row<T>(top + y) + left * band.channels;
#pragma unroll
      for (int k = 0; k < columns / 32; ++k) {
        const int x = k * 32 + lane();
        if (x < wide) put(row + x * band.channels, shared[y * pitch + x]);
      }
    }
  }

  Index top, left;
  int height;
};

template <class Word>
struct alignas(16) Quad {
  Word each[4];
};

template <class Word>
__device__ void copy_quad(Word* to, const Word* shared) {
  const Quad<Word> quad = *reinterpret_cast<const Quad<Word>*>(shared);
  for (int k = 0; k < 4; ++k) to[k] = quad.each[k];
}

/// Calls `tap(weight, words)` for a row of a square, where `words[k]` is the neighbour of the thread's pixel
/// k. A panel is whole, or has an odd width.
template <int Width, class Word, class Tap>
__device__ __forceinline__ void for_each_tap(const Word* shared, const float* square, int wide, Tap tap) {
  Word words[Width + panel_columns];
  float weights[panel_columns];
#pragma unroll
  for (int k = 0; k < Width; k += 4) copy_quad(words + k, shared + k);
#pragma unroll
  for (int x = 0; x < panel_columns; ++x) {
    if (x % 2 == 1 && x == wide) break;
    if (x % 4 == 0) copy_quad(weights + x, square + x);
    if (x % 4 == 1) copy_quad(words + Width + x - 1, shared + Width + x - 1);
    tap(weights[x], words + x);
  }
}

}  // namespace yoke::detail::filters
