// Each block of the input is counted, which gives it a place in every bin, and is then scattered. Bins that a
// table gives are looked up both times, and those that take a search are kept.
#include "jobs/sort/partition.hpp"

#include <cstring>
#include <numeric>
#include <random>

#include "jobs/arrays/choice.hpp"
#include "jobs/sort/ranks.hpp"
#include "jobs/sort/scatter.hpp"
#include "runtime/runtime.hpp"
#include "runtime/share/manner.hpp"

namespace yoke::detail {
namespace {

constexpr Index samples_for_a_bin = 32;
constexpr Index least_block = Index{1} << 15;
constexpr Index blocks_for_a_thread = 16;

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
  Partition(const Context& context, const SortKernels& kernels, const SortArrays& arrays, Binning binning)
      : kernels_(kernels),
        arrays_(arrays),
        binning_(std::move(binning)),
        block_(std::max(least_block, divide_up(arrays.keys.size, blocks_for_a_thread * context.threads()))),
        places_(divide_up(arrays.keys.size, block_), binning_.bins),
        starts_(places_.rows(), binning_.bins + 1),
        kept_(binning_.is_searched ? arrays.keys.size : 0, sizeof(Bin)) {}

  Report count(const Context& context) {
    const RawArray& keys = arrays_.keys;
    const auto on_cpu = [&](Chunk chunk, Slice<const char> in, auto /*table*/, Slice<Index> all_counts) {
      std::fill_n(all_counts.data, all_counts.size(), 0);
      for (Index block = chunk.first; block < chunk.end; ++block) {
        Index* counts = &all_counts[block * binning_.bins];
        const char* own = in.data + (block * block_ - in.first) * keys.element_bytes;
        classify(block, own, true, [counts](Index /*first*/, const Bin* bins, Index size) {
          is_one_run(bins, size) ? void(counts[*bins] += size) : count_each(bins, size, counts);
        });
      }
    };
    const auto on_gpu = [&](Chunk chunk, Slice<const char> in, Slice<const Bin> table, Slice<Index> counts) {
      binning_.launch_count({in.data, in.size(), block_, table.data, counts.data, chunk.stream});
    };
    const bool has_gpu = can_gpu_join(context, {keys});
    return as_preparation(share(context.on(has_gpu ? Device::hybrid : Device::cpu),
                                {.name = "sort: count", .items = places_.rows()}, {.is_foreseeable = true},
                                uses(erased_use<const char>(Access::read, keys, block_),
                                     reads_all(binning_.table), writes(places_.elements(), binning_.bins)),
                                {on_cpu, on_gpu}));
  }

  // Turns the counts into places.
  std::vector<Index> cuts(Index most_equal) {
    for (Index block = 0; block < places_.rows(); ++block) {
      starts_(block, 0) = 0;
      std::partial_sum(&places_(block, 0), &places_(block, 0) + binning_.bins, &starts_(block, 1));
    }
    std::vector<Index> found{0};
    for (Index bin = 0, end = 0; bin < binning_.bins; ++bin) {
      for (Index block = 0; block < places_.rows(); ++block) end += std::exchange(places_(block, bin), end);
      const Index most = binning_.is_searched && bin % 2 == 1 ? most_equal : end;
      while (found.back() < end) found.push_back(std::min(found.back() + most, end));
    }
    return found;
  }

  Report scatter(const Context& context) const {
    const auto& [keys, sorted_keys, values, sorted_values] = arrays_;
    const auto on_cpu = [&](Chunk chunk, auto... /*slices*/) {
      for (Index block = chunk.first; block < chunk.end; ++block) scatter_block(block);
    };
    const bool has_gpu = values.element_bytes == sorted_values.element_bytes &&
                         can_gpu_join(context, {keys, sorted_keys, values, sorted_values});
    const Index room_bytes =
        has_gpu && !context.runtime().uses_test_devices()
            ? gpu_block_bytes(keys) + gpu_block_bytes(values) + kernels_.gpu_scratch_bytes(block_)
            : 0;
    Report report =
        share(context.on(has_gpu ? Device::hybrid : Device::cpu),
              {.name = "sort: scatter", .items = places_.rows()}, {.is_foreseeable = true},
              uses(erased_use<const char>(Access::read, arrays_.keys, block_),
                   erased_use<const char>(Access::read, arrays_.values, block_),
                   reads(starts_.elements(), binning_.bins + 1), reads(places_.elements(), binning_.bins),
                   scratch([room_bytes](Interval /*blocks*/) { return room_bytes; })),
              {on_cpu, [&](Chunk chunk, auto... slices) { scatter_on_gpu(chunk, slices...); }});
    for (DeviceReport& part : report.devices) {
      if (part.kind != DeviceKind::cpu)
        part.bytes_from_device +=
            std::min(part.work * block_, keys.size) * (keys.element_bytes + values.element_bytes);
    }
    return as_preparation(report);
  }

