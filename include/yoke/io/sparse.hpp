// Reading sparse matrices and graphs, and writing Matrix Market. docs/formats.md has the rules.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "yoke/core/parallel.hpp"
#include "yoke/core/sparse.hpp"

namespace yoke::io {

/// Matrix Market, with any symmetry expanded. Each row's columns ascend, and repeated entries are added.
/// `-` is standard input. Throws FileError.
SparseMatrix<double> read_sparse_matrix(const std::string& path, const Parallel& parallel = {});

/// One row or one column: of a table of numbers as `read_numbers` takes it, or of Matrix Market.
std::vector<double> read_vector(const std::string& path, const Parallel& parallel = {});

struct GraphFile {
  /// With integer weights if the file has only such. Each row's columns ascend, and of parallel arcs the
  /// lightest is kept.
  std::variant<SparseMatrix<std::int64_t>, SparseMatrix<double>> arcs;
  /// What the file calls each vertex, ascending.
  std::vector<std::int64_t> ids;
};

enum class ArcWeights {
  /// The file's own. An edge list's third column is refused, unless a header calls it a weight.
  stated,
  /// The same, but an edge list must have weights: in its third column, unless it names them.
  third_column,
  /// Every arc weighs 1.
  ones,
};

/// A SNAP edge list, DIMACS or Matrix Market, by its content. Throws FileError.
GraphFile read_graph(const std::string& path, const Parallel& parallel = {},
                     ArcWeights weights = ArcWeights::stated);

/// As Matrix Market, from host memory. `-` is standard output. The file appears whole or not at all.
void write_sparse_matrix(const std::string& path, SparseView<float> matrix, const Parallel& parallel = {});
void write_sparse_matrix(const std::string& path, SparseView<double> matrix, const Parallel& parallel = {});

}  // namespace yoke::io
