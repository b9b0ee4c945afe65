// A GPU's part in counting the keys of each bin, and in moving them there.
#include "jobs/sort/ranks.hpp"
#include "runtime/cuda_support.hpp"

namespace yoke::detail {
namespace {

constexpr int threads = 512;
constexpr Index stretch = 1 << 15;  // the keys of one of the GPU's blocks

template <class Order, class Word>
__global__ void count_bins(Order order, Cells<Word> cells, int bins, GpuCount piece) {
  extern __shared__ unsigned counters[];
  for (int k = threadIdx.x; k < bins; k += threads) counters[k] = 0;
  __syncthreads();
  const Index stretches = divide_up(piece.block, stretch), block = blockIdx.x / stretches;
  const Index first = block * piece.block + blockIdx.x % stretches * stretch;
  const Index end = yoke::min(first + stretch, (block + 1) * piece.block, piece.size);
#pragma unroll 8
  for (Index k = first + threadIdx.x; k < end; k += threads) {
    const Word rank = order.rank(__ldg(static_cast<const Word*>(piece.keys) + k));
    atomicAdd(&counters[__ldg(piece.table + cells.of(rank))], 1U);
  }
  __syncthreads();
  for (int k = threadIdx.x; k < bins; k += threads)
    atomicAdd(reinterpret_cast<unsigned long long*>(piece.counts) + block * bins + k, counters[k]);
}

// A warp for a run. It writes whole lines, as the link charges for each line that it touches.
template <class Word>
__global__ void copy_runs(GpuRuns runs) {
  const Index bin = (Index{blockIdx.x} * threads + threadIdx.x) / 32;
  if (bin >= runs.bins) return;
  const Word* from = static_cast<const Word*>(runs.from) + runs.starts[bin];
  Word* to = static_cast<Word*>(runs.to) + runs.places[bin];
  const Index size = runs.starts[bin + 1] - runs.starts[bin];
  const auto into_line = static_cast<Index>(reinterpret_cast<std::uintptr_t>(to) / sizeof(Word) % 32);
#pragma unroll 4
  for (Index k = threadIdx.x % 32 - into_line; k < size; k += 32) {
    if (k >= 0) to[k] = __ldg(from + k);
  }
}

}  // namespace

void launch_run_copies(const GpuRuns& runs) {
  GpuRuns mapped = runs;
  check(cudaHostGetDevicePointer(&mapped.to, runs.to, 0), "reach page-locked memory");
  const auto kernel = runs.element_bytes == 4 ? copy_runs<std::uint32_t> : copy_runs<std::uint64_t>;
  kernel<<<static_cast<unsigned>(divide_up(32 * runs.bins, Index{threads})), threads, 0, runs.stream>>>(
      mapped);
}

void launch_bin_count(const KeyOrder& order, Cells<std::uint64_t> cells, Index bins, const GpuCount& piece) {
  const Index blocks = divide_up(piece.size, piece.block);
  check(cudaMemsetAsync(piece.counts, 0, blocks * bins * sizeof(Index), piece.stream), "clear memory");
  with_ranks(order, [&](auto ranks) {
    using Word = decltype(ranks.flipped);
    const auto grid = static_cast<unsigned>(blocks * divide_up(piece.block, stretch));
    count_bins<<<grid, threads, bins * sizeof(unsigned), piece.stream>>>(
        ranks, Cells<Word>{Word(cells.low), Word(cells.high), cells.shift}, static_cast<int>(bins), piece);
  });
}

}  // namespace yoke::detail
