// Some pairs of a batch on one CPU thread: binned by size into the lanes of a kernel, or else one by one.
#pragma once

#include "yoke/table/batch/kernels.hpp"

namespace yoke::detail {

/// `context` is for the single tables.
void run_on_thread(const Context& context, const Batch& batch, const BatchTile& tile);

}  // namespace yoke::detail
