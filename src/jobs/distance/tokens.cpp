#include "jobs/distance/compile.hpp"

namespace yoke::detail {

// Comparing the letters is most of the work, so Levenshtein's edits need no rule of their own.
WordKernels kernels_for_tokens(Metric metric, bool is_search) {
  return metric == Metric::lcs ? compile_words(Indels<32>{})
                               : compile_words(any_edits<32>({}, metric, is_search));
}

}  // namespace yoke::detail
