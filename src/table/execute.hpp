// One run of a table on devices that have been chosen.
#pragma once

#include "table/run.hpp"

namespace yoke::detail {

/// Returns the last row. It adds each worker's part to the report, and the paces that it saw to the
/// runtime's. With `ranks`, only the last cell of that row is sure to be known, unless the problem keeps it.
std::shared_ptr<void> execute(const Context& context, Monitor& monitor, const Problem& problem,
                              std::vector<Worker> workers, CandidateSlot& best, Report& report,
                              const Ranks& ranks = {});

/// Runs a corner of the table in strips, only to time it, and returns the workers' reports.
Report sample(const Context& context, const Problem& problem, Index rows, Index columns,
              std::vector<Worker> workers);

}  // namespace yoke::detail
