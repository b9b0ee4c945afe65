// Running sums, minima and maxima of numbers. yoke/jobs/scan_by.hpp takes any operator. docs/arrays.md is the
// guide.
#pragma once

#include "yoke/jobs/detail/numbers.hpp"
#include "yoke/runtime/context.hpp"

namespace yoke {

enum class ScanOp { sum, min, max };

struct ScanOptions {
  ScanOp op = ScanOp::sum;
  /// Leave each element out of its own result. The first is then 0, `highest<T>` or `lowest<T>`.
  bool exclusive = false;
};

struct ScanResult {
  Report report;
};

namespace detail {
Report scan(const Context& context, Number type, RawArray in, RawArray out, ScanOptions options);
}

/// Writes `in[0] op in[1] op ... op in[k]` to each `out[k]`. The arrays are contiguous containers or Views,
/// on the host or a GPU, of one size and one type: integers or floats of 32 or 64 bits. They may be the same.
///
/// Throws Error if a result of an integer sum does not fit the type. Sums of floats differ by rounding from
/// one device to another, and all else is the same to the bit. A minimum or maximum with a NaN is a NaN.
template <class In, class Out>
ScanResult scan(const Context& context, const In& in, Out&& out, ScanOptions options = {}) {
  using T = detail::ArrayElement<const In>;
  return {detail::scan(context, detail::number_of<T>(), detail::raw_input(in), detail::raw_output<T>(out),
                       options)};
}

}  // namespace yoke
