// The Levenshtein distance: the fewest insertions, deletions and substitutions that turn one string into
// another.
#pragma once

#include <functional>

#include "yoke/core/view.hpp"
#include "yoke/runtime/context.hpp"
#include "yoke/table/pairs.hpp"

namespace yoke {

struct DistanceResult {
  Index distance = 0;
  Report report;
};

/// Compares by code point. The strings may be in host or GPU memory. Memory is linear in their lengths.
DistanceResult distance(const Context& context, View<const char32_t> a, View<const char32_t> b);

struct PairDistance {
  Index a = 0, b = 0;  ///< The places of the two strings in their lists.
  Index distance = 0;
};

/// Calls `sink` with the distance of each pair, as `solve_batch` does: in their order, on any thread, one at
/// a time.
Report distances(const Context& context, const Pairs<char32_t>& pairs,
                 const std::function<void(const PairDistance&)>& sink);

}  // namespace yoke
