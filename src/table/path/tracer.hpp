// Finds a path by checkpoints and recomputation.
//
// The first pass saves the rows and columns of a grid. Each square that the path crosses is computed again,
// with a finer grid, and so on down to patches that are small enough to keep whole and walk through. Cells
// are the same to the bit on every device and in every pass, so the path is too.
#pragma once

#include <optional>

#include "table/path/corridor.hpp"
#include "table/path/grid.hpp"
#include "table/path/region.hpp"

namespace yoke::detail {

class Tracer {
 public:
  /// Throws Error if the budget is too small for any grid.
  Tracer(const Context& context, const Problem& problem);

  /// The problem, with room for its checkpoints. Large squares will be computed at `helper`, which takes part
  /// in this pass, and the rest on the CPU.
  const Problem& first_pass(Location helper);

  /// After that pass.
  std::optional<Walk> follow(const void* last_row, const CandidateSlot& best, Report& report);

 private:
  bool find_end(const void* last_row, const CandidateSlot& best);
  bool is_in(const Region& region) const;
  void descend(const Region& region, Index budget);
  void descend_by_guesses(const Region& region, Index count, Index budget);
  Index squares_at_once(const Region& region, Index budget) const;
  Rectangle needed_part(const Region& region) const;
  void add_grid(Region& region, Index budget, Location writer);
  void compute(Region& region, Index budget, Location location, Report& report);
  void walk_through(const Region& patch);

  const Context context_;      // with no progress: the first pass has reported it all
  const bool has_first_grid_;  // the fronts schedule leaves no checkpoints
  const Kernels& kernels_;
  const PathRequest& request_;
  const GridPlanner grids_;
  MarkMemory memory_;
  Region whole_;
  Location helper_ = Location::host();
  std::optional<Monitor> monitor_;
  std::optional<Corridor> corridor_;  // if the per-cell inputs are on a GPU
  Report work_;
  Walk walk_;
  std::shared_ptr<void> patch_cells_, patch_edge_;
};

}  // namespace yoke::detail
