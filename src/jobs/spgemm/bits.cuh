// Large rows have a bit for each column: in a block's shared memory, or for a giant in global memory. The
// bits before a column are its place in the row, so the terms are added in the output, already in order.
#pragma once

#include "jobs/spgemm/terms.cuh"

namespace yoke::detail::products {

/// A block's bits for a window of `64 words` columns. A wider row takes several, and skips those that are
/// empty.
struct Window {
  unsigned words;
  unsigned first = 0;

  __device__ bool holds(int column) const { return static_cast<unsigned>(column) - first < 64 * words; }

  /// Sets the row's bits. Returns the least column beyond, or the greatest int.
  template <class T>
  __device__ int mark(const Factors<T>& factors, Index row) const {
    __shared__ int beyond;
    __syncthreads();
    for (unsigned word = threadIdx.x; word < words; word += blockDim.x) shared_words[word] = 0;
    if (threadIdx.x == 0) beyond = highest<int>;
    __syncthreads();
    int own = highest<int>;
    for_each_term<false>(factors, row, [&](int column, T /*term*/) {
      const unsigned place = static_cast<unsigned>(column) - first;
      if (holds(column)) {
        atomicOr(reinterpret_cast<unsigned*>(shared_words) + place / 32, 1U << place % 32);
      } else if (static_cast<unsigned>(column) > first) {
        own = yoke::min(own, column);
      }
    });
    if (own < highest<int>) atomicMin(&beyond, own);
    __syncthreads();
    return beyond;
  }
};

__global__ void __launch_bounds__(1024)
    count_in_bits(Factors<float> factors, Counting rows, RowList list, unsigned words) {
  for_each_row(list, [&](Index row) {
    const auto counted = static_cast<Index>(relaxed::load(&rows.totals->entries));
    if (__syncthreads_or(counted > rows.most_entries) != 0) return;
    unsigned count = 0;
    for (Window window{words}; window.first < highest<int>;) {
      window.first = window.mark(factors, row);
      for (unsigned word = threadIdx.x; word < words; word += blockDim.x)
        count += __popcll(shared_words[word]);
    }
    add_count(rows, row, count);
    __syncthreads();
    if (threadIdx.x == 0)
      relaxed::add(&rows.totals->entries, relaxed::Counter(relaxed::load(&rows.counts[row])));
  });
}

/// Writes how many bits lie before each word, and returns how many there are.
__device__ inline unsigned count_before(const Word* bits, unsigned words, unsigned* before) {
  __shared__ unsigned of_warps[32];
  const unsigned each =
      static_cast<unsigned>(divide_up(words, blockDim.x)) | 1;  // odd, to spread over the banks
  const unsigned first = threadIdx.x * each, end = yoke::min(first + each, words), lane = threadIdx.x % 32;
  unsigned own = 0;
  for (unsigned word = first; word < end; ++word) own += __popcll(bits[word]);
  const unsigned through = grid::warp_running_sum(own);
  if (lane == 31) of_warps[threadIdx.x / 32] = through;
  __syncthreads();
  const unsigned other = lane < blockDim.x / 32 ? of_warps[lane] : 0;
  unsigned count = through - own + grid::warp_sum(lane < threadIdx.x / 32 ? other : 0);
  for (unsigned word = first; word < end; count += __popcll(bits[word++])) before[word] = count;
  __syncthreads();
  return grid::warp_sum(other);
}

/// `place` counts from the bits' first column, and `first` is the entry of the first bit that is set.
template <class T>
__device__ void add_term(const Filling<T>& rows, Index first, const Word* bits, const unsigned* before,
                         unsigned place, int column, T term) {
  const Index entry = first + before[place / 64] + __popcll(bits[place / 64] & ((Word{1} << place % 64) - 1));
  rows.indices[entry] = column;
  atomicAdd(&rows.values[entry], term);
}

template <class T>
__global__ void __launch_bounds__(1024)
    fill_from_bits(Factors<T> factors, Filling<T> rows, RowList list, unsigned words) {
  auto* before = reinterpret_cast<unsigned*>(shared_words + words);
  for_each_row(list, [&](Index row) {
    Index first = rows.starts[row];
    for (Window window{words}; window.first < highest<int>;) {
      const int beyond = window.mark(factors, row);
      const unsigned count = count_before(shared_words, words, before);
      for (unsigned k = threadIdx.x; k < count; k += blockDim.x) rows.values[first + k] = 0;
      __syncthreads();
      for_each_term<true>(factors, row, [&](int column, T term) {
        if (window.holds(column))
          add_term(rows, first, shared_words, before, column - window.first, column, term);
      });
      first += count;
      window.first = beyond;
    }
  });
}

struct GiantList : RowList {
  const unsigned* places;
  Giants room;

  __device__ Word* bits(unsigned k) const { return room.memory + 1 + places[k] * room.words; }
  __device__ unsigned* before(unsigned k) const {
    return reinterpret_cast<unsigned*>(room.memory + 1 + room.count * room.words) + places[k] * room.words;
  }

  /// Calls `visit(k, row, column, term)` for all of them, with all the blocks, which are a power of two. A
  /// team is at least a block, since a row of B may be a giant too.
  template <bool HasValues, class T, class Visit>
  __device__ void for_each(const Factors<T>& factors, const Visit& visit) const {
    for (unsigned k = 0; k < *size; ++k) {
      const Index row = first + rows[k];
      for_each_term<HasValues>(
          factors, row, [&](int column, T term) { visit(k, row, column, term); },
          {threadIdx.x / 32 * gridDim.x + blockIdx.x, blockDim.x / 32 * gridDim.x, gridDim.x});
    }
  }
};

__global__ void __launch_bounds__(1024) mark_giants(Factors<float> factors, GiantList list) {
  list.for_each<false>(factors, [&](unsigned k, Index /*row*/, int column, float /*term*/) {
    Word* word = list.bits(k) + column / 64;
    if ((*word >> column % 64 & 1) == 0) atomicOr(word, Word{1} << column % 64);
  });
}

/// It writes `counts`, if there are any.
__global__ void __launch_bounds__(1024) count_giants(Slice<Index> counts, GiantList list) {
  for (unsigned k = blockIdx.x; k < *list.size; k += gridDim.x) {
    const unsigned count = count_before(list.bits(k), static_cast<unsigned>(list.room.words), list.before(k));
    if (threadIdx.x == 0 && !counts.empty()) counts[list.first + list.rows[k]] = count;
    __syncthreads();
  }
}

template <class T>
__global__ void __launch_bounds__(1024) clear_giants(Filling<T> rows, GiantList list) {
  for (unsigned k = 0; k < *list.size; ++k) {
    const Index row = list.first + list.rows[k];
    for (Index entry = rows.starts[row] + blockIdx.x * blockDim.x + threadIdx.x; entry < rows.starts[row + 1];
         entry += gridDim.x * blockDim.x)
      rows.values[entry] = 0;
  }
}

template <class T>
__global__ void __launch_bounds__(1024) fill_giants(Factors<T> factors, Filling<T> rows, GiantList list) {
  list.for_each<true>(factors, [&](unsigned k, Index row, int column, T term) {
    add_term(rows, rows.starts[row], list.bits(k), list.before(k), column, column, term);
  });
}

}  // namespace yoke::detail::products
