// Weights without negatives, by the potentials of "Efficient Algorithms for Shortest Paths in Sparse
// Networks" (Johnson): an arc from u to v gets potential[u] - potential[v] added, which changes no choice of
// path.
//
// Then "no path" needs no test in the kernels, and a negative cycle, whose sums would grow until they
// overflow, is found before they start.
#pragma once

#include <vector>

#include "jobs/apsp/tiles.hpp"
#include "runtime/monitor.hpp"

namespace yoke::detail::closure {

template <class T>
struct Reweighting {
  /// Of a well-formed graph on the host. Throws Error for a negative cycle, or weights that cannot be used.
  Reweighting(const SparseView<T>& graph, const Monitor& monitor);

  /// An arc's new weight. One that no shortest path can take may be `unreached`.
  template <class Cell>
  Cell weight(Index from, Index to, T old) const {
    if (old == no_route<T>) return unreached<Cell>;
    const Potential<T> wide = old + (potentials.data()[from] - potentials.data()[to]);
    return wide > 0 ? static_cast<Cell>(std::min<Potential<T>>(wide, unreached<Cell>)) : 0;
  }

  std::vector<Potential<T>> potentials;
  bool is_whole = true;  ///< Whether the weights are whole numbers, whatever their type.
  double bound = 0;      ///< On the size of any distance, by the old weights or the new.
};

}  // namespace yoke::detail::closure
