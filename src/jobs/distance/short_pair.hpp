// One short pair, on the calling thread. The engine would take ten times as long to set out.
#pragma once

#include "yoke/jobs/distance.hpp"

namespace yoke::detail {

inline constexpr Index most_short_letters = 1024;

/// Returns nothing for a call that wants a GPU, a search or a trace, or whose strings are not short.
std::optional<DistanceResult> short_distance(const Context& context, Letters a, Letters b,
                                             const DistanceOptions& options);

}  // namespace yoke::detail
