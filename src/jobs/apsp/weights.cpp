#include "jobs/apsp/weights.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace yoke::detail::closure {
namespace {

[[noreturn]] void refuse_cycle() {
  throw Error("apsp: the graph has a negative cycle, so some paths have no least weight");
}

// A shortest path leaves each vertex at most once.
template <class T>
double path_bound(const SparseView<T>& graph) {
  double bound = 0;
  for (Index from = 0; from < graph.rows; ++from) {
    double heaviest = 0;
    for (Index arc = graph.starts.data[from]; arc < graph.starts.data[from + 1]; ++arc) {
      if (graph.values.data[arc] == no_route<T>) continue;
      const auto weight = static_cast<double>(graph.values.data[arc]);
      if (!std::isfinite(weight))
        throw Error(fmt::format("apsp: the arc from {} to {} has the weight {}", from,
                                graph.indices.data[arc], weight));
      heaviest = std::max(heaviest, std::abs(weight));
    }
    bound += heaviest;
  }
  const double most = std::is_integral_v<T> ? 0x1p60 : static_cast<double>(std::numeric_limits<T>::max()) / 4;
  if (bound > most) {
    throw Error(fmt::format(
        "apsp: the weights are too large: a path could reach {:.3g}, and the limit is {:.3g}", bound, most));
  }
  return bound;
}

// Each vertex has at most one parent, or -1.
bool has_cycle(const std::vector<Index>& parents) {
  std::vector<Index> walks(parents.size(), -1);
  for (Index start = 0; start < std::ssize(parents); ++start) {
    Index vertex = start;
    for (; vertex >= 0 && walks.data()[vertex] < 0; vertex = parents.data()[vertex])
      walks.data()[vertex] = start;
    if (vertex >= 0 && walks.data()[vertex] == start) return true;
  }
  return false;
}

// Bellman-Ford from all vertices at once. A negative cycle soon shows as a cycle of parents.
template <class T>
void lower(const SparseView<T>& graph, Potential<T>* potentials, const Monitor& monitor) {
  const auto size = static_cast<std::size_t>(graph.rows);
  std::vector<Index> parents(size, -1);
  std::vector<char> has_fallen(size, 1);
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    monitor.check();
    for (Index from = 0; from < graph.rows; ++from) {
      if (std::exchange(has_fallen.data()[from], 0) == 0) continue;
      const Potential<T> own = potentials[from];
      for (Index arc = graph.starts.data[from]; arc < graph.starts.data[from + 1]; ++arc) {
        const Potential<T> weight = graph.values.data[arc];
        if (weight == no_route<T>) continue;
        const Index to = graph.indices.data[arc];
        // A gain within the weights' rounding must not make a cycle of weight zero negative.
        const Potential<T> rounding =
            2 * std::numeric_limits<T>::epsilon() * std::max(std::abs(own), std::abs(weight));
        if (own + weight + rounding >= potentials[to]) continue;
        potentials[to] = own + weight;
        parents.data()[to] = from;
        has_fallen.data()[to] = 1;
        has_changed = true;
      }
    }
    if (has_changed && has_cycle(parents)) refuse_cycle();
  }
}

}  // namespace

template <class T>
Reweighting<T>::Reweighting(const SparseView<T>& graph, const Monitor& monitor)
    : potentials(static_cast<std::size_t>(graph.rows)), bound(path_bound(graph)) {
  if constexpr (std::is_floating_point_v<T>) {
    is_whole = std::all_of(graph.values.data, graph.values.data + graph.entries(),
                           [](T value) { return value == std::trunc(value); });
  }
  if (std::none_of(graph.values.data, graph.values.data + graph.entries(), [](T value) { return value < 0; }))
    return;
  lower(graph, potentials.data(), monitor);
  bound -= static_cast<double>(std::ranges::min(potentials));
}

template struct Reweighting<std::int32_t>;
template struct Reweighting<std::int64_t>;
template struct Reweighting<float>;
template struct Reweighting<double>;

}  // namespace yoke::detail::closure
