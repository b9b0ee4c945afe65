// Which cells are neighbours, and which way each boundary face looks.
#pragma once

#include <compare>

#include "jobs/raycast/groups.hpp"
#include "jobs/raycast/mesh.hpp"

namespace yoke::detail::rays {

struct Cell {
  std::array<std::int32_t, 4> points;  ///< In rising order.
  std::int32_t source;                 ///< Its index in the caller's mesh.

  auto operator<=>(const Cell&) const = default;
};

/// A cell's side k is the face opposite its point k, and has the number 4 x cell + k.
struct Topology {
  Topology(std::span<const Cell> cells, std::span<const Point> points, const Parallel& threads);

  Array<std::int32_t> twins;  ///< For each side, the neighbour's that it touches, or -1.
  std::vector<BoundaryFace> faces;
  double volume = 0, shadows = 0;
};

inline Link link_into(std::span<const Cell> cells, std::int32_t side) {
  if (side < 0) return {-1, 0};
  const auto number = static_cast<std::size_t>(side);
  return {side / 4, cells[number / 4].points[number % 4]};
}

}  // namespace yoke::detail::rays
