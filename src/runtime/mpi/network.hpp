// The Network on MPI. Only this folder includes mpi.h.
//
// A rank that fails sends an alarm to all others. MPI cannot take back a send, so it also receives and drops
// whatever they send until the call has ended. After such a call, the tags change.
#pragma once

#include <mpi.h>

#include <mutex>

#include "runtime/ranks/network.hpp"

namespace yoke::detail {

/// Throws Error unless an MPI function has succeeded.
void check_mpi(int code);

class MpiNetwork final : public Network {
 public:
  MpiNetwork(MPI_Comm original, bool ends_mpi);
  /// Waits for the others'. Those that are in a shared call, or make one, get an error.
  ~MpiNetwork() override;

  int rank() const override { return rank_; }
  int count() const override { return static_cast<int>(peers_.size()); }
  MPI_Comm communicator() const { return communicator_; }

  std::unique_ptr<Transfer> send(int to, Tag tag, const void* data, Index bytes) override;
  std::unique_ptr<Transfer> receive(int from, Tag tag, void* data, Index bytes) override;
  std::vector<std::string> conclude(const std::string& word, bool has_failed) override;

 private:
  class Message;
  enum class State : char { working, failed, gone };

  State& state_of(int rank) { return peers_[static_cast<std::size_t>(rank)]; }
  int tag_of(int kind) const;
  // These need the mutex.
  bool take(int from, int tag, std::string& bytes, MPI_Status& status);
  void raise_alarm();
  void hear_alarms();
  void drop_messages();

  MPI_Comm communicator_ = MPI_COMM_NULL;
  int rank_ = 0;
  bool ends_mpi_;
  std::mutex mutex_;  // guards the rest, and every call of MPI
  std::vector<State> peers_;
  int failures_ = 0;
};

}  // namespace yoke::detail
