// An order of keys as a plain record, against which the sample sort is compiled once.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "yoke/jobs/detail/numbers.hpp"
#include "yoke/runtime/context.hpp"
#include "yoke/runtime/work.hpp"

namespace yoke::detail {

using Bin = std::uint16_t;

/// The keys of some blocks, and a row of counts for each block.
struct GpuCount {
  const void* keys;
  Index size, block;
  const Bin* table;
  Index* counts;
  Stream stream;
};

/// Bins in the keys' order. Equal keys have the same one.
struct Binning {
  static constexpr Index batch = 512;

  Index bins;
  /// Whether they are those of Splitters. Each odd one then holds only equal keys, and may be cut anywhere.
  bool is_searched;
  std::function<void(const void* keys, Index size, Bin* bins)> classify;  ///< At most a batch.
  std::vector<Bin> table{};  ///< What `launch_count` needs on a GPU, if there is one.
  std::function<void(const GpuCount&)> launch_count{};
  int ignored_bits = 0;  ///< See GpuSort: without them, keys still come in the order of their bins.
};

/// An output may be its input.
struct GpuSort {
  static constexpr Index most_size = 0xffffffff;  ///< CUB is quicker with offsets of 32 bits.

  const void* keys;
  void* sorted_keys;
  const void* values;   ///< Null for the indices.
  void* sorted_values;  ///< Null if there are none.
  Index size;
  void* scratch;
  Index scratch_bytes;
  Stream stream;
  int ignored_bits = 0;  ///< The lowest of integer keys, which then need not be in order.
};

/// All of them keep equal keys in their order.
struct SortKernels {
  std::string name;          ///< Equal for orders that are as fast.
  double cpu_seconds;        ///< For a key, on one thread.
  double processor_seconds;  ///< For a key, on one of a GPU's multiprocessors.
  /// About `bins` of equal size, a power of two, from a sample that it may reorder.
  std::function<Binning(void* sample, Index size, Index bins)> split;
  std::function<void(void* keys, void* values, Index size)> sort;
  std::function<Index(Index size)> gpu_scratch_bytes{};
  std::function<void(const GpuSort&)> launch{};
};

/// An array that is not there has elements of no bytes. Without `values`, the sorted values are the indices.
struct SortArrays {
  RawArray keys, sorted_keys, values{}, sorted_values{};
};

Report run_sort(const Context& context, const SortKernels& kernels, const SortArrays& arrays);

/// Splitters at even steps of a sorted sample. Each has a bin for the keys that equal it, so no key is so
/// common that it makes one thread's bin large.
template <class Key>
class Splitters {
 public:
  template <class Less>
  Splitters(std::span<const Key> sample, Index bins, const Less& less) {
    const auto parts = static_cast<std::size_t>(std::max<Index>(bins / 2, 2));
    for (std::size_t k = 1; k < parts; ++k) {
      const Key& key = sample[k * sample.size() / parts];
      if (keys_.empty() || less(keys_.back(), key)) keys_.push_back(key);
    }
    keys_.resize(std::bit_ceil(keys_.size() + 1) - 1, Key(keys_.back()));
  }

  Index bins() const { return 2 * std::ssize(keys_) + 1; }

  // A binary search with no branches, a level at a time, so that the keys' searches overlap.
  template <class Less>
  void classify(const Key* keys, Index size, Bin* bins, const Less& less) const {
    const Key* splitters = keys_.data();
    const auto count = static_cast<unsigned>(keys_.size());
    unsigned below[Binning::batch];
    std::fill_n(below, size, 0);
    for (unsigned half = (count + 1) / 2; half > 0; half /= 2) {
      for (Index k = 0; k < size; ++k)
        below[k] += half & -static_cast<unsigned>(less(splitters[below[k] + half - 1], keys[k]));
    }
    for (Index k = 0; k < size; ++k) {
      const unsigned is_less = less(keys[k], splitters[std::min(below[k], count - 1)]) ? 1 : 0;
      bins[k] = static_cast<Bin>(2 * below[k] + (below[k] < count ? 1 - is_less : 0));
    }
  }

 private:
  std::vector<Key> keys_;
};

}  // namespace yoke::detail
