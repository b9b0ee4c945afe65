// The processes that share a job. docs/mpi.md is the guide.
#pragma once

#include <memory>
#include <utility>

namespace yoke {
namespace detail {
class Network;
}

/// This process's place among those that share a job. By default it is alone. `yoke/mpi.hpp` makes others.
class Ranks {
 public:
  Ranks() = default;
  /// For yoke's own back ends.
  explicit Ranks(std::shared_ptr<detail::Network> network) : network_(std::move(network)) {}

  /// From 0 to count() - 1.
  int rank() const;
  int count() const;

  /// For yoke's own jobs. There is one unless the process is alone.
  detail::Network& network() const { return *network_; }

 private:
  std::shared_ptr<detail::Network> network_;
};

}  // namespace yoke
