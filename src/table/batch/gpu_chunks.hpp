// Launches a batch's kernels on GPUs, and holds the memory that they work in.
#pragma once

#include <map>
#include <mutex>

#include "runtime/runtime.hpp"
#include "table/batch/members.hpp"

namespace yoke::detail {

/// Any thread may use one. It must outlive its launches.
class GpuChunks {
 public:
  /// A table with more columns than this is long, unless a warp holds all its rows.
  static constexpr Index most_edge_columns = Index{1} << 16;

  GpuChunks(Runtime& runtime, const Batch& batch, const Members& members);

  void launch(BatchTile tile, const Chunk& chunk);

 private:
  struct Room {
    std::shared_ptr<void> memory;
    Index warps = 0;
  };

  const Room& room_for(const Chunk& chunk);
  Index turn_items(const GpuBatchKernel& kernel, Index items, Index warps) const;

  Runtime& runtime_;
  const Batch& batch_;
  Index longest_rows_, edge_columns_;
  std::mutex mutex_;
  std::map<std::pair<int, Stream>, Room> rooms_;  // the launches of a stream run one after another
};

}  // namespace yoke::detail
