// Messages between ranks. This is all that a back end, MPI or the tests' threads, has to give.
#pragma once

#include <memory>

#include "yoke/core/config.hpp"

namespace yoke::detail {

/// Messages from one rank to another arrive in order if they have the same tag.
enum class Tag { collective, forward, backward, gathered, band, results };

/// A message on its way. Its memory is the host's, and must stay put until it is done or has been let go.
class Transfer {
 public:
  virtual ~Transfer() = default;
  /// Does not wait, and moves the message along. Throws Error if another rank has failed.
  virtual bool is_done() = 0;
};

/// Any thread may use one.
class Network {
 public:
  virtual ~Network() = default;
  virtual int rank() const = 0;
  virtual int count() const = 0;

  /// Both ends know the size, which may be 0 or more than 2 GiB.
  virtual std::unique_ptr<Transfer> send(int to, Tag tag, const void* data, Index bytes) = 0;
  virtual std::unique_ptr<Transfer> receive(int from, Tag tag, void* data, Index bytes) = 0;
};

}  // namespace yoke::detail
