#include "jobs/distance/compile.hpp"

namespace yoke::detail {

WordKernels kernels_for_few_letters(const ByteCodes& codes, Metric metric) {
  const WordRule<3> base{codes};
  return metric == Metric::lcs ? compile_words(Indels<3>{base}) : compile_words(Levenshtein<3>{base});
}

}  // namespace yoke::detail
