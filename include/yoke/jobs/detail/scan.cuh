// A scan on the GPU in one pass, which reads and writes each element once. The method is that of "Single-pass
// Parallel Prefix Scan with Decoupled Look-back": a block claims a tile by ticket, publishes the tile's
// total, gathers those of the tiles before it back to one whose whole prefix is known, and publishes its own
// prefix.
//
// Unlike CUB's, it sees each step, and so finds an overflow at no cost in memory traffic.
#pragma once

#include "yoke/core/math.hpp"
#include "yoke/jobs/detail/scan_kernels.hpp"

namespace yoke::detail::scan_on_gpu {

inline constexpr unsigned all_lanes = 0xffffffff;
inline constexpr Index prefetched_bytes = Index{4} << 20;
inline constexpr int warps = ScanShape::threads / 32;

template <class T>
struct Words {
  static constexpr int count = (sizeof(T) + 3) / 4;
  unsigned each[count]{};

  Words() = default;
  __device__ explicit Words(const T& value) { memcpy(each, &value, sizeof value); }
  __device__ T value() const {
    T result;
    memcpy(&result, each, sizeof result);
    return result;
  }
};

template <class T>
__device__ T from_lane(const T& value, int lane) {
  Words<T> words(value);
  for (unsigned& word : words.each) word = __shfl_sync(all_lanes, word, lane);
  return words.value();
}

/// The lanes before `first` take no part.
template <class Rule, class T>
__device__ T scan_warp(const Rule& rule, T value, int lane, int first = 0) {
#pragma unroll
  for (int distance = 1; distance < 32; distance *= 2) {
    const T earlier = from_lane(value, lane - distance);
    if (lane - distance >= first) value = rule(earlier, value);
  }
  return value;
}

/// What the tiles have published. Each word travels with a tag, so a reader needs no fence.
template <class T>
struct Board {
  enum Tag : unsigned { nothing, total, prefix };
  volatile unsigned long long* slots;

  __device__ void publish(Index tile, Tag tag, const T& value) const {
    const Words<T> words(value);
    for (int k = 0; k < Words<T>::count; ++k)
      slots[tile * Words<T>::count + k] = static_cast<unsigned long long>(tag) << 32 | words.each[k];
  }

  __device__ unsigned read(Index tile, Words<T>& words) const {
    unsigned tag = nothing;
    for (int k = 0; k < Words<T>::count; ++k) {
      const unsigned long long slot = slots[tile * Words<T>::count + k];
      words.each[k] = static_cast<unsigned>(slot);
      tag = k == 0 || tag == slot >> 32 ? static_cast<unsigned>(slot >> 32) : nothing;
    }
    return tag;
  }

