// The rules of words.hpp, compiled.
#pragma once

#include "jobs/distance/words.hpp"
#include "yoke/jobs/distance.hpp"

namespace yoke::detail {

struct WordKernels {
  Batch batch;
  int planes;
  std::vector<int> rising;  ///< A cell of an edge along which the distance rises.
  /// Computes one row of cells on the calling thread. It replaces the edge above it, and keeps each cell's
  /// slopes.
  std::function<void(const void* word, const void* letters, Index columns, int* edge, Slopes* slopes)>
      fill_row;
};

/// By the alphabet: codes of 3 bits for Levenshtein's edits or a common subsequence, of 8 bits, and of 32.
WordKernels kernels_for_few_letters(const ByteCodes& codes, Metric metric);
WordKernels kernels_for_bytes(const ByteCodes& codes, Metric metric, bool is_search);
WordKernels kernels_for_tokens(Metric metric, bool is_search);

}  // namespace yoke::detail
