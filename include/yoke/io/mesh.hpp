// Reading meshes of tetrahedra. docs/raycast.md has the rules and the limits.
#pragma once

#include <string>
#include <vector>

#include "yoke/core/tet_mesh.hpp"

namespace yoke::io {

struct MeshField {
  std::string name;
  FieldOn on = FieldOn::points;
  Index components = 1;
  std::vector<double> values{};  ///< Those of a point or a cell lie side by side.

  /// One for each point or cell: the value itself, or the Euclidean norm of several.
  std::vector<double> scalars() const;
};

struct MeshFile {
  TetMesh mesh;
  std::vector<MeshField> fields;  ///< In the file's order.
};

/// What to do with cells that have no volume, such as the lines and triangles that Gmsh writes too.
enum class SurfaceCells { refuse, skip };

/// Legacy VTK, or TetGen's if the name ends in .ele or .node, with the other of the two beside it. `-` is
/// standard input. Throws FileError, also for any other type of cell.
MeshFile read_mesh(const std::string& path, SurfaceCells surface_cells = SurfaceCells::refuse);

}  // namespace yoke::io
