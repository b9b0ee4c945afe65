// A race between two calls.
#pragma once

#include <cstdio>
#include <functional>

#include "workloads/timing.hpp"

namespace yoke::bench {

/// Runs the two in turns, after a warm-up, and prints their times.
inline void pair_up(const std::string& title, const std::function<void()>& ours, const std::string& name,
                    const std::function<void()>& theirs, int runs = 15) {
  Timing own, other;
  for (int run = -2; run < runs; ++run) {
    if (run == 0) own = other = {};
    own.add(ours);
    other.add(theirs);
  }
  const auto show = [](const std::string& who, const Timing& timing) {
    std::printf("%s %.3f ms (%.3f to %.3f), ", who.c_str(), 1e3 * timing.median(), 1e3 * timing.least(),
                1e3 * timing.most());
  };
  show(title + ": yoke", own);
  show(name, other);
  std::printf("ratio %.2f\n", other.median() / own.median());
  std::fflush(stdout);
}

}  // namespace yoke::bench
