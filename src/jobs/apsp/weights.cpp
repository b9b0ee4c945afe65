#include "jobs/apsp/weights.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace yoke::detail::closure {
namespace {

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

// Rounded up, so that rounding never makes a cycle negative.
template <class Sum>
Sum sum_of(Sum a, Sum b) {
  const Sum sum = a + b;
  if constexpr (std::is_floating_point_v<Sum>) {
    const Sum of_b = sum - a;
    if ((a - (sum - of_b)) + (b - of_b) > 0) return std::nextafter(sum, no_route<Sum>);
  }
  return sum;
}

// Bellman-Ford from all vertices at once, with each weight raised by `margin` of its size. Returns false for
// a negative cycle, which soon shows as a cycle of parents.
template <class T>
bool lower(const SparseView<T>& graph, Potential<T> margin, Potential<T>* potentials,
           const Monitor& monitor) {
  std::fill_n(potentials, graph.rows, 0);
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
        const Potential<T> through = sum_of(own, sum_of(weight, margin * std::abs(weight)));
        if (through >= potentials[to]) continue;
        potentials[to] = through;
        parents.data()[to] = from;
        has_fallen.data()[to] = 1;
        has_changed = true;
      }
    }
    if (has_changed && has_cycle(parents)) return false;
  }
  return true;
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
  // As floats, 0.3, -0.1 and -0.2 make a negative cycle. Each may have lost a last digit.
  const Potential<T> rounding = is_whole ? 0 : std::numeric_limits<T>::epsilon();
  if (!lower(graph, 0, potentials.data(), monitor) &&
      (is_whole || !lower(graph, rounding, potentials.data(), monitor)))
    throw Error("apsp: the graph has a negative cycle, so some paths have no least weight");
  bound -= static_cast<double>(std::ranges::min(potentials));
}

template struct Reweighting<std::int32_t>;
template struct Reweighting<std::int64_t>;
template struct Reweighting<float>;
template struct Reweighting<double>;

}  // namespace yoke::detail::closure
