// Numbers on the GPU, by CUB's radix sort. That is stable, and takes the two zeros as equal. It is compiled
// for one direction alone, so a descending sort negates the keys before and after. It leaves the negative
// NaNs at the front, from where they are moved to the back.
#include <algorithm>
#include <cub/device/device_radix_sort.cuh>

#include "jobs/sort/ranks.hpp"
#include "runtime/cuda_support.hpp"

namespace yoke::detail {
namespace {

constexpr int threads = 256;
constexpr Index alignment = 256;

unsigned blocks_for(Index size) {
  return static_cast<unsigned>(std::min<Index>(divide_up(size, threads), 2048));
}

template <class Visit>
__device__ void for_each_index(Index size, Visit visit) {
#pragma unroll 4
  for (Index k = Index{blockIdx.x} * threads + threadIdx.x; k < size; k += Index{gridDim.x} * threads)
    visit(k);
}

template <class Word>
__global__ void flip(const Word* from, Word* to, Index size, Word bits) {
  for_each_index(size, [&](Index k) { to[k] = from[k] ^ bits; });
}

__global__ void count_up(Index* to, Index size) {
  for_each_index(size, [&](Index k) { to[k] = k; });
}

template <class Word>
__global__ void count_negative_nans(const Word* keys, Index size, Index* count) {
  const auto is_one = [](Word key) { return key > ~Ranks<Word, true>::nans; };
  Index low = 0, high = is_one(keys[0]) ? size : 0;
  while (low < high) {
    const Index middle = (low + high) / 2;
    is_one(keys[middle]) ? low = middle + 1 : high = middle;
  }
  *count = low;
}

// It does nothing if `count` is 0.
template <class Word>
__global__ void move_on(const Word* from, Word* to, Index size, const Index* count, bool rotates) {
  const Index shift = *count;
  if (shift == 0) return;
  for_each_index(size, [&](Index k) {
    to[!rotates ? k : k < shift ? k - shift + size : k - shift] = from[k];
  });
}

// The scratch memory has a count, then room for the keys and the values, and then CUB's own.
template <class Key, class Value>
class RadixSort {
  using Word = UnsignedOf<Key>;
  static constexpr bool has_values = !std::is_same_v<Value, cub::NullType>;

 public:
  explicit RadixSort(const GpuSort& piece)
      : piece_(piece),
        key_bytes_(round_up(piece.size * Index{sizeof(Key)}, alignment)),
        value_bytes_(has_values ? round_up(piece.size * Index{sizeof(Value)}, alignment) : 0) {}

  Index scratch_bytes() const {
    std::size_t own = 0;
    cub::DoubleBuffer<Key> keys;
    cub::DoubleBuffer<Value> values;
    call(nullptr, own, keys, values);
    return 4 * alignment + key_bytes_ + value_bytes_ + static_cast<Index>(own);
  }

  void launch(Word flipped) const {
    const bool is_direct =
        flipped == 0 && piece_.keys != piece_.sorted_keys &&
        (!has_values || (piece_.values != nullptr && piece_.values != piece_.sorted_values));
    is_direct ? sort_directly() : sort_in_outputs(flipped);
    if constexpr (std::is_floating_point_v<Key>) move_nans_back();
    if (flipped != 0) flip_keys(piece_.sorted_keys, flipped);
  }

 private:
  void* scratch(Index offset) const { return static_cast<char*>(piece_.scratch) + alignment + offset; }
  std::size_t scratch_after(Index offset) const {
    return static_cast<std::size_t>(piece_.scratch_bytes - alignment - offset);
  }

  void call(void* memory, std::size_t& bytes, cub::DoubleBuffer<Key>& keys,
            cub::DoubleBuffer<Value>& values) const {
    check(cub::DeviceRadixSort::SortPairs(memory, bytes, keys, values, count(), piece_.ignored_bits,
                                          8 * sizeof(Key), piece_.stream),
          "sort");
  }

