// What work sharing and task graphs have in common: a range of items, and a body for each kind of device.
#pragma once

#include <functional>
#include <string>

#include "yoke/core/view.hpp"

struct CUstream_st;  // NOLINT(readability-identifier-naming): CUDA's

namespace yoke {

/// The same type as cudaStream_t.
using Stream = CUstream_st*;

/// The indices from `first` up to, and not including, `end`.
struct Interval {
  Index first = 0;
  Index end = 0;

  YOKE_HD Index size() const { return end - first; }
  YOKE_HD bool empty() const { return end <= first; }
};

/// Items that can be done in any order, and at the same time.
struct Work {
  /// For traces and messages. Work of one name, other than this one, is taken to cost alike.
  std::string name = "work";
  Index items = 1;
  Index grain = 1;  ///< Every chunk starts at a multiple of this.
  /// For uneven work, if it is known: the cost of all items before this one, in any unit. It is asked for 0
  /// to `items`, on any thread, and must not fall.
  std::function<double(Index item)> cost_before{};
};

/// The items for one call of a body.
struct Chunk : Interval {
  Stream stream = nullptr;               ///< Where a GPU body puts its work. Its GPU is the current one.
  Location location = Location::host();  ///< Whose memory the slices are in.
};

/// The part of an array that a body may use, in the memory of the device that runs it.
template <class T>
struct Slice : Interval {
  T* data = nullptr;  ///< Points to element `first`.

  /// By the index in the whole array.
  YOKE_HD T& operator[](Index index) const { return data[index - first]; }
};

/// Each is given a chunk, and a Slice for each array in `uses`.
template <class... Elements>
struct Bodies {
  using Body = std::function<void(Chunk, Slice<Elements>...)>;

  Body cpu{};   ///< Does the chunk on the calling thread. Many threads call it at once.
  Body gpu{};   ///< Launches kernels into the chunk's stream, and need not wait for them.
  Body test{};  ///< Host code for a test device. Without it, one runs `cpu` if there is a `gpu`.
};

}  // namespace yoke
