// A mesh of tetrahedra, as the readers and the jobs both see it.
#pragma once

#include <cstdint>
#include <vector>

#include "yoke/core/view.hpp"

namespace yoke {

/// Somebody else's mesh, on the host or on a GPU.
struct TetMeshView {
  View<const double> points;       ///< x, y and z of each.
  View<const std::int32_t> cells;  ///< Four indices of points for each, from 0, in any order.

  constexpr Index point_count() const { return points.size / 3; }
  constexpr Index cell_count() const { return cells.size / 4; }
};

/// A mesh that owns its host memory.
struct TetMesh {
  std::vector<double> points;
  std::vector<std::int32_t> cells;

  TetMeshView view() const { return {points, cells}; }
  operator TetMeshView() const { return view(); }
};

/// Where a field has its values. One on the points is linear in each cell, and one on the cells constant.
enum class FieldOn { points, cells };

inline constexpr Index most_mesh_points = (Index{1} << 31) - 1;
inline constexpr Index most_mesh_cells = Index{1} << 28;

}  // namespace yoke
