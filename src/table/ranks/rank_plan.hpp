// Which rank has which cells of a table that ranks share.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "table/plan.hpp"

namespace yoke::detail {

/// Whether a table is large enough for this context's ranks to share. If not, each works alone, unasked.
bool is_for_ranks(const Context& context, const Problem& problem);

/// The report's note for such a table that each rank has to run whole. It is the same on all ranks.
std::optional<std::string> why_not_shared(const Context& context, const Problem& problem);

/// A table as large as one rank's part, by which to choose its devices.
Problem typical_part(const Ranks& ranks, const Problem& problem);

/// Piece k is that of rank k modulo their count, and none is empty. For strips they are bands of rows, in
/// several rounds if the table is tall, which shortens the wait at both ends. Otherwise they are ranges.
struct RankPlan {
  const Ranks& ranks;
  std::vector<Rectangle> pieces;
  Plan plan;  ///< This rank's. Between its bands, each run of others' is a share with no worker.

  int owner(std::size_t piece) const { return static_cast<int>(piece) % ranks.count(); }
};

/// All ranks call it together.
RankPlan plan_ranks(const Ranks& ranks, const Monitor& monitor, const Model& model,
                    std::vector<Worker>& workers);

}  // namespace yoke::detail
