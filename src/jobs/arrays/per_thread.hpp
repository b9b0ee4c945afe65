// A value for each thread that asks, which lasts through all its chunks.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <thread>

#include "runtime/brief_mutex.hpp"

namespace yoke::detail {

template <class T>
class PerThread {
 public:
  /// The calling thread's. Its first call makes it from the arguments.
  template <class... Arguments>
  T& own(const Arguments&... arguments) {
    std::unique_lock lock(mutex_);
    Slot& slot = slots_[std::this_thread::get_id()];
    lock.unlock();
    return slot.value ? *slot.value : slot.value.emplace(arguments...);
  }

  /// Once the threads have done.
  template <class Visit>
  void for_each(const Visit& visit) {
    for (auto& [thread, slot] : slots_) {
      if (slot.value) visit(*slot.value);
    }
  }

 private:
  struct alignas(64) Slot {
    std::optional<T> value;
  };

  BriefMutex mutex_;
  std::map<std::thread::id, Slot> slots_;
};

}  // namespace yoke::detail
