// A GPU's forest, and the steps that are queued for it.
#pragma once

#include "jobs/arrays/steps.hpp"
#include "jobs/components/forest.hpp"

namespace yoke::detail::joining {

inline constexpr const char* job = "components";

inline Rows all_rows(const SparsePattern& graph) {
  return {
      {0, graph.rows}, {{0, graph.rows + 1}, graph.starts.data}, {{0, graph.entries()}, graph.indices.data}};
}

class GpuForest {
 public:
  GpuForest(Steps& steps, View<Vertex> parents);

  /// As `launch_planting`. With an anchor, only a test device reads the starts of `graph`, to check them.
  void plant(Vertex anchor, const SparsePattern& graph);
  /// Of rows on the GPU.
  void join(const Rows& rows);
  /// The same, as the bodies of shared work.
  Bodies<const Index, const Vertex> bodies() const;

  /// Waits.
  Totals label();

  /// For the CPU to take in. It can be read once the steps have waited.
  struct Export {
    const Totals* totals;
    const MarkWord* marks;
  };
  Export start_export();
  View<const Link> fetch_links(Index count);

 private:
  Steps& steps_;
  const Forest forest_;
  Totals* const totals_;
  Link* links_ = nullptr;
};

}  // namespace yoke::detail::joining
