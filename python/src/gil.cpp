#include "gil.hpp"

#include <nanobind/nanobind.h>
#include <unistd.h>

#include <future>

#include "runtime/plain_threads.hpp"

namespace yoke::python {
namespace {

constexpr std::chrono::milliseconds signal_interval{20};

// While Python exits, it ends a daemon thread that asks for the GIL by unwinding it, through destructors that
// need the GIL. Such a thread sleeps instead.
void take_gil(PyThreadState* state) noexcept {
  try {
    PyEval_RestoreThread(state);
  } catch (...) {
    for (;;) pause();
  }
}

// The thread is kept, since a new one's first calls into CUDA and oneTBB are slow. It is never joined, and a
// forked process leaves its parent's alone.
detail::PlainThreads& deputy() {
  static detail::PlainThreads* threads = nullptr;
  static pid_t owner = 0;
  if (std::exchange(owner, getpid()) != getpid()) threads = new detail::PlainThreads(1);
  return *threads;
}

}  // namespace

void without_gil(const std::function<void()>& work) {
  const std::unique_ptr<PyThreadState, decltype(&take_gil)> released(PyEval_SaveThread(), take_gil);
  work();
}

// Only the main thread runs handlers, and only when it asks to. So it waits, and another thread makes the
// call.
void interruptibly(const std::function<void(const std::stop_token&)>& work) {
  thread_local bool is_waiting = false;  // so that this is a handler's call
  if (gettid() != getpid() || is_waiting) return without_gil([&] { work({}); });
  is_waiting = true;
  const std::unique_ptr<bool, void (*)(bool*)> waiting(&is_waiting, [](bool* flag) { *flag = false; });
  std::stop_source stop;
  const auto task = std::make_shared<std::packaged_task<void()>>([&] { work(stop.get_token()); });
  std::future<void> call = task->get_future();
  deputy().offer([task] { (*task)(); });
  for (;;) {
    std::future_status status{};
    without_gil([&] { status = call.wait_for(signal_interval); });
    if (status == std::future_status::ready) return call.get();
    if (PyErr_CheckSignals() != 0) break;
  }
  const std::exception_ptr raised = std::make_exception_ptr(nanobind::python_error());
  stop.request_stop();
  without_gil([&] { call.wait(); });
  std::rethrow_exception(raised);
}

}  // namespace yoke::python
