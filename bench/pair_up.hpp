// A race between two calls.
#pragma once

#include <cstdio>
#include <functional>
#include <thread>

#include "workloads/timing.hpp"

namespace yoke::bench {

/// Long enough for one side's idle threads to stop spinning.
inline constexpr std::chrono::milliseconds rest_for_threads{30};

/// Runs the two in turns, after a warm-up, and prints their times. Returns how many times faster ours is.
inline double pair_up(const std::string& title, const std::function<void()>& ours, const std::string& name,
                      const std::function<void()>& theirs, int runs = 15,
                      std::chrono::milliseconds rest = {}) {
  Timing own, other;
  for (int run = -2; run < runs; ++run) {
    if (run == 0) own = other = {};
    std::this_thread::sleep_for(rest);
    own.add(ours);
    std::this_thread::sleep_for(rest);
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
  return other.median() / own.median();
}

/// A program's exit status.
inline int run_races(const std::function<void()>& races) {
  try {
    races();
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}

}  // namespace yoke::bench
