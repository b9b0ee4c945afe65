// The CPU's threads, taking chunks from a dealer.
#pragma once

#include <vector>

#include "runtime/cpu.hpp"
#include "runtime/monitor.hpp"
#include "runtime/share/dealer.hpp"

namespace yoke::detail {

struct CpuCrew {
  /// What the threads have done.
  struct Tally {
    Index items = 0;
    double thread_seconds = 0;
  };

  /// Sets one grain aside, so that the CPU has some work however quick the others are.
  void reserve();

  /// Works, on the calling thread and all that are free, until the dealer has no more for them. An exception
  /// closes the dealer, and reaches the caller.
  void run();

  Cpu& cpu;
  Dealer& dealer;
  const Monitor& monitor;
  const char* name;
  std::function<void(Interval)> body;
  std::function<void(Interval)> after_chunk = [](Interval /*chunk*/) {};  ///< Not timed.
  /// If there is one, it is given a function by which one more thread may join.
  std::function<void(std::function<void()>)> invite{};

  Tally tally{};
  Dealer::Hand* first_hand = nullptr;
  Interval reserved{};
};

}  // namespace yoke::detail
