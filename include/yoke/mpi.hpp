// Ranks that are the processes of an MPI job. Link yoke::mpi. docs/mpi.md is the guide.
#pragma once

#include <optional>

#include "yoke/runtime/context.hpp"

namespace yoke {

/// Every rank makes one, before its first Context. It starts MPI, unless the program has. If it has started
/// MPI, it ends it too, once it and all its contexts are gone.
class Mpi {
 public:
  /// The ranks are those of MPI_COMM_WORLD, or of the communicator that `MPI_Comm_c2f` has given this number.
  /// yoke's messages use a duplicate. Throws Error if MPI has ended, or fails.
  explicit Mpi(std::optional<int> communicator = std::nullopt);

  const Ranks& ranks() const { return ranks_; }

  /// With these ranks, and with this rank's part of its machine's GPUs. It has its part of the cores too,
  /// unless `options` gives a number of threads.
  Context context(ContextOptions options = {}) const;

 private:
  Ranks ranks_;
  int threads_ = 1;
  int gpu_place_ = 0, gpu_users_ = 1;
};

}  // namespace yoke
