// The connected components of a graph. docs/graph-jobs.md is the guide.
#pragma once

#include "yoke/core/sparse.hpp"
#include "yoke/runtime/context.hpp"

namespace yoke {

struct ComponentsResult {
  Index count = 0;  ///< A vertex with no arc is a component too.
  Report report;
};

/// Labels each vertex with the least vertex of its component. The arcs' directions are ignored, so each edge
/// need be stored only once. The graph and the labels may be in host or GPU memory.
ComponentsResult components(const Context& context, const SparsePattern& graph, View<std::int32_t> labels);

}  // namespace yoke
