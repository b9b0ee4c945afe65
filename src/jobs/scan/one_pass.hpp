// A scan on the CPU's threads that reads memory once. A thread claims a block, publishes its total, joins the
// totals before it, and scans the block while that is still in its cache.
//
// A thread waits only for the totals of earlier claims. Those threads are running, and wait for nothing until
// they have published, so one worker or a busy pool cannot hang it.
#pragma once

#include <algorithm>
#include <atomic>

#include "jobs/arrays/operands.hpp"
#include "yoke/jobs/detail/scan_kernels.hpp"

namespace yoke::detail {

struct ScanJob {
  const ScanKernels& kernels;
  RawArray in, out;
  const void* first;  ///< Of an exclusive scan, or null.

  /// Elements, of which a thread's cache holds two blocks.
  Index block() const { return std::max<Index>((Index{128} << 10) / in.element_bytes, 1); }
  bool bypasses_cache() const;

  ScanPiece piece(Interval part, const void* from, void* to, const void* carry) const {
    const bool is_exclusive = first != nullptr;
    return {from,         to,   part.size(), part.size() - (is_exclusive && part.end == in.size ? 1 : 0),
            is_exclusive, carry};
  }
  ScanPiece piece(Interval part, const void* carry) const {
    return piece(part, in.at(part.first), out.at(part.first), carry);
  }
};

/// The arrays are on the host.
Report scan_in_one_pass(const Context& context, const ScanJob& job, std::atomic<bool>& has_overflowed);

}  // namespace yoke::detail
