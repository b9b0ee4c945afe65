// Small rows are added up in shared memory: by a thread in a sorted list, or by a group in a hash table.
#pragma once

#include "jobs/spgemm/terms.cuh"

namespace yoke::detail::products {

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

/// One thread's. The block's lists are interleaved, so that its threads use different banks.
template <class T, bool HasValues>
struct SortedList {
  __device__ SortedList(const Factors<T>& factors, Index row, int most) {
    sums = reinterpret_cast<T*>(shared_words) + threadIdx.y;
    columns = reinterpret_cast<int*>(sums - threadIdx.y + (HasValues ? most * blockDim.y : 0)) + threadIdx.y;
    const auto& [a, b] = factors;
    for (Index k = __ldg(a.starts.data + row), row_end = __ldg(a.starts.data + row + 1); k < row_end; ++k) {
      const Index* starts = b.starts.data + __ldg(a.indices.data + k);
      const T factor = HasValues ? __ldg(a.values.data + k) : 0;
      for (Index j = __ldg(starts), j_end = __ldg(starts + 1); j < j_end; ++j)
        add(__ldg(b.indices.data + j), HasValues ? factor * __ldg(b.values.data + j) : 0);
    }
  }

  /// Columns mostly come in order, so it looks from the end.
  __device__ void add(int column, T term) {
    const unsigned step = blockDim.y;
    unsigned place = end;
    while (place > 0 && columns[place - step] > column) place -= step;
    if (place > 0 && columns[place - step] == column) {
      if (HasValues) sums[place - step] += term;
      return;
    }
    for (unsigned k = end; k > place; k -= step) {
      columns[k] = columns[k - step];
      if (HasValues) sums[k] = sums[k - step];
    }
    columns[place] = column;
    if (HasValues) sums[place] = term + 0;  // as a sum from zero would be, it is never -0
    end += step;
  }

  T* sums;
  int* columns;
  unsigned end = 0;
};

__global__ void count_in_lists(Factors<float> factors, Counting rows, RowList list, int most) {
  for (unsigned k = blockIdx.x * blockDim.y + threadIdx.y; k < *list.size; k += gridDim.x * blockDim.y) {
    const Index row = list.first + list.rows[k];
    rows.counts[row] = SortedList<float, false>(factors, row, most).end / blockDim.y;
  }
}

template <class T>
__global__ void fill_from_lists(Factors<T> factors, Filling<T> rows, RowList list, int most) {
  for (unsigned k = blockIdx.x * blockDim.y + threadIdx.y; k < *list.size; k += gridDim.x * blockDim.y) {
    const Index row = list.first + list.rows[k];
    const SortedList<T, true> sorted(factors, row, most);
    Index entry = rows.starts[row];
    for (unsigned place = 0; place < sorted.end; place += blockDim.y, ++entry) {
      rows.indices[entry] = sorted.columns[place];
      rows.values[entry] = sorted.sums[place];
    }
  }
}

}  // namespace yoke::detail::products
