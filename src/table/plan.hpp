// Cuts a table into shares, so that the workers finish together and each share fits its device's memory.
#pragma once

#include <vector>

#include "table/model.hpp"

namespace yoke::detail {

/// The per-cell data of one launch: enough to hide its overheads.
inline constexpr Index streamed_bytes = Index{32} << 20;

struct Plan {
  std::vector<Share> shares;
  Index exchange_rows = 0;  ///< Ranges: how far they all go down between exchanges.
};

/// Every worker gets some of `piece`, so far as it has rows (for strips) or columns (for ranges) to go
/// round.
Plan make_plan(const Model& model, const Problem& problem, std::vector<Worker>& workers, Rectangle piece);
inline Plan make_plan(const Model& model, const Problem& problem, std::vector<Worker>& workers) {
  return make_plan(model, problem, workers, whole_table(problem));
}

/// The cells that a share's worker reads: its own, and a range's halo.
Rectangle with_halo(const Problem& problem, const Share& share, Index exchange_rows);

/// How many cells an accelerator does in one launch: few enough for a cancellation to be felt soon, with so
/// many launches in flight.
Index most_cells_in_launch(const Model& model, const Worker& worker, Rectangle cells, int in_flight);

/// The fewest panels for a band of strips. A path's checkpoints are downloaded after each, so only those of
/// the last hold up the walk.
Index panels_for_marks(const Problem& problem, Rectangle cells);

}  // namespace yoke::detail
