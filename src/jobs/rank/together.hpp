// The last step of a hybrid run, after which the CPU's words are the ranks.
#pragma once

#include "jobs/arrays/steps.hpp"
#include "jobs/rank/pieces.hpp"

namespace yoke::detail::ranking {

/// Each node has its record in one of the two lists. `firsts` is on the host.
template <class T>
void extend_together(Steps& steps, const List<T>& cpu, const List<T>& gpu, View<const T> firsts);

}  // namespace yoke::detail::ranking
