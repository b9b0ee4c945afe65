// The threads. This is the only door to oneTBB.
#pragma once

#include <functional>
#include <memory>

#include "yoke/core/config.hpp"

namespace yoke::detail {

/// Adds a task to those that `Pool::run_tasks` waits for.
using Spawn = std::function<void(std::function<void()>)>;

/// Calls may nest, and come from any thread. A task must never wait for another: there may be one thread.
/// An exception from a task reaches the caller once the running tasks have ended. Idle threads sleep.
class Pool {
 public:
  /// The caller counts as one of the threads.
  explicit Pool(int most_threads);
  ~Pool();

  int threads() const { return threads_; }

  /// Runs body(0) to body(count - 1) on all threads.
  void for_each(Index count, const std::function<void(Index)>& body);

  /// Runs `first`, and every task that is spawned from it on.
  void run_tasks(const std::function<void(const Spawn&)>& first);

  /// Leaves a task for a thread that has nothing else to do. It may run late or never, even after the pool's
  /// end, and must not throw.
  void offer(const std::function<void()>& task);

 private:
  struct Threads;
  int threads_ = 1;
  std::unique_ptr<Threads> own_;
};

}  // namespace yoke::detail
