// One kernel, as the drivers see it. Plain data, so that a GPU's module can hold it.
#pragma once

#include "yoke/core/config.hpp"

namespace yoke::detail {

/// A kernel and its shape. It takes a StripTile, a RangeTile, a FrontTile or a PatchTile, and then the
/// Program.
struct Kernel {
  const void* entry = nullptr;  ///< A HostKernel, or a __global__ function that takes both by value.
  int lanes = 0;                ///< Strips: lanes in one.
  int height = 0;               ///< Rows in a strip, or that a range goes down between exchanges.
  int width = 0;                ///< Ranges: columns that one finishes.
  int threads = 1;              ///< In a GPU block.
  int warps_per_scheduler = 1;  ///< GPU strips: as many as are worth running at once.
  Index front_bytes = 0;        ///< Strips: the size of one's front. Patches: of all their cells.
};

}  // namespace yoke::detail
