// A route from one row of distances, so that `apsp` need keep no matrix of predecessors.
//
// An arc's slack is what it adds beyond the distance to its end. None is negative, and those of a shortest
// path are zero, or for floats nearly. So Dijkstra's search on slacks finds one, through cycles of weight
// zero too.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <queue>

#include "jobs/arrays/choice.hpp"
#include "jobs/sparse/operands.hpp"
#include "yoke/jobs/apsp.hpp"

namespace yoke {
namespace {

using namespace detail;

struct Way {
  double slack;
  Index arcs, vertex, before;

  auto operator<=>(const Way&) const = default;
};

template <class T>
double slack_of(T before, T weight, T after) {
  const long double slack = static_cast<long double>(before) + weight - after;
  const long double rounding =
      std::numeric_limits<T>::epsilon() * (std::abs(0.0L + before) + std::abs(0.0L + weight));
  return slack > rounding ? static_cast<double>(slack) : 0;
}

template <class T>
std::vector<Index> search(const SparseView<T>& graph, const T* distances, Index from, Index to) {
  std::vector<Way> best(static_cast<std::size_t>(graph.rows), {no_route<double>, 0, 0, 0});
  std::priority_queue<Way, std::vector<Way>, std::greater<>> open;
  for (open.push(best.data()[from] = {0, 0, from, from}); !open.empty() && open.top().vertex != to;) {
    const Way way = open.top();
    open.pop();
    if (way != best.data()[way.vertex]) continue;
    for (Index arc = graph.starts.data[way.vertex]; arc < graph.starts.data[way.vertex + 1]; ++arc) {
      const Index next = graph.indices.data[arc];
      if (graph.values.data[arc] == no_route<T>) continue;
      const double slack = slack_of(distances[way.vertex], graph.values.data[arc], distances[next]);
      const Way longer{way.slack + slack, way.arcs + 1, next, way.vertex};
      if (longer < best.data()[next]) open.push(best.data()[next] = longer);
    }
  }
  if (open.empty()) return {};
  std::vector<Index> vertices{to};
  while (vertices.back() != from) vertices.push_back(best.data()[vertices.back()].before);
  std::ranges::reverse(vertices);
  return vertices;
}

}  // namespace

template <class T>
std::vector<Index> route(const Context& context, SparseView<T> graph,
                         std::type_identity_t<View<const T>> distances, Index from, Index to) {
  check_shape("route", graph);
  check_square("route", graph);
  check_input("route", raw_input(distances));
  if (distances.size != graph.rows)
    throw Error(fmt::format("route: {} vertices need a row of as many distances, not {}", graph.rows,
                            distances.size));
  for (const Index vertex : {from, to}) {
    if (vertex < 0 || vertex >= graph.rows)
      throw Error(
          fmt::format("route: there is no vertex {} among {}, which count from 0", vertex, graph.rows));
  }
  Steps steps(context.on(Device::cpu), "route", "arcs", graph.entries(),
              home_of({raw_input(graph.starts), raw_input(distances)}));
  const SparseView<T> here = placed(steps, graph, Location::host());
  const T* row = steps.placed(distances, Location::host()).data;
  check_entries("route", here, context.parallel());
  if (row[from] != 0) throw Error(fmt::format("route: the distances are not row {} of a result", from));
  std::vector<Index> vertices = row[to] == no_route<T> ? std::vector<Index>() : search(here, row, from, to);
  steps.finish();
  return vertices;
}

template std::vector<Index> route(const Context&, SparseView<std::int32_t>, View<const std::int32_t>, Index,
                                  Index);
template std::vector<Index> route(const Context&, SparseView<std::int64_t>, View<const std::int64_t>, Index,
                                  Index);
template std::vector<Index> route(const Context&, SparseView<float>, View<const float>, Index, Index);
template std::vector<Index> route(const Context&, SparseView<double>, View<const double>, Index, Index);

}  // namespace yoke
