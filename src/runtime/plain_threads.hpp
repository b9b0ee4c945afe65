// Threads that take tasks from one queue, for a pool that cannot use oneTBB.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace yoke::detail {

/// They start as tasks come. Tasks that are left at the end may never run.
class PlainThreads {
 public:
  explicit PlainThreads(int count) : count_(count) {}

  void offer(const std::function<void()>& task) {
    const std::scoped_lock lock(mutex_);
    tasks_.push_back(task);
    if (std::ssize(threads_) < count_)
      threads_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
    offered_.notify_one();
  }

  ~PlainThreads() {
    std::unique_lock lock(mutex_);
    count_ = 0;
    const std::vector<std::jthread> ending = std::move(threads_);
    lock.unlock();
  }

 private:
  void serve(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (offered_.wait(lock, stop, [this] { return !tasks_.empty(); })) {
      const std::function<void()> task = std::move(tasks_.front());
      tasks_.pop_front();
      lock.unlock();
      task();
      lock.lock();
    }
  }

  int count_;
  std::mutex mutex_;
  std::condition_variable_any offered_;
  std::deque<std::function<void()>> tasks_;
  std::vector<std::jthread> threads_;
};

}  // namespace yoke::detail
