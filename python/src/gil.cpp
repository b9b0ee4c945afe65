#include "gil.hpp"

#include <nanobind/nanobind.h>
#include <unistd.h>

#include <future>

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

}  // namespace

void without_gil(const std::function<void()>& work) {
  const std::unique_ptr<PyThreadState, decltype(&take_gil)> released(PyEval_SaveThread(), take_gil);
  work();
}

// Only the main thread runs handlers, and only when it asks to. So it waits, and another thread makes the
// call.
void interruptibly(const std::function<void(const std::stop_token&)>& work) {
  if (gettid() != getpid()) return without_gil([&] { work({}); });
  std::stop_source stop;
  std::future<void> call = std::async(std::launch::async, work, stop.get_token());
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
