// Host memory for checkpoints. Each page is written once, so its first touch would be most of its cost.
#pragma once

#include "runtime/runtime.hpp"

namespace yoke::detail {

/// Any thread may use one. It must outlive its blocks.
class MarkMemory {
 public:
  MarkMemory(Runtime& runtime, Index budget);

  /// For the device at `writer` to fill.
  std::shared_ptr<void> take(Index bytes, Location writer);

 private:
  Runtime& runtime_;
  MemoryPool small_blocks_;
};

}  // namespace yoke::detail
