#pragma once

#include <atomic>
#include <mutex>

namespace yoke::detail {

/// For a lock that every thread takes often, and holds for a microsecond or so. A thread that slept for it
/// would lose a hundred times that, and others would queue behind it. So it tries for a while first.
///
/// Waiting threads must not slow the holder. So they only read, and the lock has its own pair of cache lines,
/// apart from what it guards.
class alignas(128) BriefMutex {
 public:
  void lock() {
    if (!try_for_a_while()) mutex_.lock();
    is_held_.store(true, std::memory_order_relaxed);
  }
  void unlock() {
    is_held_.store(false, std::memory_order_relaxed);
    mutex_.unlock();
  }

 private:
  static constexpr int tries = 1024;

  bool try_for_a_while() {
    for (int k = 0; k < tries; ++k) {
      if (!is_held_.load(std::memory_order_relaxed) && mutex_.try_lock()) return true;
#ifdef __x86_64__
      __builtin_ia32_pause();
#endif
    }
    return false;
  }

  std::mutex mutex_;
  std::atomic<bool> is_held_ = false;  // a hint
};

}  // namespace yoke::detail
