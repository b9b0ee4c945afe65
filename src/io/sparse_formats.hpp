// The formats of sparse matrices and graphs. Each parser takes decoded text, and frees it once it has been
// read.
#pragma once

#include "entry_lines.hpp"
#include "yoke/io/sparse.hpp"

namespace yoke::io::detail {

bool is_matrix_market(std::string_view text);
bool is_dimacs(std::string_view text);

SparseMatrix<double> parse_matrix_market(Input& input, const Parallel& parallel);

/// These two leave the ids empty.
GraphFile parse_matrix_market_graph(Input& input, const Parallel& parallel, ArcWeights weights);
GraphFile parse_dimacs(Input& input, const Parallel& parallel, ArcWeights weights);

GraphFile parse_edge_list(Input& input, const Parallel& parallel, ArcWeights weights);

/// Calls `parse` with a zero of the weights' type: an integer, unless the file turns out to have others.
GraphFile with_weight_type(const auto& parse) {
  try {
    return parse(std::int64_t{});
  } catch (const HasFraction&) {
    return parse(0.0);
  }
}

/// Reads a weight, which is only checked if all are to be ones.
template <class Weight>
Weight parse_weight(Fields& fields, ArcWeights weights) {
  if (weights != ArcWeights::ones) return fields.weight<Weight>();
  fields.real("the weight");
  return 1;
}

inline void free_text(Input& input) { std::string().swap(input.bytes); }

}  // namespace yoke::io::detail
