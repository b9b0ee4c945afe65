// One device's slab, in memory with room for those that it may come to have.
#pragma once

#include <array>

#include "jobs/arrays/steps.hpp"
#include "jobs/slabs/stencil.hpp"

namespace yoke::detail::slabs {

inline Interval overlap(Interval a, Interval b) {
  const Index first = std::max(a.first, b.first);
  return {first, std::max(first, std::min(a.end, b.end))};
}

/// There are two grids, 0 and 1, which take turns as the old and the new one.
class Side {
 public:
  /// It has no layers yet. Pages of host memory are taken only as it gets some.
  Side(Steps& steps, const Stencil& stencil, Location location, Interval room);

  static Index bytes_for(const Stencil& stencil, Index layers);

  Location location() const { return location_; }
  Interval room() const { return room_; }
  Interval layers() const { return layers_; }

  /// Gets ready for these layers, all but their state.
  void take(Interval layers);

  char* at(int grid, Index layer) const {
    return grids_[static_cast<std::size_t>(grid)] + (layer - room_.first) * stencil_.layer_bytes;
  }
  /// A step of some layers from this grid into the other.
  Pass pass(int grid, Interval layers) const;

 private:
  void add(Interval layers);
  void clear(char* memory, Index bytes);

  Steps& steps_;
  const Stencil& stencil_;
  const Location location_;
  const Interval room_;
  std::array<char*, 2> grids_{};
  char* fixed_ = nullptr;
  Interval layers_, readied_;
};

/// From some bytes of the first of these layers to the same of the last.
Copy copy_between(const Stencil& stencil, void* to, const void* from, Index layers, Interval bytes);

}  // namespace yoke::detail::slabs
