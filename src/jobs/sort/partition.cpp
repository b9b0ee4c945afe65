// Each block of the input is counted, which gives it a place in every bin, and is then scattered. Bins that a
// table gives are looked up both times, and those that take a search are kept.
#include "jobs/sort/partition.hpp"

#include <cstring>
#include <numeric>
#include <random>

#include "jobs/arrays/choice.hpp"
#include "jobs/arrays/counting.hpp"
#include "jobs/arrays/operands.hpp"
#include "jobs/arrays/vectors.hpp"
#include "runtime/share/manner.hpp"

namespace yoke::detail {
namespace {

constexpr Index samples_for_a_bin = 32;
constexpr Index least_block = Index{1} << 15;
constexpr Index blocks_for_a_thread = 16;

// As in sorted or equal keys, where each step would wait for the last one's.
bool is_one_run(const Bin* bins, Index size) {
  return std::memcmp(bins, bins + 1, static_cast<std::size_t>(size - 1) * sizeof(Bin)) == 0;
}

// One block's way into the bins of one array. A thousand places that are written in turn would each miss the
// caches, so elements of 4 or 8 bytes gather in a few lines for each bin, which are written whole.
class Scatter {
 public:
  Scatter(const RawArray& to, const Index* starts, Index bins)
      : to_(to),
        starts_(starts),
        is_gathered_((to.element_bytes == 4 || to.element_bytes == 8) && to.bytes() >= least_streamed_bytes &&
                     address(0) % static_cast<std::uintptr_t>(to.element_bytes) == 0),
        lines_(is_gathered_ ? bins : 0, line_bytes) {
    for (Index bin = 0; bin < bins; ++bin) ends_.push_back(static_cast<char*>(to.at(starts[bin])));
  }

  void add(const void* from, const Bin* bins, Index size) {
    const auto* elements = static_cast<const char*>(from);
    if (is_gathered_ && is_one_run(bins, size)) return gather_run(elements, *bins, size * to_.element_bytes);
    if (is_gathered_) return to_.element_bytes == 4 ? gather<4>(elements, bins, size) : gather<8>(elements, bins, size);
    switch (to_.element_bytes) {
      case 4: return place(elements, bins, size, std::integral_constant<std::size_t, 4>());
      case 8: return place(elements, bins, size, std::integral_constant<std::size_t, 8>());
      default: return place(elements, bins, size, static_cast<std::size_t>(to_.element_bytes));
    }
  }

  void finish() {
    for (Index bin = 0; bin < lines_.size; ++bin) {
      char* end = ends_[static_cast<std::size_t>(bin)];
      flush(bin, end, offset(end));
    }
    finish_streaming();
  }

 private:
  static constexpr Index line_bytes = 128;

  std::uintptr_t address(Index element) const { return reinterpret_cast<std::uintptr_t>(to_.at(element)); }
  static Index offset(const char* place) {
    return static_cast<Index>(reinterpret_cast<std::uintptr_t>(place) % line_bytes);
  }

  void place(const char* elements, const Bin* bins, Index size, auto bytes) {
    char** ends = ends_.data();
    for (Index k = 0; k < size; ++k, elements += bytes) {
      char* end = ends[bins[k]];
      ends[bins[k]] = end + bytes;
      std::memcpy(end, elements, bytes);
    }
  }

  template <int Bytes>
  void gather(const char* elements, const Bin* bins, Index size) {
    char** ends = ends_.data();
    auto* lines = static_cast<char*>(lines_.data);
    in_groups<8>(size, [&]<int Count>(Index first, std::integral_constant<int, Count> /*count*/) {
      Index own[Count];
      char* places[Count];
      for (int k = 0; k < Count; ++k) own[k] = bins[first + k];
      for (int k = 0; k < Count; ++k) places[k] = std::exchange(ends[own[k]], ends[own[k]] + Bytes);
#pragma GCC unroll 8
      for (int k = 0; k < Count; ++k) {
        std::memcpy(lines + own[k] * line_bytes + offset(places[k]), elements + (first + k) * Bytes, Bytes);
        if (offset(places[k]) == line_bytes - Bytes) [[unlikely]]
          flush(own[k], places[k] + Bytes, line_bytes);
      }
    });
  }

  void gather_run(const char* from, Bin bin, Index bytes) {
    for (char*& end = ends_[bin]; bytes > 0;) {
      const Index part = std::min(bytes, line_bytes - offset(end));
      std::memcpy(static_cast<char*>(lines_.at(bin)) + offset(end), from, static_cast<std::size_t>(part));
      from += part;
      bytes -= part;
      end += part;
      if (offset(end) == 0) flush(bin, end, line_bytes);
    }
  }

