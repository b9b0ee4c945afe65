// How the ranks on one machine divide its cores and its GPUs.
#pragma once

#include <sched.h>

#include <algorithm>
#include <span>
#include <vector>

namespace yoke::detail {

/// How many cores each rank gets, given their affinity masks. A core goes to one rank, and a rank gets at
/// least one.
inline std::vector<int> divide_cores(std::span<const cpu_set_t> masks) {
  std::vector<int> counts(masks.size());
  for (std::size_t core = 0; core < CPU_SETSIZE; ++core) {
    int* poorest = nullptr;
    for (std::size_t rank = 0; rank < masks.size(); ++rank) {
      if (CPU_ISSET(core, &masks[rank]) && (poorest == nullptr || counts[rank] < *poorest))
        poorest = &counts[rank];
    }
    if (poorest != nullptr) ++*poorest;
  }
  for (int& count : counts) count = std::max(count, 1);
  return counts;
}

/// A rank's place among those that see the same GPUs.
struct GpuTurn {
  int place = 0, users = 1;

  /// GPUs are dealt to the ranks, or if they are fewer, ranks to the GPUs.
  bool takes(int gpu, int gpus) const { return gpus < users ? gpu == place % gpus : gpu % users == place; }
};

}  // namespace yoke::detail
