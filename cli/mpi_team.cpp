// The team of `yoke-mpi`.
//
// A rank that is killed, as for lack of memory, cannot say so. So the process that the launcher has started
// only watches a child, which is the rank. Once either has ended badly, the launcher ends the other ranks.
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstring>
#include <filesystem>

#include "team.hpp"
#include "yoke/mpi.hpp"

namespace yoke::cli {
namespace {

// For the signal handlers.
std::atomic<pid_t> child = 0;
std::atomic<int> ending_signal = 0;
std::string last_words;

const char* launched_rank() {
  for (const char* name : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"}) {
    if (const char* rank = std::getenv(name)) return rank;
  }
  return nullptr;
}

void pass_on(int signal) {
  ending_signal = signal;
  kill(child, signal);
}

[[noreturn]] void give_up(int /*signal*/ = 0) {
  std::ignore = write(STDERR_FILENO, last_words.data(), last_words.size());
  _exit(1);
}

// Returns in the child.
void watch(const char* rank) {
  last_words = fmt::format("yoke: rank {} was lost: its process was killed\n", rank);
  std::signal(SIGCHLD, SIG_DFL);
  child = fork();
  if (child < 0) return;
  if (child == 0) {
    std::signal(SIGRTMIN, give_up);
    prctl(PR_SET_PDEATHSIG, SIGRTMIN);
    return;
  }
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) std::signal(signal, pass_on);
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (WIFEXITED(status)) _exit(WEXITSTATUS(status));
  if (ending_signal != 0) {
    std::signal(ending_signal, SIG_DFL);
    std::raise(ending_signal);
  }
  last_words = fmt::format("yoke: rank {} was lost: its process ended by signal {} ({})\n", rank,
                           WTERMSIG(status), strsignal(WTERMSIG(status)));
  give_up();
}

bool launcher_has_terminal(int descriptor) {
  std::error_code unknown;
  const std::string target =
      std::filesystem::read_symlink(fmt::format("/proc/{}/fd/{}", getppid(), descriptor), unknown);
  return target.starts_with("/dev/pts/") || target.starts_with("/dev/tty");
}

}  // namespace

Team join_team() {
  const char* rank = launched_rank();
  if (rank == nullptr) return {};
  const bool has_terminal = launcher_has_terminal(STDERR_FILENO);
  // Open MPI makes a rank's standard output a terminal, to which each line would be a write.
  static char buffer[1 << 16];
  if (!launcher_has_terminal(STDOUT_FILENO)) std::setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
  watch(rank);
  const Mpi mpi;
  return {mpi.ranks(), std::bind_front(&Mpi::context, mpi), has_terminal};
}

}  // namespace yoke::cli
