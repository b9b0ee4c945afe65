#pragma once

#include <chrono>

namespace yoke::detail {

using Clock = std::chrono::steady_clock;

inline double seconds_between(Clock::time_point start, Clock::time_point end) {
  return std::chrono::duration<double>(end - start).count();
}

/// Wall time since it was made.
class Stopwatch {
 public:
  Clock::time_point start() const { return start_; }
  double seconds() const { return seconds_between(start_, Clock::now()); }

 private:
  Clock::time_point start_ = Clock::now();
};

}  // namespace yoke::detail
