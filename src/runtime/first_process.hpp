// oneTBB and CUDA keep threads and locks for the whole process, and neither survives a fork.
#pragma once

#include <unistd.h>

#include <atomic>

namespace yoke::detail {

/// Remembers which process has started a library.
class FirstProcess {
 public:
  /// False in a process that was forked from one in which this had been called.
  bool claim() {
    const pid_t own = getpid();
    pid_t first = 0;
    return first_.compare_exchange_strong(first, own) || first == own;
  }

 private:
  std::atomic<pid_t> first_ = 0;
};

}  // namespace yoke::detail
