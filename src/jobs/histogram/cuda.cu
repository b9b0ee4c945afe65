// Each block counts in shared memory, and adds that to the 64-bit totals at its end. Where the slots are few,
// each lane of a warp has copies in a bank of its own, so that no input makes them collide. Where they are
// too many for shared memory, each block counts a window of them, and the input is read once for each window.
#include <algorithm>

#include "jobs/histogram/slots.hpp"
#include "runtime/cuda_support.hpp"

namespace yoke::detail {
namespace {

constexpr int threads = 1024;
constexpr int packs_in_a_piece = 4;  // for each lane
constexpr Index piece_bytes = 32 * packs_in_a_piece * 16;
constexpr Index most_block_bytes = Index{1} << 31;  // which no counter outgrows
constexpr unsigned most_windows = 8;

using Total = unsigned long long;

template <class T>
struct alignas(16) Pack {
  static constexpr int size = 16 / sizeof(T);
  T each[size];
};

// Calls `visit(sample, channel's first slot)` for this block's part of the samples. A warp takes a piece of a
// row at a time, in aligned packs.
template <class Typed, class Visit>
__device__ void for_each_sample(const SampleRows& samples, unsigned block, unsigned blocks, Visit visit) {
  using T = typename Typed::Sample;
  constexpr int pack = Pack<T>::size, channels = Typed::channels;
  constexpr Index piece_size = piece_bytes / sizeof(T);
  const Index pieces = divide_up(samples.length + pack - 1, piece_size);  // in a row
  const int lane = threadIdx.x % 32;
  for (Index piece = Index{block} * (threads / 32) + threadIdx.x / 32; piece < pieces * samples.rows;
       piece += Index{blocks} * (threads / 32)) {
    const Index row = samples.rows == 1 ? 0 : piece / pieces;
    const T* data = static_cast<const T*>(samples.data) + row * samples.stride;
    const auto skew = static_cast<Index>(reinterpret_cast<std::uintptr_t>(data) % 16 / sizeof(T));
    const Index first = (piece - row * pieces) * piece_size - skew;
    if (first < 0 || first + piece_size > samples.length) {
      for (Index k = yoke::max<Index>(first, 0) + lane; k < yoke::min(first + piece_size, samples.length);
           k += 32)
        visit(data[k], static_cast<unsigned>(k % channels) * Typed::levels);
      continue;
    }
    uint4 words[packs_in_a_piece];
#pragma unroll
    for (int k = 0; k < packs_in_a_piece; ++k)
      words[k] = __ldg(reinterpret_cast<const uint4*>(data + first) + k * 32 + lane);
    unsigned starts[channels];
    for (int k = 0; k < channels; ++k)
      starts[k] = static_cast<unsigned>((first + lane * pack + k) % channels) * Typed::levels;
#pragma unroll
    for (int k = 0; k < packs_in_a_piece; ++k) {
      const auto own = bits_as<Pack<T>>(words[k]);
#pragma unroll
      for (int j = 0; j < pack; ++j) visit(own.each[j], starts[(k * 32 * pack + j) % channels]);
    }
  }
}

struct Windows {
  unsigned count, slots;
  int copy_bits;
};

template <class Typed, bool HasWindows>
__global__ void __launch_bounds__(threads)
    count_in_shared(Typed typed, SampleRows samples, Windows windows, Total* totals) {
  extern __shared__ unsigned counters[];
  const unsigned copies = 1U << windows.copy_bits, first = blockIdx.x % windows.count * windows.slots;
  for (unsigned k = threadIdx.x; k < windows.slots * copies; k += threads) counters[k] = 0;
  __syncthreads();
  unsigned* own = counters + threadIdx.x % copies;
  for_each_sample<Typed>(samples, blockIdx.x / windows.count, gridDim.x / windows.count,
                         [&](auto sample, unsigned start) {
                           const unsigned slot = start + typed(sample);
                           if (!HasWindows) atomicAdd(own + slot * copies, 1U);
                           if (HasWindows && slot - first < windows.slots)
                             atomicAdd(&counters[slot - first], 1U);
                         });
  __syncthreads();
  for (unsigned slot = threadIdx.x; slot < windows.slots; slot += threads) {
    Total sum = 0;
    for (unsigned copy = 0; copy < copies; ++copy) sum += counters[slot * copies + (slot + copy) % copies];
    if (sum > 0) atomicAdd(&totals[first + slot], sum);
  }
}

// A thread keeps a run of one slot to itself, so that one common value does not queue at one address.
template <class Typed>
__global__ void __launch_bounds__(threads) count_in_global(Typed typed, SampleRows samples, Total* totals) {
  unsigned latest = 0, run = 0;
  for_each_sample<Typed>(samples, blockIdx.x, gridDim.x, [&](auto sample, unsigned start) {
    const unsigned slot = start + typed(sample);
    if (slot != latest && run > 0) atomicAdd(&totals[latest], Total{run});
    run = slot == latest ? run + 1 : 1;
    latest = slot;
  });
  if (run > 0) atomicAdd(&totals[latest], Total{run});
}

template <class T>
__global__ void __launch_bounds__(threads) widen_extent(SampleRows samples, Extent* extent) {
  Extent own{};
  for_each_sample<BinSlots<T>>(samples, blockIdx.x, gridDim.x,
                               [&](T sample, unsigned /*start*/) { own.add(static_cast<double>(sample)); });
  for (int distance = 16; distance > 0; distance /= 2)
    own.add({__shfl_xor_sync(~0U, own.below, distance), __shfl_xor_sync(~0U, own.above, distance)});
  if (threadIdx.x % 32 != 0) return;
  atomicMax(&extent->below, own.below);
  atomicMax(&extent->above, own.above);
}

unsigned blocks_for(Index bytes, Index wanted) {
  const Index most = divide_up(bytes, piece_bytes * (threads / 32));
  return static_cast<unsigned>(std::max(std::min(wanted, most), divide_up(bytes, most_block_bytes)));
}

unsigned most_shared_counters() {
  int ordinal = 0, bytes = 0;
  check(cudaGetDevice(&ordinal), "describe itself");
  check(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, ordinal), "describe itself");
  return static_cast<unsigned>(bytes) / sizeof(unsigned);
}

template <class Typed>
void launch(Typed typed, SampleRows samples, Total* totals, int processors, Stream stream) {
  const Index bytes = samples.rows * samples.length * Index{sizeof(typename Typed::Sample)};
  const unsigned room = most_shared_counters();
  Windows windows{static_cast<unsigned>(divide_up(typed.count(), room)), 0, 0};
  if (windows.count > most_windows)
    return count_in_global<<<blocks_for(bytes, 2 * processors), threads, 0, stream>>>(typed, samples, totals);
  windows.slots = static_cast<unsigned>(divide_up(typed.count(), windows.count));
  while (windows.count == 1 && windows.copy_bits < 5 && windows.slots << (windows.copy_bits + 1) <= room)
    ++windows.copy_bits;

  auto* kernel = count_in_shared<Typed, false>;
  if constexpr (sizeof(typename Typed::Sample) > 1)
    kernel = windows.count > 1 ? count_in_shared<Typed, true> : kernel;
  const unsigned shared_bytes = (windows.slots << windows.copy_bits) * sizeof(unsigned);
  int each = 1;
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, room * sizeof(unsigned)),
        "load a kernel");
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, threads, shared_bytes), "load a kernel");
  const unsigned blocks = blocks_for(bytes, std::max<Index>(each * processors / windows.count, 1));
  kernel<<<blocks * windows.count, threads, shared_bytes, stream>>>(typed, samples, windows, totals);
}

}  // namespace

void launch_counting(const Slots& slots, SampleRows samples, Index* counts, int processors, Stream stream) {
  with_slots(slots, [&](auto typed) {
    launch(typed, samples, reinterpret_cast<Total*>(counts), processors, stream);
  });
}

void launch_extent(Number type, const void* values, Index size, Extent* extent, Stream stream) {
  with_number(type, [&](auto zero) {
    const unsigned blocks = blocks_for(size * Index{sizeof zero}, 1024);
    widen_extent<decltype(zero)><<<blocks, threads, 0, stream>>>({values, 1, size, 0}, extent);
  });
}

}  // namespace yoke::detail
