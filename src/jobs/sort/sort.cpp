// A stable sort on any devices. A GPU that works alone and has the room sorts everything at once. Otherwise
// it is the sample sort of "CPU and/or GPU: Revisiting the GPU Vs. CPU Myth": splitters from a sample, every
// key moved to its bin, and the bins shared out. A GPU sorts a run of bins as one array.
#include <map>
#include <mutex>
#include <numeric>

#include "jobs/arrays/choice.hpp"
#include "jobs/arrays/operands.hpp"
#include "jobs/sort/partition.hpp"
#include "jobs/sort/ranks.hpp"
#include "runtime/runtime.hpp"
#include "runtime/share/manner.hpp"

namespace yoke::detail {
namespace {

constexpr Index most_bins = 1024;  // more make the scatter slower than they make the sorting quick
constexpr Index least_bin_bytes = Index{16} << 10;
constexpr Index least_split_bytes = Index{512} << 10;
constexpr double partition_part = 0.5;  // of the CPU's time

class Sort {
 public:
  Sort(const Context& context, const SortKernels& kernels, const SortArrays& arrays)
      : kernels_(kernels),
        arrays_(arrays),
        size_(arrays.keys.size),
        pair_bytes_(arrays.keys.element_bytes + arrays.sorted_values.element_bytes),
        is_on_test_device_(context.runtime().uses_test_devices()),
        may_be_redone_(
            context.device() == Device::automatic &&
            home_of({arrays.keys, arrays.sorted_keys, arrays.values, arrays.sorted_values}).is_host()) {}

  Report run(const Context& context) {
    Report report;
    if (context.device() == Device::gpu && fits_a_gpu(context)) {
      if (may_be_redone_) set_inputs_aside(context, report);
      return report += on_one_gpu(context);
    }
    const bool is_small = context.device() == Device::cpu &&
                          size_ * pair_bytes_ < least_split_bytes * (context.threads() > 1 ? 1 : 64);
    if (!is_small) set_inputs_aside(context, report);
    const HostArray keys = fetched(context, arrays_.keys, report),
                    values = fetched(context, arrays_.values, report);
    const HostArray sorted_keys = arrays_.sorted_keys.element_bytes > 0
                                      ? room_on_host(arrays_.sorted_keys)
                                      : HostArray(size_, keys.element_bytes);
    const HostArray sorted_values = room_on_host(arrays_.sorted_values);
    const SortArrays here{keys, sorted_keys, values, sorted_values};
    const std::vector<Index> cuts =
        is_small ? as_one_bin(context, here, report)
                 : partition(context.for_part(0, partition_part), kernels_, here, bins(), report);
    report += share_bins(context.for_part(partition_part, 1), here, cuts);
    copy_array(context, sorted_keys, arrays_.sorted_keys, report);
    copy_array(context, sorted_values, arrays_.sorted_values, report);
    return report;
  }

 private:
  Index bins() const {
    const Index wanted = std::clamp<Index>(size_ * pair_bytes_ / least_bin_bytes, 2, most_bins);
    return static_cast<Index>(std::bit_floor(static_cast<std::size_t>(wanted)));
  }

  Index scratch_bytes(Index size) const {
    return is_on_test_device_ ? size * pair_bytes_ : kernels_.gpu_scratch_bytes(size);
  }

  Index spare_key_bytes() const { return arrays_.sorted_keys.element_bytes > 0 ? 0 : arrays_.keys.bytes(); }

  bool fits_a_gpu(const Context& context) const {
    if (size_ > GpuSort::most_size) return false;
    const auto& [keys, sorted_keys, values, sorted_values] = arrays_;
    const Location home = home_of({keys, sorted_keys, values, sorted_values});
    Index bytes = scratch_bytes(size_) + spare_key_bytes();
    for (const RawArray& array : {keys, sorted_keys, values, sorted_values})
      bytes +=
          array.location == home && !home.is_host() ? 0 : 2 * array.bytes();  // a room may be twice its size
    return context.runtime().owner(home.is_host() ? Location::gpu() : home).has_room(bytes);
  }

