// Shortest paths between all pairs of vertices. docs/graph-jobs.md is the guide.
#pragma once

#include <limits>
#include <type_traits>
#include <vector>

#include "yoke/core/matrix.hpp"
#include "yoke/core/sparse.hpp"
#include "yoke/runtime/context.hpp"

namespace yoke {

/// The distance where there is no path: infinity, or an integer type's greatest value.
template <class T>
inline constexpr T no_route =
    std::numeric_limits<T>::has_infinity ? std::numeric_limits<T>::infinity() : std::numeric_limits<T>::max();

struct ApspResult {
  Report report;
};

/// Fills `distances`, whose row u and column v is the least total weight of a path from u to v. `T` is an
/// integer or a float of 32 or 64 bits, with a sign. Each may be in host or GPU memory.
///
/// A stored zero is an arc, a weight of `no_route` is none, and of parallel arcs the lightest counts. Throws
/// Error for a negative cycle, for a NaN, and for distances that `T` cannot hold.
template <class T>
ApspResult apsp(const Context& context, std::type_identity_t<SparseView<T>> graph, MatrixView<T> distances);

/// Room on the host for a graph's distances. Throws Error if they would not fit in the memory that is free.
template <class T>
Matrix<T> room_for_distances(Index vertices);

/// The vertices of a shortest path, both ends included, or none if there is no path. `distances` is row
/// `from` of what `apsp` gave for this graph. Of several such paths, it is one with the fewest arcs.
template <class T>
std::vector<Index> route(const Context& context, SparseView<T> graph,
                         std::type_identity_t<View<const T>> distances, Index from, Index to);
template <class T>
std::vector<Index> route(const Context& context, const SparseMatrix<T>& graph,
                         std::type_identity_t<View<const T>> distances, Index from, Index to) {
  return route(context, graph.view(), distances, from, to);
}

}  // namespace yoke
