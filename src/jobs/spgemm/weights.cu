// The GPU's side of weights.cpp.
#include "jobs/arrays/grid.cuh"
#include "jobs/sparse/search.hpp"
#include "jobs/spgemm/rows.hpp"

namespace yoke::detail::products {
namespace {

constexpr Index run_entries = 2048;

__global__ void check_pattern(SparsePattern pattern, Totals* totals) {
  const Index* starts = pattern.starts.data;
  bool is_right = starts[0] == 0 && starts[pattern.rows] == pattern.indices.size;
  grid::for_each(pattern.rows, [&](Index row) { is_right &= starts[row] <= starts[row + 1]; });
  grid::for_each_loaded(
      pattern.indices.size, [&](Index entry) { return pattern.indices.data[entry]; },
      [&](Index /*entry*/, int column) { is_right &= 0 <= column && column < pattern.columns; });
  if (!is_right) totals->has_fault = 1;
}

__device__ Index terms_of(const SparsePattern& a, const Index* b_starts, Index first, Index end, int step) {
  Index sum = 0;
  for (Index k = first; k < end; k += step)
    sum += b_starts[a.indices.data[k] + 1] - b_starts[a.indices.data[k]];
  return sum;
}

// A lane has a row, and the warp helps with a longer one. One that is longer than a run gets a zero.
__global__ void weigh_rows(SparsePattern a, const Index* b_starts, Index* terms, const Totals* totals) {
  if (totals->has_fault != 0) return;
  grid::for_each(round_up(a.rows, 32), [&](Index row) {
    const Index first = a.starts.data[yoke::min(row, a.rows)],
                end = a.starts.data[yoke::min(row + 1, a.rows)];
    const int lane = threadIdx.x % 32;
    Index own = end - first <= 32 ? terms_of(a, b_starts, first, end, 1) : 0;
    for (unsigned longer = __ballot_sync(~0U, end - first > 32 && end - first <= run_entries); longer != 0;
         longer &= longer - 1) {
      const int owner = __ffs(longer) - 1;
      const Index sum = grid::warp_sum(
          terms_of(a, b_starts, __shfl_sync(~0U, first, owner) + lane, __shfl_sync(~0U, end, owner), 32));
      if (lane == owner) own = sum;
    }
    if (row < a.rows) terms[row] = own;
  });
}

// Those have an entry at a multiple of the run. A warp takes the row from there to the next, and the first
// takes its start too.
__global__ void weigh_runs(SparsePattern a, const Index* b_starts, Index* terms, const Totals* totals) {
  if (totals->has_fault != 0) return;
  grid::for_each(32 * divide_up(a.indices.size, run_entries), [&](Index k) {
    const Index entry = k / 32 * run_entries, row = row_of(a.starts.data, entry, 0, a.rows);
    const Index row_first = a.starts.data[row], row_end = a.starts.data[row + 1];
    if (row_end - row_first <= run_entries) return;
    const Index first = entry - row_first < run_entries ? row_first : entry;
    const Index sum =
        grid::warp_sum(terms_of(a, b_starts, first + k % 32, yoke::min(entry + run_entries, row_end), 32));
    if (k % 32 == 0) relaxed::add(reinterpret_cast<relaxed::Counter*>(terms + row), sum);
  });
}

}  // namespace

void launch_check(const SparsePattern& pattern, Totals* totals, Stream stream) {
  check_pattern<<<grid::blocks_for(pattern.rows + pattern.entries() / 4), grid::threads, 0, stream>>>(pattern,
                                                                                                      totals);
}

void launch_weighing(const SparsePattern& a, const SparsePattern& b, Index* terms, const Totals* totals,
                     Stream stream) {
  weigh_rows<<<grid::blocks_for(a.rows), grid::threads, 0, stream>>>(a, b.starts.data, terms, totals);
  weigh_runs<<<grid::blocks_for(32 * a.entries() / run_entries), grid::threads, 0, stream>>>(a, b.starts.data,
                                                                                             terms, totals);
}

}  // namespace yoke::detail::products
