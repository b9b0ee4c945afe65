// The `fronts` schedule: the published framework, kept as the baseline.
#pragma once

#include "table/run.hpp"

namespace yoke::detail {

/// `workers` are the CPU, one accelerator, or both in that order. The run has no shares.
/// Returns what the report should say of the schedule.
std::string run_fronts(const Run& run, const Context& context, std::vector<Worker>& workers);

}  // namespace yoke::detail
