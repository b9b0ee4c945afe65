#pragma once

#include <mutex>

namespace yoke::detail {

/// For a lock that every thread takes often, and holds for a microsecond or so. A thread that slept for it
/// would lose a hundred times that, and others would queue behind it. So it tries for a while first.
class BriefMutex {
 public:
  void lock() {
    for (int k = 0; k < tries; ++k) {
      if (mutex_.try_lock()) return;
      pause();
    }
    mutex_.lock();
  }
  void unlock() { mutex_.unlock(); }

 private:
  static constexpr int tries = 256;

  // Leaves the lock's cache line to its holder.
  static void pause() {
#ifdef __x86_64__
    for (int k = 0; k < 4; ++k) __builtin_ia32_pause();
#endif
  }

  std::mutex mutex_;
};

}  // namespace yoke::detail
