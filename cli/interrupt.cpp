#include "interrupt.hpp"

#include <semaphore.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "progress_bar.hpp"

namespace yoke::cli {
namespace {

constexpr std::chrono::milliseconds grace{500};

// A signal handler may do little more than post a semaphore.
sem_t wake_up;
std::atomic<bool> interrupted = false;

void on_signal(int /*signal*/) {
  interrupted = true;
  sem_post(&wake_up);
}

[[noreturn]] void end_by_signal() {
  hide_progress();
  std::signal(SIGINT, SIG_DFL);
  std::raise(SIGINT);
  std::_Exit(128 + SIGINT);  // a container's first process is spared the signal
}

}  // namespace

Interrupt::Interrupt() {
  struct sigaction action = {};
  sigaction(SIGINT, nullptr, &action);
  if (action.sa_handler == SIG_IGN) return;  // as for a shell's background job
  sem_init(&wake_up, 0, 0);
  watcher_ = std::thread([this] {
    while (sem_wait(&wake_up) != 0) {
    }
    if (!interrupted) return;
    source_.request_stop();
    std::this_thread::sleep_for(grace);
    end_by_signal();
  });
  action.sa_handler = on_signal;
  action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);  // a second Ctrl-C ends it at once
  sigaction(SIGINT, &action, nullptr);
}

Interrupt::~Interrupt() {
  if (!watcher_.joinable()) return;
  std::signal(SIGINT, SIG_DFL);
  if (interrupted) {
    std::fflush(stdout);
    end_by_signal();
  }
  sem_post(&wake_up);
  watcher_.join();
}

}  // namespace yoke::cli
