// The checkerboard problem: the cheapest way from a table's first row to its last, by steps down, down-left
// and down-right, paying for each cell on the way.
#pragma once

#include <cstdint>
#include <vector>

#include "yoke/core/view.hpp"
#include "yoke/runtime/context.hpp"
#include "yoke/table/path.hpp"

namespace yoke {

struct PathOptions {
  bool cost_only = false;                       ///< Leaves `columns` empty.
  Index memory_bytes = Tracing{}.memory_bytes;  ///< The most that the checkpoints of the path may take.
};

template <class Cost>
struct PathResult {
  Cost cost{};
  /// The path's column in each row. Of equally cheap paths, this one ends leftmost and, read from there
  /// upward, prefers the cell straight above, then the one to its left.
  std::vector<Index> columns;
  Report report;
};

/// The costs may be in host or GPU memory. Integer sums are exact. An infinite cost is a wall, and the
/// result has an infinite cost and no columns if no way leads past the walls. Throws Error for a table with
/// no cells, a NaN, minus infinity, or costs so large that a sum might overflow.
PathResult<std::int64_t> cheapest_path(const Context& context, MatrixView<const std::uint8_t> costs,
                                       PathOptions options = {});
PathResult<std::int64_t> cheapest_path(const Context& context, MatrixView<const std::int32_t> costs,
                                       PathOptions options = {});
PathResult<std::int64_t> cheapest_path(const Context& context, MatrixView<const std::int64_t> costs,
                                       PathOptions options = {});
PathResult<double> cheapest_path(const Context& context, MatrixView<const double> costs,
                                 PathOptions options = {});

}  // namespace yoke
