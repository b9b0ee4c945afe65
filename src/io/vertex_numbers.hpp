// Numbers an edge list's vertices from 0, in the order of their ids.
#pragma once

#include <vector>

#include "triplets.hpp"

namespace yoke::io::detail {

struct VertexNumbers {
  std::vector<std::int64_t> ids;
  /// For each arc, its ends' places in `ids`.
  std::unique_ptr<std::int32_t[]> from, to;
};

/// There is at least one arc.
VertexNumbers number_vertices(const Input& input, const std::int64_t* from, const std::int64_t* to,
                              Index arcs, const Parallel& parallel);

}  // namespace yoke::io::detail
