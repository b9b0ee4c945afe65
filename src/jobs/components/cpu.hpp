// The CPU's side of `components`, which also stands in for a GPU's on a test device.
#pragma once

#include "jobs/components/forest.hpp"
#include "yoke/core/parallel.hpp"

namespace yoke::detail::joining {

/// Of a graph on the host that has a vertex.
Vertex anchor_of(const Rows& graph);
/// Marks the anchor and its first neighbours, so that the first rows already meet marks.
void mark_around(const Forest& forest, const Rows& graph, Vertex anchor);

/// Makes each vertex a root.
void plant(const Forest& forest, const Parallel& parallel);
/// The forest's marks must be this thread's own. Returns false for an index out of range.
bool join(Forest forest, const Rows& rows);
/// Turns the parents into labels, and counts the components.
Index label(Forest forest, const Parallel& parallel);

/// As `launch_export`.
void export_links(const Forest& forest, Link* links, Totals* totals);

}  // namespace yoke::detail::joining
