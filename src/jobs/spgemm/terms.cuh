// How a group of warps, `blockDim.x` threads, goes through the rows of a list and the terms of a row.
#pragma once

#include "jobs/arrays/grid.cuh"
#include "jobs/spgemm/rows.hpp"

namespace yoke::detail::products {

using Word = unsigned long long;
extern __shared__ Word shared_words[];

/// Rows of about one size, counted from `first`.
struct RowList {
  Index first;
  const unsigned* rows;
  const unsigned* size;
  unsigned* ticket;
};

/// A group of several warps is the whole block.
__device__ inline void sync_group() { blockDim.x == 32 ? __syncwarp() : __syncthreads(); }

/// Lone warps have small rows, which they take in turn. Larger groups draw tickets.
template <class Visit>
__device__ void for_each_row(const RowList& list, const Visit& visit) {
  __shared__ unsigned drawn;
  const unsigned size = *list.size;
  for (unsigned k = blockIdx.x * blockDim.y + threadIdx.y; k < size;) {
    visit(list.first + list.rows[k]);
    if (blockDim.x > 32 && threadIdx.x == 0) drawn = gridDim.x + atomicAdd(list.ticket, 1U);
    sync_group();
    k = blockDim.x > 32 ? drawn : k + gridDim.x * blockDim.y;
  }
}

/// A team is the warps that load the same entries. The counts are powers of two.
struct Group {
  unsigned warp, warps, most_teams;
};

/// Calls `visit(column, term)`, in no order. Each warp loads 32 entries of A's row. If their rows of B are
/// short, its lanes search for their terms among all of those, so that every lane has one. A row with few
/// entries is loaded by several warps, which take turns at its terms.
template <bool HasValues, class T, class Visit>
__device__ void for_each_term(const Factors<T>& factors, Index row, const Visit& visit,
                              Group group = {threadIdx.x / 32, blockDim.x / 32, blockDim.x / 32}) {
  const auto [warp, warps, most_teams] = group;
  const auto& [a, b] = factors;
  const Index first = __ldg(a.starts.data + row), end = __ldg(a.starts.data + row + 1);
  const unsigned lane = threadIdx.x % 32;
  const int team_bits =
      31 - __clz(static_cast<int>(yoke::min<Index>(divide_up(end - first, 32), most_teams)));
  const unsigned teams = 1U << team_bits, member = warp >> team_bits, members = warps >> team_bits;
  const auto take = [&](Index entry, T factor) {
    visit(__ldg(b.indices.data + entry), HasValues ? factor * __ldg(b.values.data + entry) : T{});
  };

  for (Index batch = first + 32 * (warp & (teams - 1)); batch < end; batch += 32 * teams) {
    const auto count = static_cast<unsigned>(yoke::min<Index>(end - batch, 32));
    Index from = 0, to = 0;
    T factor = 0;
    if (lane < count) {
      const Index* starts = b.starts.data + __ldg(a.indices.data + batch + lane);
      from = __ldg(starts);
      to = __ldg(starts + 1);
      if (HasValues) factor = __ldg(a.values.data + batch + lane);
    }
    const auto length = static_cast<unsigned>(yoke::min<Index>(to - from, 1 << 20));
    const unsigned through = grid::warp_running_sum(length), total = __shfl_sync(~0U, through, 31);
    if (total >= 64 * count) {
      for (unsigned k = 0; k < count; ++k) {
        const Index own_from = __shfl_sync(~0U, from, k), own_to = __shfl_sync(~0U, to, k);
        const T own_factor = HasValues ? __shfl_sync(~0U, factor, k) : 0;
        for (Index entry = own_from + 32 * ((member + k) & (members - 1)) + lane; entry < own_to;
             entry += 32 * members)
          take(entry, own_factor);
      }
      continue;
    }
    const Index offset = from - (through - length);
    for (unsigned term = 32 * member + lane; term - lane < total; term += 32 * members) {
      unsigned k = 0;
#pragma unroll
      for (unsigned half = 16; half > 0; half /= 2)
        k += __shfl_sync(~0U, through, k + half - 1) <= term ? half : 0;
      const Index entry = __shfl_sync(~0U, offset, k) + term;
      const T own_factor = HasValues ? __shfl_sync(~0U, factor, k) : 0;
      if (term < total) take(entry, own_factor);
    }
  }
}

/// From each of the group's threads.
__device__ inline void add_count(const Counting& rows, Index row, unsigned own) {
  const unsigned count = grid::warp_sum(own);
  if (threadIdx.x % 32 != 0 || count == 0) return;
  if (blockDim.x == 32) return void(rows.counts[row] = count);
  relaxed::add(reinterpret_cast<relaxed::Counter*>(&rows.counts[row]), count);
}

}  // namespace yoke::detail::products
