// Waiting for something that cannot wake a thread, such as a GPU.
#pragma once

#include <algorithm>
#include <thread>

#include "runtime/stopwatch.hpp"

namespace yoke::detail {

/// How long to sleep after waiting so long: so little that a wait ends about 1% late.
inline std::chrono::duration<double> nap_after(double seconds) {
  return std::chrono::duration<double>(std::clamp(seconds / 64, 1e-5, 1e-3));
}

inline constexpr double shortest_sleep = 6e-5;      // a shorter wait is over before a thread could wake
inline constexpr double longest_awake_wait = 4e-3;  // a nap would end a shorter wait over 2% late

template <class Condition>
void wait_until(Condition holds, double awake_seconds = shortest_sleep) {
  for (const Stopwatch stopwatch; !holds();) {
    if (const double waited = stopwatch.seconds(); waited < awake_seconds) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(nap_after(waited));
    }
  }
}

}  // namespace yoke::detail
