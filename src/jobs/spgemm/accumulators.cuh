// The two ways in which a group adds up a row in shared memory: a hash table, and a bit for each column.
#pragma once

#include "jobs/spgemm/terms.cuh"

namespace yoke::detail::products {

extern __shared__ unsigned long long shared_words[];

/// At most half full.
class Table {
 public:
  /// Clears it. A sync must follow.
  __device__ Table(int* keys, Index columns) : keys_(keys) {
    shift_ = __clz(2 * static_cast<int>(columns) - 1);
    for (unsigned slot = threadIdx.x; slot < slots(); slot += blockDim.x) keys[slot] = -1;
  }

  __device__ unsigned slots() const { return 1U << (32 - shift_); }

  /// The column's slot. Counts it if it is new.
  __device__ unsigned find(int column, unsigned& count) const {
    for (unsigned slot = static_cast<unsigned>(column) * 0x9e3779b1U >> shift_;;
         slot = (slot + 1) & (slots() - 1)) {
      int key = relaxed::load(keys_ + slot);
      if (key < 0) key = atomicCAS(keys_ + slot, -1, column);
      count += key < 0;
      if (key < 0 || key == column) return slot;
    }
  }

 private:
  int* keys_;
  int shift_;
};

__device__ inline void add_count(const Counting& rows, Index row, unsigned own) {
  const unsigned count = grid::warp_sum(own);
  if (threadIdx.x % 32 != 0 || count == 0) return;
  if (blockDim.x == 32) return void(rows.counts[row] = count);
  relaxed::add(reinterpret_cast<relaxed::Counter*>(&rows.counts[row]), count);
}

/// Each group has 2 `most` keys.
__global__ void __launch_bounds__(512)
    count_in_tables(Factors<float> factors, Counting rows, RowList list, int most) {
  int* keys = reinterpret_cast<int*>(shared_words) + 2 * most * threadIdx.y;
  for_each_row(list, [&](Index row) {
    const Table table(keys,
                      yoke::min(rows.terms_before[row + 1] - rows.terms_before[row], factors.b.columns));
    sync_group();
    unsigned count = 0;
    for_each_term<false>(factors, row, [&](int column, float /*term*/) { table.find(column, count); });
    add_count(rows, row, count);
  });
}

/// Bitonic, on a power of two of them.
__device__ inline void sort_columns(int* columns, unsigned size) {
  for (unsigned run = 2; run <= size; run *= 2) {
    for (unsigned gap = run / 2; gap > 0; gap /= 2) {
      for (unsigned pair = threadIdx.x; pair < size / 2; pair += blockDim.x) {
        const unsigned low = 2 * pair - (pair & (gap - 1));
        const int a = columns[low], b = columns[low + gap];
        if ((a > b) != ((low & run) == 0)) continue;
        columns[low] = b;
        columns[low + gap] = a;
      }
      sync_group();
    }
  }
}

template <class T>
constexpr int table_bytes(int most) {
  return most * static_cast<int>(2 * sizeof(T) + 3 * sizeof(int)) + 8;
}

/// Each group has 2 `most` sums and keys, `most` columns to sort, and their count.
template <class T>
__global__ void __launch_bounds__(512)
    fill_from_tables(Factors<T> factors, Filling<T> rows, RowList list, int most) {
  T* sums = reinterpret_cast<T*>(shared_words + table_bytes<T>(most) / 8 * threadIdx.y);
  int *keys = reinterpret_cast<int*>(sums + 2 * most), *columns = keys + 2 * most, *listed = columns + most;
  for_each_row(list, [&](Index row) {
    const Index first = rows.starts[row];
    const auto count = static_cast<unsigned>(rows.starts[row + 1] - first);
    const Table table(keys, count);
    for (unsigned slot = threadIdx.x; slot < table.slots(); slot += blockDim.x) sums[slot] = 0;
    for (unsigned k = count + threadIdx.x; k < table.slots() / 2; k += blockDim.x) columns[k] = highest<int>;
    if (threadIdx.x == 0) *listed = 0;
    sync_group();
    for_each_term<true>(factors, row, [&](int column, T term) {
      unsigned is_new = 0;
      atomicAdd(sums + table.find(column, is_new), term);
      if (is_new != 0) columns[atomicAdd(listed, 1)] = column;
    });
    sync_group();
    sort_columns(columns, table.slots() / 2);
    for (unsigned k = threadIdx.x, unused = 0; k < count; k += blockDim.x) {
      rows.indices[first + k] = columns[k];
      rows.values[first + k] = sums[table.find(columns[k], unused)];
    }
  });
}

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
__device__ inline unsigned count_before(unsigned words, unsigned* before) {
  __shared__ unsigned of_warps[32];
  const unsigned each =
      static_cast<unsigned>(divide_up(words, blockDim.x)) | 1;  // odd, to spread over the banks
  const unsigned first = threadIdx.x * each, end = yoke::min(first + each, words), lane = threadIdx.x % 32;
  unsigned own = 0;
  for (unsigned word = first; word < end; ++word) own += __popcll(shared_words[word]);
  const unsigned through = grid::warp_running_sum(own);
  if (lane == 31) of_warps[threadIdx.x / 32] = through;
  __syncthreads();
  const unsigned other = lane < blockDim.x / 32 ? of_warps[lane] : 0;
  unsigned count = through - own + grid::warp_sum(lane < threadIdx.x / 32 ? other : 0);
  for (unsigned word = first; word < end; count += __popcll(shared_words[word++])) before[word] = count;
  __syncthreads();
  return grid::warp_sum(other);
}

/// The bits before a column are its place in the row, so the terms are added in the output, already in order.
template <class T>
__global__ void __launch_bounds__(1024)
    fill_from_bits(Factors<T> factors, Filling<T> rows, RowList list, unsigned words) {
  auto* before = reinterpret_cast<unsigned*>(shared_words + words);
  for_each_row(list, [&](Index row) {
    Index first = rows.starts[row];
    for (Window window{words}; window.first < highest<int>;) {
      const int beyond = window.mark(factors, row);
      const unsigned count = count_before(words, before);
      for (unsigned k = threadIdx.x; k < count; k += blockDim.x) rows.values[first + k] = 0;
      __syncthreads();
      for_each_term<true>(factors, row, [&](int column, T term) {
        if (!window.holds(column)) return;
        const unsigned place = static_cast<unsigned>(column) - window.first;
        const Index entry =
            first + before[place / 64] + __popcll(shared_words[place / 64] & ((1ULL << place % 64) - 1));
        rows.indices[entry] = column;
        atomicAdd(&rows.values[entry], term);
      });
      first += count;
      window.first = beyond;
    }
  });
}

}  // namespace yoke::detail::products
