// A mesh as the rays read it.
#pragma once

#include <array>
#include <memory>

#include "yoke/core/parallel.hpp"
#include "yoke/core/tet_mesh.hpp"

namespace yoke::detail::rays {

/// Inside the unit sphere.
struct Point {
  double x, y, z, value;
};

/// What lies behind a face: a cell, or -1 for none, and its point that is not on the face.
struct alignas(8) Link {
  std::int32_t cell, apex;
};

/// Seen from outside, with y down, its points turn from x toward y.
struct BoundaryFace {
  std::int32_t a, b, c;
  Link inside;
};

/// The arrays, in any one device's memory.
struct Mesh {
  Index point_count = 0, cell_count = 0, face_count = 0;
  bool has_cell_values = false;
  const Point* points = nullptr;
  const Link* links = nullptr;  ///< For each cell, opposite each of its points in rising order.
  const double* cell_values = nullptr;
  const BoundaryFace* faces = nullptr;

  Index bytes() const {
    return point_count * Index{sizeof(Point)} + cell_count * Index{4 * sizeof(Link)} +
           value_count() * Index{sizeof(double)} + face_count * Index{sizeof(BoundaryFace)};
  }
  Index value_count() const { return has_cell_values ? cell_count : 0; }

  /// The same with its arrays in a block of `bytes()`.
  Mesh in(const void* block) const {
    Mesh there = *this;
    there.points = static_cast<const Point*>(block);
    there.links = reinterpret_cast<const Link*>(there.points + point_count);
    there.cell_values = reinterpret_cast<const double*>(there.links + 4 * cell_count);
    there.faces = reinterpret_cast<const BoundaryFace*>(there.cell_values + value_count());
    return there;
  }
};

struct PreparedMesh {
  std::shared_ptr<void> block;
  Mesh mesh;
  std::array<double, 3> centre{};
  double radius = 1;
  std::array<double, 2> range{};
  /// In the unit sphere's measure. The second is about the sum of the cells' projected areas.
  double volume = 0, shadows = 0;
};

/// The arrays are on the host, and their sizes fit. Throws Error for values that cannot be used.
PreparedMesh prepare(TetMeshView mesh, View<const double> values, FieldOn field_on, const Parallel& threads);

}  // namespace yoke::detail::rays
