// What steps should take, and the choice of device that follows.
#pragma once

#include "jobs/arrays/choice.hpp"
#include "jobs/slabs/stencil.hpp"

namespace yoke::detail::slabs {

/// One step of a rank's slab, on each device alone.
struct StepModel {
  StepModel(const Context& context, const Stencil& stencil);

  Index cells;
  double cpu_seconds, gpu_seconds;
};

/// Calls `job` with the device that suits about so many steps, as `run_on_best_device` does.
Report run_on_best_slabs(const Context& context, const Stencil& stencil, Index steps,
                         std::initializer_list<RawArray> arrays,
                         const std::function<Report(const Context&)>& job);

}  // namespace yoke::detail::slabs
