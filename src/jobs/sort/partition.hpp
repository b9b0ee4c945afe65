// The first half of the sample sort: the devices count the bins, and the CPU's threads move every key to its
// bin, in the keys' own order.
#pragma once

#include <vector>

#include "yoke/jobs/detail/sort_kernels.hpp"

namespace yoke::detail {

/// The arrays are on the host, and apart. `bins` is a power of two. Returns where each bin that has keys
/// starts in the outputs, and where the last ends. Equal keys are cut into several bins if there are many.
std::vector<Index> partition(const Context& context, const SortKernels& kernels, const SortArrays& arrays,
                             Index bins, Report& report);

}  // namespace yoke::detail
