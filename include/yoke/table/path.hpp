// The path through a table: what a recurrence's `origin` returns, and what `keep_path` gives.
// docs/paths.md is the guide.
#pragma once

#include <cstdint>
#include <vector>

#include "yoke/table/reads.hpp"

namespace yoke {

/// Where one part of a cell got its value: `came_from(...)`, `path_start` or `no_path`.
struct Origin {
  enum class Kind : std::uint8_t { neighbour, start, nowhere };

  Kind kind;
  Offset from = Offset::none;
  int part = 0;
};

/// From that part of a neighbour. A recurrence numbers the parts of its cell as it likes.
constexpr Origin came_from(Offset neighbour, int part = 0) {
  return {Origin::Kind::neighbour, neighbour, part};
}
/// The path starts in this cell, as a local alignment does at a zero.
inline constexpr Origin path_start{Origin::Kind::start};
/// No path leads to this cell.
inline constexpr Origin no_path{Origin::Kind::nowhere};

/// A cell of a path. Rows and columns count from 0, so those of the border are -1 and the like.
struct PathStep {
  Index row = 0;
  Index column = 0;
  int part = 0;
  Offset from = Offset::none;  ///< Where the cell before this one lies.

  bool operator==(const PathStep&) const = default;
};

struct Path {
  PathStep start;               ///< A cell of the border, or one whose origin is `path_start`.
  std::vector<PathStep> steps;  ///< The cells after it, in order.

  bool operator==(const Path&) const = default;
};

struct Tracing {
  /// The most that the checkpoints may take, on the host and on each GPU. With less, more is computed twice.
  Index memory_bytes = Index{1} << 30;
  int last_part = 0;  ///< The part of its last cell in which the path ends.
};

}  // namespace yoke
