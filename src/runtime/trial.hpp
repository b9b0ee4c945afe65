// Timing a job in order to tune it.
#pragma once

#include <algorithm>
#include <array>

#include "runtime/stopwatch.hpp"
#include "yoke/runtime/tune.hpp"

namespace yoke::detail {

/// Of three runs, so that neither a first one nor any other single slow one counts.
inline double median_seconds(const Context& context, const TunedJob& job) {
  std::array<double, 3> seconds{};
  double done = 0;
  for (double& each : seconds) {
    const Context part = context.for_part(done / seconds.size(), (done + 1) / seconds.size());
    const Stopwatch stopwatch;
    job(part);
    each = stopwatch.seconds();
    ++done;
  }
  std::ranges::sort(seconds);
  return seconds[1];
}

}  // namespace yoke::detail
