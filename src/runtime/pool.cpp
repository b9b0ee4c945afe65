#include "runtime/pool.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <optional>

#include "runtime/first_process.hpp"
#include "runtime/helped_loops.hpp"
#include "runtime/plain_threads.hpp"

namespace yoke::detail {

struct Pool::Threads {
  // A forked process has none of oneTBB's threads, but has the locks that they held.
  explicit Threads(int most) : count(most) {
    static FirstProcess tbb_process;
    if (tbb_process.claim()) {
      count = std::min(most, tbb::info::default_concurrency());
      arena.emplace(count);
    } else {
      plain.emplace(count - 1);
    }
  }

  // The arena has one place for a caller, and a second would wait until the first's whole job had ended. So
  // this returns false, having done nothing, if the place is taken.
  //
  // Isolated, so that the caller does not pick up another call's tasks while it waits for its own.
  template <class Work>
  bool try_to_run(const Work& work) {
    if (!arena || has_caller.exchange(true)) return false;
    const auto leave = [](std::atomic<bool>* flag) { *flag = false; };
    const std::unique_ptr<std::atomic<bool>, decltype(leave)> place(&has_caller);
    arena->execute([&] { tbb::this_task_arena::isolate(work); });
    return true;
  }

  int count;
  std::atomic<bool> has_caller = false;
  std::optional<tbb::task_arena> arena;
  std::optional<PlainThreads> plain;
};

Pool::Pool(int most_threads) : own_(std::make_unique<Threads>(most_threads)) { threads_ = own_->count; }

Pool::~Pool() = default;

// Each call has a cancellation context of its own. Bound to the caller's, as is oneTBB's default, it would
// return early and in silence when a sibling of the calling task throws.
void Pool::for_each(Index count, const std::function<void(Index)>& body) {
  if (count == 1 || threads_ == 1) {
    for (Index k = 0; k < count; ++k) body(k);
    return;
  }
  const bool ran = own_->try_to_run([&] {
    tbb::task_group_context own(tbb::task_group_context::isolated);
    tbb::parallel_for(Index{0}, count, body, own);
  });
  if (!ran) helped_for_each(*this, count, body);
}

void Pool::run_tasks(const std::function<void(const Spawn&)>& first) {
  const bool ran = own_->try_to_run([&] {
    tbb::task_group_context own(tbb::task_group_context::isolated);
    tbb::task_group group(own);
    const Spawn spawn = [&group](std::function<void()> task) { group.run(std::move(task)); };
    group.run_and_wait([&] { first(spawn); });
  });
  if (!ran) helped_tasks(*this, first);
}

void Pool::offer(const std::function<void()>& task) {
  if (threads_ > 1) own_->arena ? own_->arena->enqueue(task) : own_->plain->offer(task);
}

}  // namespace yoke::detail
