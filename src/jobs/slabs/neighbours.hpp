// The ranks' slabs, and the exchange of their edges. A lone rank with a periodic grid is its own neighbour.
#pragma once

#include <optional>

#include "jobs/slabs/side.hpp"
#include "runtime/ranks/network.hpp"

namespace yoke::detail::slabs {

/// Equal slabs, none thinner than the stencil's reach. So the last ranks may have none.
Interval slab_of(const Stencil& stencil, int rank, int ranks);

class Neighbours {
 public:
  Neighbours(const Stencil& stencil, Ranks ranks);

  bool has_before() const { return before_.has_value(); }
  bool has_after() const { return after_.has_value(); }

  /// An exchange is these two in turn, on the host's image of the rank's slab.
  void receive(const Side& host, int grid);
  void send(const Side& host, int grid);
  /// Moves the messages along, and says whether all that were begun are done.
  bool are_done();

 private:
  const Stencil& stencil_;
  const Ranks ranks_;
  const Interval slab_;
  std::optional<int> before_, after_;
  std::vector<std::unique_ptr<Transfer>> transfers_;
};

}  // namespace yoke::detail::slabs
