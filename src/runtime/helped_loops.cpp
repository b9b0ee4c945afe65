#include "runtime/helped_loops.hpp"

#include <algorithm>
#include <deque>

#include "runtime/first_error.hpp"
#include "runtime/helpers.hpp"

namespace yoke::detail {

void helped_for_each(Pool& pool, Index count, const std::function<void(Index)>& body) {
  std::atomic<Index> next = 0;
  FirstError error;
  const auto work = [&] {
    error.guard([&] {
      for (Index k = next++; k < count && !error; k = next++) body(k);
    });
  };
  {
    Helpers helpers(pool, work);
    helpers.call(std::min<Index>(count, pool.threads()) - 1);
    work();
  }
  error.rethrow();
}

void helped_tasks(Pool& pool, const std::function<void(const Spawn&)>& first) {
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
    Helpers helpers(pool, [&] { work(false); });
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

}  // namespace yoke::detail
