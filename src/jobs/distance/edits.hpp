// The edits behind a known distance.
#pragma once

#include "jobs/distance/word_lists.hpp"

namespace yoke::detail {

/// Fills in the CIGAR, if it is asked for, and the start of `b_part`, from its end and the distance.
Report find_edits(const Context& context, const WordLists& lists, const DistanceOptions& options,
                  bool is_alone, PairDistance& result);

}  // namespace yoke::detail
