// Picks the format of a sparse matrix, a vector or a graph by its content.
#include <fmt/core.h>

#include <numeric>

#include "number_formats.hpp"
#include "sparse_formats.hpp"

namespace yoke::io {
namespace {

using namespace detail;

std::vector<double> zeros_for(const Input& input, Index rows, Index columns) {
  if (rows != 1 && columns != 1)
    input.fail(fmt::format("has {} rows of {} numbers, and not one row or one column", rows, columns));
  require_memory(rows * columns, sizeof(double));
  return std::vector<double>(static_cast<std::size_t>(rows * columns));
}

std::vector<double> vector_of(const Input& input, const NumberTable& numbers) {
  const auto convert = [&](const auto& table) {
    std::vector<double> vector = zeros_for(input, table.rows(), table.columns());
    std::ranges::transform(table.elements(), vector.begin(), [](auto value) { return double(value); });
    return vector;
  };
  return std::visit(convert, numbers);
}

std::vector<double> vector_of(const Input& input, const SparseView<double>& matrix) {
  std::vector<double> vector = zeros_for(input, matrix.rows, matrix.columns);
  for (Index row = 0; row < matrix.rows; ++row) {
    for (Index k = matrix.starts.data[row]; k < matrix.starts.data[row + 1]; ++k)
      vector[static_cast<std::size_t>(row + matrix.indices.data[k])] = matrix.values.data[k];
  }
  return vector;
}

}  // namespace

SparseMatrix<double> read_sparse_matrix(const std::string& path, const Parallel& parallel) {
  return read_input(path, [&](Input& input) {
    decode_text(input, "Matrix Market", LegacyText::read_as_latin1);
    return parse_matrix_market(input, parallel);
  });
}

std::vector<double> read_vector(const std::string& path, const Parallel& parallel) {
  return read_input(path, [&](Input& input) {
    if (is_npy(input.bytes)) return vector_of(input, parse_npy(input));
    decode_text(input, "a vector", LegacyText::read_as_latin1);
    if (is_matrix_market(input.bytes)) return vector_of(input, parse_matrix_market(input, parallel).view());
    return vector_of(input, parse_text_table(input));
  });
}

GraphFile read_graph(const std::string& path, const Parallel& parallel, ArcWeights weights) {
  return read_input(path, [&](Input& input) {
    decode_text(input, "a graph", LegacyText::read_as_latin1);
    const bool is_matrix = is_matrix_market(input.bytes);
    if (!is_matrix && !is_dimacs(input.bytes)) return parse_edge_list(input, parallel, weights);
    GraphFile graph = (is_matrix ? parse_matrix_market_graph : parse_dimacs)(input, parallel, weights);
    graph.ids.resize(std::visit([](const auto& arcs) { return std::size_t(arcs.rows()); }, graph.arcs));
    std::iota(graph.ids.begin(), graph.ids.end(), std::int64_t{1});
    return graph;
  });
}

}  // namespace yoke::io
