// How long a whole call should take, for `automatic`. It adds to the devices' work what the split ignores:
// fixed costs, and the filling of wavefronts and pipelines. No measured pace enters it, and it never starts
// CUDA.
#pragma once

#include "table/model.hpp"

namespace yoke::detail {

double call_seconds(const Context& context, const Model& model, Device device);

/// One CPU thread's time for a corner of the table.
double thread_seconds(const Model& model, Index rows, Index columns);

/// Whether `gpu` should spread the table over every GPU.
bool is_worth_several_gpus(const Model& model);

}  // namespace yoke::detail
