#include "jobs/distance/compile.hpp"

namespace yoke::detail {

WordKernels kernels_for_bytes(const ByteCodes& codes, Metric metric, bool is_search) {
  const WordRule<8> base{codes};
  if (metric == Metric::lcs) return compile_words(Indels<8>{base});
  if (metric == Metric::levenshtein && !is_search) return compile_words(Levenshtein<8>{base});
  return compile_words(any_edits(base, metric, is_search));
}

}  // namespace yoke::detail
