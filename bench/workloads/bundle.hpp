// Bundle adjustment of a made-up problem.
#pragma once

#include "workloads/workload.hpp"
#include "yoke/jobs/bundle.hpp"

namespace yoke::bench {

/// Each point is seen five times, on average.
RandomBundleOptions bundle_sizes(Index cameras, Index observations_each);

/// `rows` cameras with `columns` observations each, until it has converged.
std::unique_ptr<Workload> bundle_adjustment(const Setup& setup);

}  // namespace yoke::bench
