#include <algorithm>
#include <cmath>
#include <filesystem>
#include <numeric>

#include "mesh_formats.hpp"
#include "text.hpp"

namespace yoke::io {

std::vector<double> MeshField::scalars() const {
  if (components == 1) return values;
  std::vector<double> norms;
  for (auto first = values.begin(); components > 0 && values.end() - first >= components; first += components)
    norms.push_back(
        std::accumulate(first, first + components, 0.0, [](double a, double b) { return std::hypot(a, b); }));
  return norms;
}

MeshFile read_mesh(const std::string& path, SurfaceCells surface_cells) {
  const std::string name = detail::ascii_lower_case(path);
  for (const std::string_view ending : {".ele", ".node", ".ele.gz", ".node.gz"}) {
    if (!name.ends_with(ending)) continue;
    const bool is_nodes = ending.starts_with(".node");
    const std::string stem = path.substr(0, path.size() - ending.size());
    const bool has_capitals = path[stem.size() + 1] != ending[1];
    std::string other = stem + (is_nodes ? has_capitals ? ".ELE" : ".ele" : has_capitals ? ".NODE" : ".node");
    if (std::error_code unused;
        !std::filesystem::exists(other, unused) && std::filesystem::exists(other + ".gz", unused))
      other += ".gz";
    return is_nodes ? detail::read_tetgen(path, other) : detail::read_tetgen(other, path);
  }
  return detail::read_input(path,
                            [&](detail::Input& input) { return detail::parse_vtk(input, surface_cells); });
}

}  // namespace yoke::io
