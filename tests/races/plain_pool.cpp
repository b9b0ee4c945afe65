// Linked in place of runtime/pool.cpp. It is the pool of a forked process, and keeps the same promises.
#include "runtime/helped_loops.hpp"
#include "runtime/plain_threads.hpp"

namespace yoke::detail {

struct Pool::Threads : PlainThreads {
  using PlainThreads::PlainThreads;
};

// More threads than cores, so that they are interrupted at any point.
Pool::Pool(int most_threads)
    : threads_(most_threads == 1 ? 1 : 6), own_(std::make_unique<Threads>(threads_ - 1)) {}

Pool::~Pool() = default;

void Pool::for_each(Index count, const std::function<void(Index)>& body) {
  helped_for_each(*this, count, body);
}

void Pool::run_tasks(const std::function<void(const Spawn&)>& first) { helped_tasks(*this, first); }

void Pool::offer(const std::function<void()>& task) {
  if (threads_ > 1) own_->offer(task);
}

}  // namespace yoke::detail
