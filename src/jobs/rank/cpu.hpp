// The CPU's side of `rank`, which also stands in for a GPU's on a test device.
#pragma once

#include <span>

#include "jobs/rank/pieces.hpp"
#include "yoke/core/parallel.hpp"

namespace yoke::detail::ranking {

template <class T>
struct OnCpu {
  /// As `OnGpu::launch_copy`.
  static void copy(const T* successors, const List<T>& list, const Parallel& parallel);
  /// On one thread.
  static void walk(List<T> list, Interval blocks);
  /// Fills `firsts` for so many pieces. Returns whether the head's leads through all the nodes to the tail.
  static bool rank_pieces(const List<T>& list, Index pieces, T* firsts, const Parallel& parallel);
  /// Turns some nodes' records into ranks. Those that have none take theirs from `others`, if that is given.
  static void extend(const List<T>& list, Interval nodes, const T* others, const T* firsts,
                     const Parallel& parallel);

  /// Throws the Error that says what is wrong with a bad list.
  [[noreturn]] static void explain(std::span<const T> successors);
};

}  // namespace yoke::detail::ranking
