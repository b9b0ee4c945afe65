#include "runtime/pool.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>

namespace yoke::detail {

struct Pool::Threads {
  explicit Threads(int count) : arena(count) {}

  // Isolated, so that a thread waiting in a nested call does not pick up its caller's other tasks, and so
  // neither deepens the stack without bound nor meets a lock that it holds.
  template <class Work>
  void run(const Work& work) {
    arena.execute([&] { tbb::this_task_arena::isolate(work); });
  }

  tbb::task_arena arena;
};

Pool::Pool(int most_threads)
    : threads_(std::min(most_threads, tbb::info::default_concurrency())),
      own_(std::make_unique<Threads>(threads_)) {}

Pool::~Pool() = default;

// Each call has a cancellation context of its own. Bound to the caller's, as is oneTBB's default, it would
// return early and in silence when a sibling of the calling task throws.
void Pool::for_each(Index count, const std::function<void(Index)>& body) {
  if (count == 1 || threads_ == 1) {
    for (Index k = 0; k < count; ++k) body(k);
    return;
  }
  own_->run([&] {
    tbb::task_group_context own(tbb::task_group_context::isolated);
    tbb::parallel_for(Index{0}, count, body, own);
  });
}

void Pool::run_tasks(const std::function<void(const Spawn&)>& first) {
  own_->run([&] {
    tbb::task_group_context own(tbb::task_group_context::isolated);
    tbb::task_group group(own);
    const Spawn spawn = [&group](std::function<void()> task) { group.run(std::move(task)); };
    group.run_and_wait([&] { first(spawn); });
  });
}

void Pool::offer(const std::function<void()>& task) {
  if (threads_ > 1) own_->arena.enqueue(task);
}

}  // namespace yoke::detail