  // An input on the host that is its own output is copied, and the copy then stands for it.
  void set_inputs_aside(const Context& context, Report& report) {
    const auto set_aside = [&](RawArray& input, const RawArray& output, HostArray& copy) {
      if (input.bytes() == 0 || !input.location.is_host() || !is_same_array(input, output)) return;
      copy = HostArray(input.size, input.element_bytes);
      copy_array(context, input, copy, report);
      input = copy;
    };
    set_aside(arrays_.keys, arrays_.sorted_keys, keys_aside_);
    set_aside(arrays_.values, arrays_.sorted_values, values_aside_);
  }

  std::vector<Index> as_one_bin(const Context& context, const SortArrays& here, Report& report) const {
    if (size_ == 0) return {0};
    copy_array(context, here.keys, here.sorted_keys, report);
    if (here.values.element_bytes > 0) {
      copy_array(context, here.values, here.sorted_values, report);
    } else {
      std::iota(static_cast<Index*>(here.sorted_values.data),
                static_cast<Index*>(here.sorted_values.at(size_)), Index{0});
    }
    return {0, size_};
  }

  void sort_on_accelerator(const GpuSort& piece) const {
    if (piece.size > GpuSort::most_size) throw DeviceError("sort: a bin has too many keys for a GPU");
    if (!is_on_test_device_) return kernels_.launch(piece);
    const auto move = [&](void* to, const void* from, Index bytes) {
      if (to != from) Copy{to, from, piece.size * bytes}.run();
    };
    move(piece.sorted_keys, piece.keys, arrays_.keys.element_bytes);
    if (piece.values != nullptr) {
      move(piece.sorted_values, piece.values, arrays_.sorted_values.element_bytes);
    } else if (auto* indices = static_cast<Index*>(piece.sorted_values)) {
      std::iota(indices, indices + piece.size, Index{0});
    }
    kernels_.sort(piece.sorted_keys, piece.sorted_values, piece.size);
  }

  Report on_one_gpu(const Context& context) const {
    const InAndOut keys(arrays_.keys, arrays_.sorted_keys), values(arrays_.values, arrays_.sorted_values);
    const auto body = [&](Chunk chunk, auto keys_in, auto keys_out, auto values_in, auto values_out,
                          Slice<char> spare, Slice<char> room) {
      sort_on_accelerator({keys.source(keys_in, keys_out), spare.empty() ? keys_out.data : spare.data,
                           arrays_.values.element_bytes > 0 ? values.source(values_in, values_out) : nullptr,
                           values_out.empty() ? nullptr : values_out.data, size_, room.data, room.size(),
                           chunk.stream});
    };
    const Index room_bytes = scratch_bytes(size_);
    return share(context, {.name = "sort", .items = size_, .grain = std::max<Index>(size_, 1)},
                 {.is_in_order = true, .is_brief = true},
                 uses(keys.in, keys.out, values.in, values.out,
                      scratch([this](Interval /*all*/) { return spare_key_bytes(); }),
                      scratch([room_bytes](Interval /*all*/) { return room_bytes; })),
                 {.gpu = body, .test = body});
  }

