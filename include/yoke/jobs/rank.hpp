// List ranking: each node's place in a linked list. docs/graph-jobs.md is the guide.
#pragma once

#include <cstdint>

#include "yoke/core/view.hpp"
#include "yoke/runtime/context.hpp"

namespace yoke {

/// A longer list needs arrays of 64 bits.
inline constexpr Index most_int32_nodes = 500'000'000;

struct RankResult {
  Index head = -1;  ///< -1 if the list is empty.
  Report report;
};

/// `successors` has each node's next, and -1 at the tail. `ranks` gets each node's distance from the head.
/// They may be in host or GPU memory, and must not overlap.
/// Throws Error unless all nodes form one list: for a cycle, several heads, or a successor that is no node.
RankResult rank(const Context& context, View<const std::int32_t> successors, View<std::int32_t> ranks);
RankResult rank(const Context& context, View<const std::int64_t> successors, View<std::int64_t> ranks);

}  // namespace yoke
