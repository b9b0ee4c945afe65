// Seeded matrices, graphs and lists of any size. They are the same on any number of threads.
//
// A matrix's columns ascend, with no repeats. Its values are eighths from 1 to 8, so that sums of their
// products are exact, and every order of adding them has one answer.
#pragma once

#include <vector>

#include "yoke/core/sparse.hpp"
#include "yoke/runtime/context.hpp"

namespace yoke::bench {

/// A square matrix's pattern.
struct Generated {
  std::vector<Index> starts;
  std::vector<std::int32_t> indices;

  Index size() const { return std::ssize(starts) - 1; }
  SparsePattern pattern() const { return {size(), size(), starts, indices}; }
};

/// Of "R-MAT: A Recursive Model for Graph Mining", with Graph500's 0.57, 0.19, 0.19 and 0.05, and its
/// vertices shuffled. Repeats are dropped, so a row has somewhat fewer than `per_row` entries on average.
Generated rmat(const Context& context, Index size, Index per_row, unsigned seed = 1);
/// Columns that are equally likely.
Generated uniform(const Context& context, Index size, Index per_row, unsigned seed = 1);
/// A band of `per_row`, and a first row that is full.
Generated arrow(const Context& context, Index size, Index per_row);

/// The nodes of a square or a cube, row by row, each linked to its neighbours.
struct Mesh {
  int dimensions;
  bool has_diagonals;
  int unknowns = 1;  ///< Rows for each node.
};
Generated mesh(const Context& context, Index size, Mesh kind);
/// The one whose rows have nearest to so many entries: 5, 7, 9, 27 or 81.
Mesh mesh_with(Index per_row);

std::vector<double> eighths(const Context& context, Index count, unsigned seed = 1);

/// Each node's successor in one list of random order, and its rank.
struct RandomList {
  std::vector<std::int32_t> successors, ranks;
};
RandomList random_list(const Context& context, Index size, unsigned seed = 1);

}  // namespace yoke::bench
