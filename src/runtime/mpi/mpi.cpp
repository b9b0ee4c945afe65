#include "yoke/mpi.hpp"

#include <unistd.h>

#include <cstdlib>
#include <fstream>

#include "runtime/cores.hpp"
#include "runtime/mpi/network.hpp"
#include "runtime/runtime.hpp"

namespace yoke {
namespace {

using detail::check_mpi;

// Unless it is told how to place ranks, Open MPI binds each to a core or a socket, as if it had one thread.
bool is_bound_unasked() {
  for (const char* name :
       {"OMPI_MCA_hwloc_base_binding_policy", "OMPI_MCA_rmaps_base_mapping_policy",
        "OMPI_MCA_hwloc_base_cpu_set", "OMPI_MCA_hwloc_base_cpu_list", "OMPI_MCA_orte_rankfile",
        "OMPI_MCA_rmaps_rank_file_path", "OMPI_MCA_rmaps_base_cpus_per_rank"}) {
    if (std::getenv(name) != nullptr) return false;
  }
  return std::getenv("OMPI_MCA_orte_bound_at_launch") != nullptr;
}

/// The ranks on this machine.
class Machine {
 public:
  explicit Machine(MPI_Comm all) {
    check_mpi(MPI_Comm_split_type(all, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &communicator_));
    MPI_Comm_rank(communicator_, &place);
    MPI_Comm_size(communicator_, &count);
  }
  ~Machine() { MPI_Comm_free(&communicator_); }

  template <class T>
  std::vector<T> gather(const T& own) const {
    std::vector<T> all(static_cast<std::size_t>(count));
    check_mpi(MPI_Allgather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, communicator_));
    return all;
  }

  int place = 0, count = 1;

 private:
  MPI_Comm communicator_ = MPI_COMM_NULL;
};

cpu_set_t cores_of(pid_t process) {
  cpu_set_t mask{};
  sched_getaffinity(process, sizeof mask, &mask);
  return mask;
}

// Open MPI makes each rank the leader of a process group, so the launcher is the nearest ancestor outside it.
pid_t launcher() {
  pid_t process = getppid();
  while (process > 1 && getpgid(process) == getpgrp()) {
    std::ifstream status("/proc/" + std::to_string(process) + "/status");
    process = 0;
    for (std::string field; status >> field && process == 0;) {
      if (field == "PPid:") status >> process;
    }
  }
  return process;
}

// If the launcher's binding leaves cores idle, the ranks take all that it may use itself.
void unbind(const Machine& machine, bool may) {
  cpu_set_t used{};
  for (const cpu_set_t& mask : machine.gather(cores_of(0))) CPU_OR(&used, &used, &mask);
  if (!may || !is_bound_unasked()) return;
  const cpu_set_t all = cores_of(launcher());
  if (CPU_COUNT(&used) < CPU_COUNT(&all)) sched_setaffinity(0, sizeof all, &all);
}

}  // namespace

Mpi::Mpi(std::optional<int> communicator) {
  int has_started = 0, has_ended = 0, level = 0;
  MPI_Initialized(&has_started);
  MPI_Finalized(&has_ended);
  if (has_ended != 0) throw Error("Mpi: MPI has ended, and cannot start again");
  if (has_started == 0) check_mpi(MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &level));
  MPI_Comm original = communicator ? MPI_Comm_f2c(*communicator) : MPI_COMM_WORLD;
  if (original == MPI_COMM_NULL || original == MPI_Comm{})
    throw Error("Mpi: " + std::to_string(*communicator) + " is the number of no communicator");
  const auto network = std::make_shared<detail::MpiNetwork>(original, has_started == 0);
  ranks_ = Ranks(network);

  const Machine machine(network->communicator());
  unbind(machine, has_started == 0);
  threads_ = detail::divide_cores(machine.gather(cores_of(0)))[static_cast<std::size_t>(machine.place)];
  if (const std::optional<int> quota = detail::quota_cores())
    threads_ = std::clamp(*quota / machine.count, 1, threads_);

  const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
  const std::size_t gpus = std::hash<std::string_view>()(visible != nullptr ? visible : "all");
  const std::vector<std::size_t> seen = machine.gather(gpus);
  gpu_place_ = static_cast<int>(std::count(seen.begin(), seen.begin() + machine.place, gpus));
  gpu_users_ = static_cast<int>(std::ranges::count(seen, gpus));
}

Context Mpi::context(ContextOptions options) const {
  if (options.threads == 0) options.threads = threads_;
  const Context context(options);
  context.runtime().set_gpu_turn({gpu_place_, gpu_users_});
  return context.with_ranks(ranks_);
}

}  // namespace yoke
