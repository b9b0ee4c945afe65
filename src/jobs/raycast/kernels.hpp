// The passes of a frame, on each processor. `entries` are those of the first of `tiles` and on.
#pragma once

#include "jobs/raycast/walk.hpp"
#include "yoke/runtime/context.hpp"
#include "yoke/runtime/work.hpp"

namespace yoke::detail::rays {

/// Projects the points, and returns the number of candidates.
Index count_candidates(const Frame& frame, const Parallel& threads);
void list_candidates(const Frame& frame, const Parallel& threads);
void find_entries(Isa isa, const Frame& frame, Interval tiles, FirstEntry* entries);
void walk(Isa isa, const Frame& frame, const Film& film, Interval tiles, const FirstEntry* entries);

// These are in cuda.cu, or in no_cuda.cpp.

void launch_projection(const Frame& frame, Stream stream);
/// The bounds must be zeros.
void launch_counting(const Frame& frame, Index* total, Stream stream);
/// `spare` has room for the candidates too.
void launch_listing(const Frame& frame, Candidate* spare, Stream stream);
void launch_entries(const Frame& frame, Interval tiles, FirstEntry* entries, Stream stream);
void launch_walk(const Frame& frame, const Film& film, Interval tiles, const FirstEntry* entries,
                 Stream stream);

}  // namespace yoke::detail::rays