  // A bin's first line may start in another block's part.
  void flush(Index bin, char* end, Index filled) {
    const Index own = std::min<Index>(filled, end - static_cast<char*>(to_.at(starts_[bin])));
    const char* from = static_cast<char*>(lines_.at(bin)) + filled - own;
    if (own == line_bytes) return stream(end - line_bytes, from, line_bytes);
    std::memcpy(end - own, from, static_cast<std::size_t>(own));
  }

  const RawArray to_;
  const Index* starts_;
  const bool is_gathered_;
  const HostArray lines_;
  std::vector<char*> ends_;
};

// From random places, so that no pattern in the keys can mislead it. A small input is its own sample.
Binning binning_of(const SortKernels& kernels, const RawArray& keys, Index bins) {
  const HostArray sample(std::min(keys.size, samples_for_a_bin * bins), keys.element_bytes);
  std::mt19937_64 random(1);
  for (Index k = 0; k < sample.size; ++k) {
    const Index place = sample.size == keys.size ? k : static_cast<Index>(random() >> 1) % keys.size;
    std::memcpy(sample.at(k), keys.at(place), static_cast<std::size_t>(keys.element_bytes));
  }
  return kernels.split(sample.data, sample.size, bins);
}

class Partition {
 public:
  Partition(const Context& context, const SortArrays& arrays, Binning binning)
      : arrays_(arrays),
        binning_(std::move(binning)),
        block_(std::max(least_block, divide_up(arrays.keys.size, blocks_for_a_thread * context.threads()))),
        places_(divide_up(arrays.keys.size, block_), binning_.bins, 0),
        kept_(binning_.is_searched ? arrays.keys.size : 0, sizeof(Bin)) {}

  Report count(const Context& context) {
    return on_each_block(context, "sort: count", [this](Index block) {
      Index* counts = &places_(block, 0);
      classify(block, true, [counts](Index /*first*/, const Bin* bins, Index size) {
        if (is_one_run(bins, size)) {
          counts[*bins] += size;
        } else {
          count_each(bins, size, counts);
        }
      });
    });
  }

  // Turns the counts into places.
  std::vector<Index> cuts(Index most_equal) {
    std::vector<Index> found{0};
    for (Index bin = 0, end = 0; bin < binning_.bins; ++bin) {
      for (Index block = 0; block < places_.rows(); ++block) end += std::exchange(places_(block, bin), end);
      const Index most = binning_.is_searched && bin % 2 == 1 ? most_equal : end;
      while (found.back() < end) found.push_back(std::min(found.back() + most, end));
    }
    return found;
  }

  Report scatter(const Context& context) {
    return on_each_block(context, "sort: scatter", [this](Index block) {
      Scatter keys(arrays_.sorted_keys, &places_(block, 0), binning_.bins);
      const bool has_values = arrays_.sorted_values.element_bytes > 0;
      Scatter values(arrays_.sorted_values, &places_(block, 0), has_values ? binning_.bins : 0);
      classify(block, false, [&](Index first, const Bin* bins, Index size) {
        keys.add(arrays_.keys.at(first), bins, size);
        if (arrays_.values.element_bytes > 0) return values.add(arrays_.values.at(first), bins, size);
        if (!has_values) return;
        Index indices[Binning::batch];
        std::iota(indices, indices + size, first);
        values.add(indices, bins, size);
      });
      keys.finish();
      values.finish();
    });
  }

 private:
  void classify(Index block, bool is_first_time, const auto& take) const {
    const Index end = std::min((block + 1) * block_, arrays_.keys.size);
    Bin own[Binning::batch];
    for (Index first = block * block_; first < end; first += Binning::batch) {
      const Index size = std::min(Binning::batch, end - first);
      Bin* bins = binning_.is_searched ? static_cast<Bin*>(kept_.at(first)) : own;
      if (is_first_time || !binning_.is_searched) binning_.classify(arrays_.keys.at(first), size, bins);
      take(first, bins, size);
    }
  }

  Report on_each_block(const Context& context, const char* name, const std::function<void(Index)>& body) const {
    const auto each = [&](Chunk chunk) {
      for (Index block = chunk.first; block < chunk.end; ++block) body(block);
    };
    return as_preparation(share(context.on(Device::cpu), {.name = name, .items = places_.rows()},
                                {.is_foreseeable = true}, uses(), {.cpu = each}));
  }

  const SortArrays& arrays_;
  const Binning binning_;
  const Index block_;
  Matrix<Index> places_;  // by block and bin
  const HostArray kept_;
};

}  // namespace

std::vector<Index> partition(const Context& context, const SortKernels& kernels, const SortArrays& arrays,
                             Index bins, Report& report) {
  if (arrays.keys.size == 0) return {0};
  Partition steps(context, arrays, binning_of(kernels, arrays.keys, bins));
  report += steps.count(context.for_part(0, 0.3));
  std::vector<Index> cuts = steps.cuts(divide_up(arrays.keys.size, bins));
  report += steps.scatter(context.for_part(0.3, 1));
  return cuts;
}

}  // namespace yoke::detail
