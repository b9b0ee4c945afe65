// Threads of the pool that join a caller in its loop, if they are free.
#pragma once

#include <condition_variable>
#include <mutex>

#include "runtime/pool.hpp"

namespace yoke::detail {

/// The caller must be able to finish alone. It then waits only for helpers that are at work, so a busy pool
/// cannot hang it.
class Helpers {
 public:
  /// `work` must not throw.
  Helpers(Pool& pool, std::function<void()> work) : pool_(pool), state_(std::make_shared<State>()) {
    state_->work = std::move(work);
  }
  Helpers(const Helpers&) = delete;
  Helpers& operator=(const Helpers&) = delete;

  /// Waits for those that have started. Later ones do nothing.
  ~Helpers() {
    std::unique_lock lock(state_->mutex);
    state_->dismissed = true;
    state_->left.wait(lock, [this] { return state_->working == 0; });
    state_->work = nullptr;
  }

  /// Asks for so many more runs of `work`. Any thread may.
  void call(Index count) {
    for (Index k = 0; k < count; ++k) pool_.offer(invitation());
  }

  /// One run of `work`, for a thread outside the pool. It may be kept beyond the helpers' end.
  std::function<void()> invitation() const {
    return [state = state_] { state->join(); };
  }

 private:
  struct State {
    void join() {
      std::unique_lock lock(mutex);
      if (dismissed) return;
      ++working;
      lock.unlock();
      work();
      lock.lock();
      if (--working == 0) left.notify_all();
    }

    std::function<void()> work;
    std::mutex mutex;
    std::condition_variable left;
    int working = 0;
    bool dismissed = false;
  };

  Pool& pool_;
  std::shared_ptr<State> state_;
};

}  // namespace yoke::detail