  /// All the tiles before one that is not the first, for a whole warp.
  template <class Rule>
  __device__ T look_back(const Rule& rule, Index tile, int lane) const {
    T later{};
    for (Index end = tile;; end -= 32) {
      Words<T> words;
      unsigned tag = nothing;
      while (__any_sync(all_lanes, (tag = read(yoke::max<Index>(end - 32 + lane, 0), words)) == nothing))
        __nanosleep(100);
      const unsigned known = __ballot_sync(all_lanes, tag == prefix);
      const int first = known != 0 ? 31 - __clz(static_cast<int>(known)) : 0;
      const T window = from_lane(scan_warp(rule, words.value(), lane, first), 31);
      later = end == tile ? window : rule(window, later);
      if (known != 0) return later;
    }
  }
};

template <class T, int Size>
struct alignas(Size > 1 ? 16 : alignof(T)) Pack {
  T each[Size];
};

/// A whole tile is aligned, and ends before the piece does.
template <bool IsWhole, class Rule, class T>
__device__ void scan_tile(const GpuScan& piece, const Rule& rule, const T& given, Index tile, T* shared) {
  constexpr ScanShape shape(sizeof(T));
  constexpr int pack = shape.pack, rows = shape.rows;
  const int lane = static_cast<int>(threadIdx.x % 32), warp = static_cast<int>(threadIdx.x / 32);
  const Index first = tile * shape.tile() + (warp * 32 * rows + lane) * pack;
  const T* in = static_cast<const T*>(piece.in);
  T* out = static_cast<T*>(piece.out);
  T* kept = reinterpret_cast<T*>(piece.state + 1);

  Pack<T, pack> x[rows];
#pragma unroll
  for (int r = 0; r < rows; ++r) {
    if (IsWhole) x[r] = *reinterpret_cast<const Pack<T, pack>*>(in + first + r * 32 * pack);
    for (int k = 0; k < pack && !IsWhole; ++k)
      x[r].each[k] = in[yoke::min(first + r * 32 * pack + k, piece.size - 1)];
  }

  T before[rows];  // each pack, within its warp; the warp's first pack has none
  T total{};
#pragma unroll
  for (int r = 0; r < rows; ++r) {
    for (T& each : x[r].each) each = rule.enter(each);
    T own = x[r].each[0];
    for (int k = 1; k < pack; ++k) own = rule(own, x[r].each[k]);
    own = scan_warp(rule, own, lane);
    if (r > 0) own = rule(total, own);
    const T earlier = from_lane(own, lane - 1);
    before[r] = r > 0 && lane == 0 ? total : earlier;
    total = from_lane(own, 31);
  }
  if (lane == 0) shared[warp + 1] = total;
  __syncthreads();

  const bool has_prefix = tile > 0 || piece.continues || piece.carry != nullptr;
  if (warp == 0) {
    const Board<T> board{
        reinterpret_cast<unsigned long long*>(static_cast<char*>(piece.scratch) + ScanShape::header_bytes)};
    for (int other = 1; other < warps; ++other) total = rule(total, shared[other + 1]);
    if (lane == 0 && tile > 0) board.publish(tile, Board<T>::total, total);
    const T prefix = tile > 0                       ? board.look_back(rule, tile, lane)
                     : piece.continues && lane == 0 ? *kept
                                                    : given;
    if (lane == 0) {
      board.publish(tile, Board<T>::prefix, has_prefix ? rule(prefix, total) : total);
      shared[0] = prefix;
    }
  }
  __syncthreads();

  const int start = has_prefix ? 0 : 1;
  T prefix = shared[start];
  for (int other = start + 1; other <= warp; ++other) prefix = rule(prefix, shared[other]);
  decltype(rule.overflow(total, total, total)) overflow = 0;
#pragma unroll
  for (int r = 0; r < rows; ++r) {
    const bool leads = r == 0 && lane == 0;
    T running = leads ? prefix : warp < start ? before[r] : rule(prefix, before[r]);
#pragma unroll
    for (int k = 0; k < pack; ++k) {
      const Index place = first + r * 32 * pack + k;
      const bool is_first = leads && k == 0 && warp < start;
      const T next = is_first ? x[r].each[k] : rule(running, x[r].each[k]);
      if (!is_first && (IsWhole || place < piece.checked))
        overflow |= rule.overflow(running, x[r].each[k], next);
      x[r].each[k] = rule.leave(piece.is_exclusive ? running : next);
      running = next;
      if (!IsWhole && place < piece.size) out[place] = x[r].each[k];
      if (!IsWhole && place == piece.size - 1) *kept = next;
    }
    if (IsWhole) *reinterpret_cast<Pack<T, pack>*>(out + first + r * 32 * pack) = x[r];
  }
  if (overflow < 0) piece.state->has_overflowed = 1;
}

template <class Rule, class T>
__global__ void __launch_bounds__(ScanShape::threads, sizeof(T) <= 8 ? 4 : 1)
    scan_tiles(GpuScan piece, Rule rule, T given) {
  __shared__ unsigned ticket;
  __shared__ __align__(
      64) unsigned char shared[(warps + 1) * sizeof(T)];  // the prefix, and the warps' totals
  if (threadIdx.x == 0) ticket = atomicAdd(static_cast<unsigned*>(piece.scratch), 1U);
  // A tile that is in the L2 cache by its turn publishes its total soon, and holds up no later one.
  constexpr int tile_bytes = ScanShape(sizeof(T)).tile() * sizeof(T);
  const Index ahead = Index{blockIdx.x} * tile_bytes + prefetched_bytes;
  for (int byte = static_cast<int>(threadIdx.x) * 128; byte < tile_bytes; byte += ScanShape::threads * 128) {
    if (ahead + byte < piece.size * Index{sizeof(T)})
      asm volatile("prefetch.global.L2 [%0];" ::"l"(static_cast<const char*>(piece.in) + ahead + byte));
  }
  __syncthreads();
  const auto addresses =
      reinterpret_cast<std::uintptr_t>(piece.in) | reinterpret_cast<std::uintptr_t>(piece.out);
  if (addresses % 16 == 0 && ticket + 1 < gridDim.x) {
    scan_tile<true>(piece, rule, given, ticket, reinterpret_cast<T*>(shared));
  } else {
    scan_tile<false>(piece, rule, given, ticket, reinterpret_cast<T*>(shared));
  }
}

template <class Rule>
void launch(const GpuScan& piece, const Rule& rule) {
  using T = typename Rule::Value;
  constexpr ScanShape shape(sizeof(T));
  const T given = piece.carry != nullptr ? *static_cast<const T*>(piece.carry) : T{};
  cudaMemsetAsync(piece.scratch, 0, static_cast<std::size_t>(shape.scratch_bytes(piece.size)), piece.stream);
  const auto blocks = static_cast<unsigned>(shape.tiles(piece.size));
  scan_tiles<<<blocks, ScanShape::threads, 0, piece.stream>>>(piece, rule, given);
}

}  // namespace yoke::detail::scan_on_gpu
