// A block has a range of the photons, and each of its threads takes the next when its own has ended. The
// lowest slots, which are the busiest, are summed in shared memory.
#include <algorithm>

#include "jobs/photons/physics.hpp"
#include "runtime/cuda_support.hpp"

namespace yoke::detail::photons {
namespace {

constexpr int most_threads = 1024;
constexpr int fewest_threads = 256;
constexpr Index most_block_photons = Index{1} << 31;  // which neither a ticket nor 64 bits of a slot outgrow
constexpr int reserved_bytes = 1024;                  // of shared memory, for the ticket and for CUDA

// Shared memory adds 32 bits in one instruction, and 64 only in a loop.
struct BlockTally {
  Word *lows, *highs;
  int shared_slots;
  Sum* sums;

  __device__ void operator()(int slot, Word amount) const {
    if (amount == 0) return;
    if (slot >= shared_slots) return sums[slot].add(amount);
    if (atomicAdd(&lows[slot], amount) > ~amount) atomicAdd(&highs[slot], 1U);
  }
};

__global__ void __launch_bounds__(most_threads)
    follow(Scene scene, const Medium* __restrict__ media, Interval numbers, int shared_slots, Sum* sums) {
  extern __shared__ Word words[];
  __shared__ Word ticket;
  const BlockTally tally{words, words + shared_slots, shared_slots, sums};
  for (int k = threadIdx.x; k < 2 * shared_slots; k += blockDim.x) words[k] = 0;
  if (threadIdx.x == 0) ticket = blockDim.x;
  __syncthreads();

  const Index each = divide_up(numbers.size(), gridDim.x), first = numbers.first + blockIdx.x * each;
  const auto count = static_cast<Word>(yoke::clamp<Index>(numbers.end - first, 0, each));
  Photon photon = launched(scene, first + threadIdx.x);
  // The vote keeps a warp together: a thread that starts a photon does not wait for the others to end theirs.
  for (bool is_busy = threadIdx.x < count; __any_sync(~0U, is_busy);) {
    if (!is_busy || step(scene, media, photon, tally)) continue;
    const Word next = atomicAdd(&ticket, 1U);
    is_busy = next < count;
    photon = launched(scene, first + next);
  }
  __syncthreads();

  for (int slot = threadIdx.x; slot < shared_slots; slot += blockDim.x) {
    const relaxed::Counter amount = relaxed::Counter{tally.highs[slot]} << 32 | tally.lows[slot];
    if (amount > 0) sums[slot].add(amount);
  }
}

}  // namespace

void launch_photons(const Scene& scene, const Medium* media, Interval numbers, Sum* sums, int processors,
                    Stream stream) {
  int ordinal = 0, room = 0;
  check(cudaGetDevice(&ordinal), "describe itself");
  check(cudaDeviceGetAttribute(&room, cudaDevAttrMaxSharedMemoryPerBlockOptin, ordinal), "describe itself");
  room -= reserved_bytes;
  check(cudaFuncSetAttribute(follow, cudaFuncAttributeMaxDynamicSharedMemorySize, room), "load a kernel");
  const int shared_slots = std::min<int>(scene.slots(), room / (2 * sizeof(Word)));
  const std::size_t bytes = shared_slots * 2 * sizeof(Word);

  // Small blocks make way sooner for the next launch, if there is shared memory for enough of them.
  int threads = fewest_threads, resident = 1;
  for (;; threads *= 2) {
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, follow, threads, bytes), "load a kernel");
    if (threads == most_threads || resident * threads >= most_threads) break;
  }
  const Index blocks = std::max(std::min<Index>(resident * processors, divide_up(numbers.size(), threads)),
                                divide_up(numbers.size(), most_block_photons));
  follow<<<static_cast<unsigned>(blocks), threads, bytes, stream>>>(scene, media, numbers, shared_slots,
                                                                    sums);
}

}  // namespace yoke::detail::photons
