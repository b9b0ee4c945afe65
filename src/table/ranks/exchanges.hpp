// What the ranks of a table tell each other, beside the rows that the Relay passes on.
#pragma once

#include "table/ranks/rank_plan.hpp"

namespace yoke::detail {

/// Between two blocks of rows: swaps the ends of this rank's range, in a whole row, with its neighbours'.
void exchange_halos(const Run& run, char* row);

/// After the run: gives every rank the best cell, the kept cells, and what is wanted of the last row.
void gather_results(const Run& run, const RankPlan& rank_plan, Report& report);

}  // namespace yoke::detail
