// The rules of warping.hpp, compiled.
#pragma once

#include "jobs/dtw/warping.hpp"
#include "jobs/pairs/traced.hpp"
#include "yoke/table/batch/kernels.hpp"

namespace yoke::detail {

struct Warped {
  double last;
  std::optional<Path> path;
  Report report;
};

/// `Input` is what the rule takes of each point.
template <class Points, class Input>
struct WarpingKernels {
  static Batch batch(const Points& points, std::optional<Index> window);
  /// The request has a radius.
  static Warped trace(const Context& context, const Points& points, bool is_search,
                      const TracedRequest& request);
};

}  // namespace yoke::detail
