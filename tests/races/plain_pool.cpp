// Linked in place of runtime/pool.cpp. It keeps the same promises, and no more than those.
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

#include "runtime/helped_loops.hpp"

namespace yoke::detail {

struct Pool::Threads {
  void serve(const std::stop_token& stop) {
    std::unique_lock lock(mutex);
    while (offered.wait(lock, stop, [this] { return !tasks.empty(); })) {
      const std::function<void()> task = std::move(tasks.front());
      tasks.pop_front();
      lock.unlock();
      task();
      lock.lock();
    }
  }

  std::mutex mutex;
  std::condition_variable_any offered;
  std::deque<std::function<void()>> tasks;
  std::vector<std::jthread> threads;
};

// More threads than cores, so that they are interrupted at any point.
Pool::Pool(int most_threads) : threads_(most_threads == 1 ? 1 : 6), own_(std::make_unique<Threads>()) {
  for (int k = 1; k < threads_; ++k)
    own_->threads.emplace_back([this](const std::stop_token& stop) { own_->serve(stop); });
}

Pool::~Pool() { own_->threads.clear(); }

void Pool::for_each(Index count, const std::function<void(Index)>& body) {
  helped_for_each(*this, count, body);
}

void Pool::run_tasks(const std::function<void(const Spawn&)>& first) { helped_tasks(*this, first); }

void Pool::offer(const std::function<void()>& task) {
  if (threads_ == 1) return;
  const std::scoped_lock lock(own_->mutex);
  own_->tasks.push_back(task);
  own_->offered.notify_one();
}

}  // namespace yoke::detail
