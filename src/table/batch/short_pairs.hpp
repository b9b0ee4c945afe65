// Consecutive pairs of a batch, as work that the devices share.
#pragma once

#include <vector>

#include "table/batch/members.hpp"

namespace yoke::detail {

/// Some items, of which the long ones have been done.
struct Stretch {
  Span items;
  std::vector<Index> long_items{};
  std::vector<Index> long_work_before{0};  ///< One more than those.
  std::shared_ptr<void> long_records{};
};

/// Computes the rest, and delivers all. The report's work is in cells.
Report run_short_pairs(const Context& context, const Batch& batch, const Members& members,
                       const LongRule& rule, const Stretch& stretch);

}  // namespace yoke::detail