  Report share_bins(const Context& context, const SortArrays& here, const std::vector<Index>& cuts) const {
    const auto keys_of = [&](Interval bins) {
      return Interval{cuts[static_cast<std::size_t>(bins.first)], cuts[static_cast<std::size_t>(bins.end)]};
    };
    const bool has_values = here.sorted_values.element_bytes > 0;
    std::mutex mutex;
    std::map<int, Index> done;  // keys, by Location::gpu_index
    const auto count = [&](Chunk chunk) {
      const std::scoped_lock lock(mutex);
      done[chunk.location.gpu_index()] += keys_of(chunk).size();
    };
    const auto on_cpu = [&](Chunk chunk, auto /*keys*/, auto /*values*/, auto /*room*/) {
      for (Index bin = chunk.first; bin < chunk.end; ++bin) {
        const Interval own = keys_of({bin, bin + 1});
        kernels_.sort(here.sorted_keys.at(own.first), has_values ? here.sorted_values.at(own.first) : nullptr,
                      own.size());
      }
      count(chunk);
    };
    const auto on_gpu = [&](Chunk chunk, Slice<char> keys, Slice<char> values, Slice<char> room) {
      void* own = has_values ? values.data : nullptr;
      sort_on_accelerator(
          {keys.data, keys.data, own, own, keys.size(), room.data, room.size(), chunk.stream});
      count(chunk);
    };
    const bool has_gpu = context.device() != Device::cpu;
    Report report = share(
        context,
        {.name = "sort",
         .items = std::ssize(cuts) - 1,
         .cost_before = [&](Index bin) { return static_cast<double>(cuts[static_cast<std::size_t>(bin)]); }},
        {.is_foreseeable = true},
        uses(erased_use(Access::update, here.sorted_keys, keys_of),
             erased_use(Access::update, here.sorted_values, keys_of),
             scratch([&](Interval bins) { return has_gpu ? scratch_bytes(keys_of(bins).size()) : 0; })),
        {on_cpu, on_gpu, on_gpu});
    for (DeviceReport& part : report.devices)
      part.work = done[part.kind == DeviceKind::cpu ? -1 : part.index];
    return report;
  }

  const SortKernels& kernels_;
  SortArrays arrays_;
  const Index size_, pair_bytes_;
  const bool is_on_test_device_, may_be_redone_;
  HostArray keys_aside_, values_aside_;
};

void check_arrays(const SortArrays& arrays) {
  const auto& [keys, sorted_keys, values, sorted_values] = arrays;
  check_input("sort", keys);
  if (sorted_keys.element_bytes > 0) check_output("sort", sorted_keys, keys);
  if (values.element_bytes > 0) {
    if (values.size != keys.size) {
      throw Error("sort: there are " + std::to_string(keys.size) + " keys, and " +
                  std::to_string(values.size) + " values");
    }
    check_output("sort", sorted_values, values);
  } else if (sorted_values.element_bytes > 0) {
    check_output("sort", sorted_values, keys);
  }
  check_apart("sort", sorted_values, keys);
  check_apart("sort", sorted_keys, values);
  check_apart("sort", sorted_keys, sorted_values);
}

}  // namespace

Report run_sort(const Context& context, const SortKernels& kernels, const SortArrays& arrays) {
  check_arrays(arrays);
  const auto& [keys, sorted_keys, values, sorted_values] = arrays;
  const auto size = static_cast<double>(keys.size);
  Costs costs{"sort " + kernels.name,        keys.size,
              kernels.cpu_seconds * size,    kernels.processor_seconds * size,
              keys.bytes() + values.bytes(), sorted_keys.bytes() + sorted_values.bytes()};
  costs.streams = false;
  costs.unshared_part = partition_part;
  if (!kernels.launch) do_without_gpu(context, "sort", costs);
  Sort sort(context, kernels, arrays);
  return run_on_best_device(context, costs, {keys, sorted_keys, values, sorted_values},
                            [&](const Context& on) { return sort.run(on); });
}

Report sort(const Context& context, Number type, const SortArrays& arrays, SortOptions options) {
  const KeyOrder order{type, options.descending, arrays.sorted_values.element_bytes};
  const Isa isa = context.isa();
  const auto key_bytes = static_cast<double>(arrays.keys.element_bytes);
  const double pair_bytes = key_bytes + static_cast<double>(order.value_bytes);
  const SortKernels kernels{
      name_of(type) + (order.value_bytes > 0 ? " with " + std::to_string(order.value_bytes) + " bytes" : ""),
      (order.value_bytes > 0 ? 5e-9 : 2e-9) * key_bytes,
      2e-10 * key_bytes * pair_bytes,
      [&](void* sample, Index size, Index bins) { return split_numbers(order, isa, sample, size, bins); },
      [&](void* keys, void* values, Index size) { sort_numbers(order, isa, keys, values, size); },
      [&](Index size) { return radix_sort_scratch_bytes(order, size); },
      [&](const GpuSort& piece) { launch_radix_sort(order, piece); }};
  return run_sort(context, kernels, arrays);
}

}  // namespace yoke::detail