 private:
  // It must reach the arrays itself: staging them would take the CPU as long as the work.
  bool can_gpu_join(const Context& context, std::initializer_list<RawArray> arrays) const {
    if (context.device() != Device::hybrid || !binning_.launch_count) return false;
    Accelerator& gpu = context.runtime().owner(Location::gpu());
    Index bytes = 0;
    for (const RawArray& array : arrays) {
      if (array.bytes() > 0 &&
          !(gpu.is_page_locked(array.data) && gpu.is_page_locked(array.at(array.size - 1))))
        return false;
      bytes += gpu_block_bytes(array);
    }
    return gpu.has_room(8 * bytes);
  }

  Index gpu_block_bytes(const RawArray& array) const {
    return round_up(block_ * array.element_bytes, Index{256});
  }

  // A block that is sorted, if only by its leading bits, has a run for each bin.
  void scatter_on_gpu(Chunk chunk, Slice<const char> keys, Slice<const char> values,
                      Slice<const Index> starts, Slice<const Index> places, Slice<char> room) const {
    const Index key_bytes = arrays_.keys.element_bytes, value_bytes = arrays_.values.element_bytes;
    char* const own_values = room.data + gpu_block_bytes(arrays_.keys);
    char* const rest = own_values + gpu_block_bytes(arrays_.values);
    for (Index block = chunk.first; block < chunk.end; ++block) {
      const Index skipped = (block - chunk.first) * block_;
      kernels_.launch({keys.data + skipped * key_bytes, room.data, values.data + skipped * value_bytes,
                       value_bytes > 0 ? own_values : nullptr, std::min(block_, keys.size() - skipped), rest,
                       room.data + room.size() - rest, chunk.stream, binning_.ignored_bits});
      for (const auto& [from, to] :
           {std::pair(room.data, arrays_.sorted_keys), {own_values, arrays_.sorted_values}}) {
        if (to.element_bytes == 0) continue;
        launch_run_copies({from, to.data, to.element_bytes, binning_.bins,
                           &starts[block * (binning_.bins + 1)], &places[block * binning_.bins],
                           chunk.stream});
      }
    }
  }

  void scatter_block(Index block) const {
    Scatter keys(arrays_.sorted_keys, &places_(block, 0), binning_.bins);
    const bool has_values = arrays_.sorted_values.element_bytes > 0;
    Scatter values(arrays_.sorted_values, &places_(block, 0), has_values ? binning_.bins : 0);
    classify(block, arrays_.keys.at(block * block_), false, [&](Index first, const Bin* bins, Index size) {
      keys.add(arrays_.keys.at(first), bins, size);
      if (arrays_.values.element_bytes > 0) return values.add(arrays_.values.at(first), bins, size);
      if (!has_values) return;
      Index indices[Binning::batch];
      std::iota(indices, indices + size, first);
      values.add(indices, bins, size);
    });
    keys.finish();
    values.finish();
  }

  void classify(Index block, const void* keys, bool is_first_time, const auto& take) const {
    const Index end = std::min((block + 1) * block_, arrays_.keys.size);
    const Index batch_bytes = Binning::batch * arrays_.keys.element_bytes;
    const auto* next = static_cast<const char*>(keys);
    Bin own[Binning::batch];
    for (Index first = block * block_; first < end; first += Binning::batch) {
      const Index size = std::min(Binning::batch, end - first);
      Bin* bins = binning_.is_searched ? static_cast<Bin*>(kept_.at(first)) : own;
      if (is_first_time || !binning_.is_searched) binning_.classify(next, size, bins);
      if (first + Binning::batch < end) next += batch_bytes;
      for (Index byte = 0; byte < batch_bytes && first + 2 * Binning::batch <= end; byte += 64)
        __builtin_prefetch(next + byte, 0, 2);
      take(first, bins, size);
    }
  }

  const SortKernels& kernels_;
  const SortArrays& arrays_;
  const Binning binning_;
  const Index block_;
  Matrix<Index> places_, starts_;  // of each block's bins: in the output, and within the block
  const HostArray kept_;
};

}  // namespace

std::vector<Index> partition(const Context& context, const SortKernels& kernels, const SortArrays& arrays,
                             Index bins, Report& report) {
  if (arrays.keys.size == 0) return {0};
  Partition steps(context, kernels, arrays, binning_of(kernels, arrays.keys, bins));
  report += steps.count(context.for_part(0, 0.3));
  std::vector<Index> cuts = steps.cuts(divide_up(arrays.keys.size, bins));
  report += steps.scatter(context.for_part(0.3, 1));
  return cuts;
}

}  // namespace yoke::detail
