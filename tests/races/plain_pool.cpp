// Linked in place of runtime/pool.cpp. It keeps the same promises, and no more than those.
#include <atomic>
#include <condition_variable>
#include <deque>
#include <thread>
#include <vector>

#include "runtime/first_error.hpp"
#include "runtime/helpers.hpp"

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
  run_tasks([&](const Spawn& spawn) {
    for (Index k = 0; k < count; ++k) spawn([&, k] { body(k); });
  });
}

void Pool::run_tasks(const std::function<void(const Spawn&)>& first) {
  std::mutex mutex;
  std::condition_variable changed;
  std::deque<std::function<void()>> tasks;
  int running = 0;
  FirstError error;
  const auto work = [&](bool stays) {
    std::unique_lock lock(mutex);
    while (!tasks.empty() || (stays && running > 0)) {
      if (tasks.empty()) {
        changed.wait(lock);
        continue;
      }
      const std::function<void()> task = std::move(tasks.front());
      tasks.pop_front();
      ++running;
      lock.unlock();
      if (!error) error.guard(task);
      lock.lock();
      --running;
      changed.notify_one();
    }
  };
  {
    Helpers helpers(*this, [&] { work(false); });
    const Spawn spawn = [&](std::function<void()> task) {
      const std::scoped_lock lock(mutex);
      tasks.push_back(std::move(task));
      helpers.call(1);
      changed.notify_one();
    };
    error.guard([&] { first(spawn); });
    work(true);
  }
  error.rethrow();
}

void Pool::offer(const std::function<void()>& task) {
  if (threads_ == 1) return;
  const std::scoped_lock lock(own_->mutex);
  own_->tasks.push_back(task);
  own_->offered.notify_one();
}

}  // namespace yoke::detail
