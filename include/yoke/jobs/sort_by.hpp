// Sorting by any comparator. docs/arrays.md is the guide.
// Under nvcc this includes CUB, which is slow to compile, so yoke/yoke.hpp leaves it out.
#pragma once

#include <typeinfo>

#include "yoke/jobs/sort.hpp"
#ifdef __CUDACC__
#include <cub/device/device_merge_sort.cuh>
#endif

namespace yoke {
namespace detail {

// A merge sort. libstdc++'s std::stable_sort does not align its buffer beyond 16 bytes.
template <class T, class Less>
void sort_stably(T* keys, Index size, const Less& less) {
  if (std::is_sorted(keys, keys + size, less)) return;
  constexpr Index first_run = 8;
  for (Index k = 1; k < size; ++k) {
    for (Index j = k; j % first_run > 0 && less(keys[j], keys[j - 1]); --j) std::swap(keys[j], keys[j - 1]);
  }
  std::vector<T> spare(keys, keys + size);
  T *from = keys, *to = spare.data();
  for (Index run = first_run; run < size; run *= 2, std::swap(from, to)) {
    for (Index k = 0; k < size; k += 2 * run) {
      T* middle = from + std::min(k + run, size);
      std::merge(from + k, middle, middle, from + std::min(k + 2 * run, size), to + k, less);
    }
  }
  if (from != keys) std::copy_n(from, size, keys);
}

#ifdef __CUDACC__
template <class T, class Less>
void add_merge_sort(SortKernels& kernels, const Less& less) {
  const auto call = [less](void* scratch, std::size_t bytes, void* keys, Index size, Stream stream) {
    const cudaError_t status =
        cub::DeviceMergeSort::StableSortKeys(scratch, bytes, static_cast<T*>(keys), size, less, stream);
    if (status != cudaSuccess)
      throw DeviceError(std::string("the GPU failed to sort: ") + cudaGetErrorString(status));
    return static_cast<Index>(bytes);
  };
  kernels.gpu_scratch_bytes = [call](Index size) { return call(nullptr, 0, nullptr, size, nullptr); };
  kernels.launch = [call](const GpuSort& piece) {
    if (piece.keys != piece.sorted_keys) {
      cudaMemcpyAsync(piece.sorted_keys, piece.keys, static_cast<std::size_t>(piece.size) * sizeof(T),
                      cudaMemcpyDeviceToDevice, piece.stream);
    }
    call(piece.scratch, static_cast<std::size_t>(piece.scratch_bytes), piece.sorted_keys, piece.size,
         piece.stream);
  };
}
#endif

}  // namespace detail

#ifdef __CUDACC__
inline namespace with_cuda {
#else
inline namespace without_cuda {
#endif

/// As `sort`, for elements of any trivially copyable type. `less(a, b)` is a YOKE_HD function that gives a
/// strict weak order, as for std::sort. If nvcc compiles the call, it also runs on a GPU.
template <class In, class Sorted, class Less>
SortResult sort_by(const Context& context, const In& in, Sorted&& sorted, const Less& less) {
  static_assert(std::is_trivially_copyable_v<Less>, "a comparator is copied to each device byte by byte");
  using T = detail::ArrayElement<const In>;
  const auto sort_here = [less](void* keys, void* /*values*/, Index size) {
    detail::sort_stably(static_cast<T*>(keys), size, less);
  };
  const auto split = [less, sort_here](void* sample, Index size, Index bins) {
    sort_here(sample, nullptr, size);
    const detail::Splitters<T> splitters({static_cast<T*>(sample), static_cast<std::size_t>(size)}, bins,
                                         less);
    return detail::Binning{splitters.bins(), true, [=](const void* keys, Index count, detail::Bin* found) {
                             splitters.classify(static_cast<const T*>(keys), count, found, less);
                           }};
  };
  detail::SortKernels kernels{typeid(split).name(), 9e-8, 3e-9 * sizeof(T), split, sort_here};
#ifdef __CUDACC__
  detail::add_merge_sort<T>(kernels, less);
#endif
  return {detail::run_sort(context, kernels, {detail::raw_input(in), detail::raw_output<T>(sorted)})};
}

}  // namespace with_cuda or without_cuda
}  // namespace yoke
