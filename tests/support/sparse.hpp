// What the tests of the jobs on sparse matrices and graphs share.
#pragma once

#include <functional>

#include "support/arrays.hpp"
#include "yoke/core/sparse.hpp"

namespace yoke::test {

template <class T>
struct Csr {
  Index columns = 0;
  std::vector<Index> starts{0};
  std::vector<std::int32_t> indices{};
  std::vector<T> values{};

  Index rows() const { return std::ssize(starts) - 1; }
  SparseView<T> view() const { return {{rows(), columns, starts, indices}, values}; }

  void add(Index column, T value) {
    indices.push_back(static_cast<std::int32_t>(column));
    values.push_back(value);
  }
  void end_row() { starts.push_back(std::ssize(indices)); }

  /// Calls visit(column, value).
  void for_each_in(Index row, const auto& visit) const {
    for (Index k = starts.data()[row]; k < starts.data()[row + 1]; ++k)
      visit(indices.data()[k], values.data()[k]);
  }
};

/// Random columns in no order, with repeats, and whole values from `least` to `least` + 8.
template <class T>
Csr<T> random_matrix(Index rows, Index columns, const std::function<Index(Index)>& length_of,
                     int least = -4) {
  std::mt19937_64 random(static_cast<std::uint64_t>(rows * 31 + columns));
  Csr<T> matrix{columns};
  for (Index row = 0; row < rows; ++row) {
    for (Index left = columns > 0 ? length_of(row) : 0; left > 0; --left) {
      const auto column = static_cast<Index>(random() % static_cast<std::uint64_t>(columns));
      matrix.add(column, static_cast<T>(least + static_cast<Index>(random() % 9)));
    }
    matrix.end_row();
  }
  return matrix;
}

inline std::function<Index(Index)> up_to(Index most) {
  return [most](Index row) { return row * 7919 % (most + 1); };
}

struct Arc {
  Index from, to;
  double weight = 1;
};

template <class T>
Csr<T> graph_of(Index vertices, const std::vector<Arc>& arcs) {
  Csr<T> graph{vertices};
  for (Index vertex = 0; vertex < vertices; ++vertex) {
    for (const Arc& arc : arcs) {
      if (arc.from == vertex) graph.add(arc.to, static_cast<T>(arc.weight));
    }
    graph.end_row();
  }
  return graph;
}

/// A square matrix with one fault in it, and what the error must say.
inline std::vector<std::pair<Csr<double>, std::string>> malformed_matrices() {
  const auto with = [](std::vector<Index> starts, std::vector<std::int32_t> indices) {
    return Csr<double>{3, std::move(starts), std::move(indices), {1, 1, 1}};
  };
  return {{with({0, 1, 2, 3}, {0, 3, 1}), "row 1 has the index 3, and there are 3 columns"},
          {with({0, 1, 2, 3}, {0, 1, -1}), "row 2 has the index -1"},
          {with({0, 2, 1, 3}, {0, 1, 2}), "row 1 starts at 2, and ends at 1"},
          {with({0, Index{1} << 40, 2, 3}, {0, 1, 2}), "row 1 starts at 1099511627776"},
          {with({1, 1, 2, 3}, {0, 1, 2}), "the starts must run from 0 to the 3 entries, not from 1 to 3"},
          {with({0, 1, 2, 4}, {0, 1, 2}), "not from 0 to 4"}};
}

class OnMatrices : public OnArrays {
 protected:
  template <class T>
  struct Held {
    Index columns;
    Buffer<Index> starts;
    Buffer<std::int32_t> indices;
    Buffer<T> values;

    SparseView<T> view() const {
      return {{starts.size() - 1, columns, starts.view(), indices.view()}, values.view()};
    }
  };

  template <class T>
  Held<T> held(const Csr<T>& matrix, Location location) const {
    return {matrix.columns, placed(matrix.starts, location), placed(matrix.indices, location),
            placed(matrix.values, location)};
  }

  /// Every two places for an input and an output.
  std::vector<std::pair<Location, Location>> place_pairs() const {
    std::vector<std::pair<Location, Location>> pairs;
    for (const Location in : places()) {
      for (const Location out : places()) pairs.emplace_back(in, out);
    }
    return pairs;
  }
};

}  // namespace yoke::test
