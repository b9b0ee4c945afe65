// For a caller that runs one pair of lists in many parts.
#pragma once

#include "table/batch/members.hpp"

namespace yoke::detail {

/// `members` are those of the batch's lists and radius. Making them takes a pass over the lists.
Report solve_batch(const Context& context, const Batch& batch, const Members& members);

}  // namespace yoke::detail