  void sort_directly() const {
    std::size_t bytes = scratch_after(0);
    check(cub::DeviceRadixSort::SortPairs(
              scratch(0), bytes, static_cast<const Key*>(piece_.keys), static_cast<Key*>(piece_.sorted_keys),
              static_cast<const Value*>(piece_.values), static_cast<Value*>(piece_.sorted_values), count(),
              piece_.ignored_bits, 8 * sizeof(Key), piece_.stream),
          "sort");
  }

  void sort_in_outputs(Word flipped) const {
    flipped != 0 ? flip_keys(piece_.keys, flipped) : copy<Key>(piece_.sorted_keys, piece_.keys);
    if (has_values && piece_.values != nullptr) copy<Value>(piece_.sorted_values, piece_.values);
    if (has_values && piece_.values == nullptr)
      count_up<<<blocks(), threads, 0, piece_.stream>>>(static_cast<Index*>(piece_.sorted_values),
                                                        piece_.size);
    cub::DoubleBuffer<Key> keys(static_cast<Key*>(piece_.sorted_keys), static_cast<Key*>(scratch(0)));
    cub::DoubleBuffer<Value> values(static_cast<Value*>(piece_.sorted_values),
                                    static_cast<Value*>(scratch(key_bytes_)));
    std::size_t bytes = scratch_after(key_bytes_ + value_bytes_);
    call(scratch(key_bytes_ + value_bytes_), bytes, keys, values);
    copy<Key>(piece_.sorted_keys, keys.Current());
    if (has_values) copy<Value>(piece_.sorted_values, values.Current());
  }

  void move_nans_back() const {
    auto* nans = static_cast<Index*>(piece_.scratch);
    count_negative_nans<<<1, 1, 0, piece_.stream>>>(static_cast<Word*>(piece_.sorted_keys), piece_.size,
                                                    nans);
    rotate(static_cast<Word*>(piece_.sorted_keys), static_cast<Word*>(scratch(0)), nans);
    if constexpr (has_values)
      rotate(static_cast<Value*>(piece_.sorted_values), static_cast<Value*>(scratch(key_bytes_)), nans);
  }

  template <class T>
  void rotate(T* elements, T* spare, const Index* shift) const {
    move_on<<<blocks(), threads, 0, piece_.stream>>>(elements, spare, piece_.size, shift, true);
    move_on<<<blocks(), threads, 0, piece_.stream>>>(spare, elements, piece_.size, shift, false);
  }

  void flip_keys(const void* from, Word bits) const {
    flip<<<blocks(), threads, 0, piece_.stream>>>(static_cast<const Word*>(from),
                                                  static_cast<Word*>(piece_.sorted_keys), piece_.size, bits);
  }

  template <class T>
  void copy(void* to, const void* from) const {
    if (to == from) return;
    const std::size_t bytes = static_cast<std::size_t>(piece_.size) * sizeof(T);
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, piece_.stream), "copy");
  }

  std::uint32_t count() const { return static_cast<std::uint32_t>(piece_.size); }
  unsigned blocks() const { return blocks_for(piece_.size); }

  const GpuSort piece_;
  const Index key_bytes_, value_bytes_;
};

// Calls `visit(sort, flipped)`.
template <class Visit>
auto with_sort(const KeyOrder& order, const GpuSort& piece, const Visit& visit) {
  return with_number(order.type, [&](auto zero) {
    using Key = decltype(zero);
    using Word = UnsignedOf<Key>;
    const Word flipped = !order.descending ? 0 : std::is_integral_v<Key> ? ~Word{} : Ranks<Word, true>::sign;
    if (order.value_bytes == 4) return visit(RadixSort<Key, std::uint32_t>(piece), flipped);
    if (order.value_bytes == 8) return visit(RadixSort<Key, std::uint64_t>(piece), flipped);
    return visit(RadixSort<Key, cub::NullType>(piece), flipped);
  });
}

}  // namespace

Index radix_sort_scratch_bytes(const KeyOrder& order, Index size) {
  GpuSort piece{};
  piece.size = size;
  return with_sort(order, piece, [](const auto& sort, auto /*flipped*/) { return sort.scratch_bytes(); });
}

void launch_radix_sort(const KeyOrder& order, const GpuSort& piece) {
  with_sort(order, piece, [](const auto& sort, auto flipped) { sort.launch(flipped); });
}

}  // namespace yoke::detail
