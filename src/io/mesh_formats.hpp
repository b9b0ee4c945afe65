// The parsers behind read_mesh.
#pragma once

#include "input.hpp"
#include "yoke/io/mesh.hpp"

namespace yoke::io::detail {

MeshFile parse_vtk(Input& input, SurfaceCells surface_cells);
MeshFile read_tetgen(const std::string& node_path, const std::string& element_path);

}  // namespace yoke::io::detail
