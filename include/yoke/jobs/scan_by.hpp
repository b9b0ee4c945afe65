// Scans by any associative operator. docs/arrays.md is the guide.
#pragma once

#include <typeinfo>

#include "yoke/jobs/detail/scan_kernels.hpp"
#include "yoke/jobs/scan.hpp"
#ifdef __CUDACC__
#include "yoke/jobs/detail/scan.cuh"
#endif

namespace yoke {
namespace detail {

template <class T, class Operator>
ScanKernels scan_kernels_for(const PlainScanRule<T, Operator>& rule, std::false_type /*has_cuda*/) {
  static_assert(std::is_trivially_copyable_v<Operator>, "an operator is copied to each device byte by byte");
  static_assert(std::is_default_constructible_v<T>, "the elements need a default constructor");
  return scalar_scan_kernels(typeid(rule).name(), rule);
}

#ifdef __CUDACC__
template <class Rule>
ScanKernels scan_kernels_for(const Rule& rule, std::true_type /*has_cuda*/) {
  ScanKernels kernels = scan_kernels_for(rule, std::false_type());
  kernels.launch = [rule](const GpuScan& piece) { scan_on_gpu::launch(piece, rule); };
  return kernels;
}
using HasCuda = std::true_type;
#else
using HasCuda = std::false_type;
#endif

}  // namespace detail

#ifdef __CUDACC__
inline namespace with_cuda {
#else
inline namespace without_cuda {
#endif

/// As `scan`, for elements of any trivially copyable type. `op(left, right)` is a YOKE_HD function that is
/// associative, and need not commute. If nvcc compiles the call, it also runs on a GPU.
template <class In, class Out, class Operator>
ScanResult scan_by(const Context& context, const In& in, Out&& out, const Operator& op) {
  using T = detail::ArrayElement<const In>;
  const auto kernels = detail::scan_kernels_for(detail::PlainScanRule<T, Operator>{op}, detail::HasCuda());
  return {detail::run_scan(context, kernels, detail::raw_input(in), detail::raw_output<T>(out), nullptr)};
}

/// Writes `first op in[0] op ... op in[k - 1]` to each `out[k]`.
template <class In, class Out, class Operator>
ScanResult exclusive_scan_by(const Context& context, const In& in, Out&& out, const Operator& op,
                             const detail::ArrayElement<const In>& first) {
  using T = detail::ArrayElement<const In>;
  const auto kernels = detail::scan_kernels_for(detail::PlainScanRule<T, Operator>{op}, detail::HasCuda());
  return {detail::run_scan(context, kernels, detail::raw_input(in), detail::raw_output<T>(out), &first)};
}

}  // namespace with_cuda or without_cuda
}  // namespace yoke
