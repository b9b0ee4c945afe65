// Messages between ranks. This is all that a back end, MPI or the tests' threads, has to give.
#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "yoke/core/error.hpp"

namespace yoke::detail {

/// Messages from one rank to another arrive in order if they have the same tag.
enum class Tag { collective, forward, backward, gathered, band, results };

/// What a rank gets that waits for one that has failed. `on_all_ranks` replaces it by the cause.
class RankFailed : public Error {
 public:
  explicit RankFailed(int rank) : Error("rank " + std::to_string(rank) + " has failed") {}
};

/// Another rank's error.
class FailedElsewhere : public Error {
 public:
  FailedElsewhere(int where, const std::string& message) : Error(message), rank(where) {}

  int rank;
};

/// A message on its way. Its memory is the host's, and must stay put until it is done or has been let go.
/// To let one go before it is done counts as a failure of the shared call.
class Transfer {
 public:
  virtual ~Transfer() = default;
  /// Does not wait, and moves the message along. Throws RankFailed if its other end has failed first.
  virtual bool is_done() = 0;
};

/// Any thread may use one.
class Network {
 public:
  virtual ~Network() = default;
  virtual int rank() const = 0;
  virtual int count() const = 0;

  /// Both ends know the size, which may be 0 or more than 2 GiB. `send` may throw RankFailed.
  virtual std::unique_ptr<Transfer> send(int to, Tag tag, const void* data, Index bytes) = 0;
  virtual std::unique_ptr<Transfer> receive(int from, Tag tag, void* data, Index bytes) = 0;

  /// Ends a shared call, once this rank has no transfers left: waits for all ranks, and returns each one's
  /// `word`, which is empty for a rank that has gone. No message of a call that has failed reaches the next.
  virtual std::vector<std::string> conclude(const std::string& word, bool has_failed) = 0;

  // For collectives.hpp.
  std::atomic<std::thread::id> caller;  ///< The thread that is in a shared call, if one is.
  std::atomic<Index> calls = 0;         ///< That have ended.
  std::atomic<bool> last_call_failed = false;
  std::atomic<int> apart = 0;
};

}  // namespace yoke::detail
