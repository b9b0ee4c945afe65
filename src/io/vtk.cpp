// Legacy VTK: an UNSTRUCTURED_GRID, with cells as counted lists or, from version 5, as offsets into one.
#include <fmt/core.h>
#include <utf8.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "mesh_formats.hpp"
#include "text.hpp"
#include "vtk_cursor.hpp"

namespace yoke::io::detail {
namespace {

constexpr int tetrahedron = 10;

struct CellType {
  int number;
  std::string_view name;
  bool has_volume = false;
};

constexpr CellType cell_types[]{{0, "an empty cell"},
                                {1, "a vertex"},
                                {2, "a poly-vertex"},
                                {3, "a line"},
                                {4, "a polyline"},
                                {5, "a triangle"},
                                {6, "a triangle strip"},
                                {7, "a polygon"},
                                {8, "a pixel"},
                                {9, "a quad"},
                                {11, "a voxel", true},
                                {12, "a hexahedron", true},
                                {13, "a wedge", true},
                                {14, "a pyramid", true},
                                {15, "a pentagonal prism", true},
                                {16, "a hexagonal prism", true},
                                {21, "a quadratic edge"},
                                {22, "a quadratic triangle"},
                                {23, "a quadratic quad"},
                                {24, "a quadratic tetrahedron", true},
                                {25, "a quadratic hexahedron", true},
                                {26, "a quadratic wedge", true},
                                {27, "a quadratic pyramid", true},
                                {28, "a biquadratic quad"},
                                {29, "a triquadratic hexahedron", true},
                                {41, "a convex point set", true},
                                {42, "a polyhedron", true},
                                {71, "a Lagrange tetrahedron", true},
                                {72, "a Lagrange hexahedron", true}};

// Those whose line is KEYWORD NAME TYPE, with their components.
constexpr std::pair<std::string_view, int> plain_attributes[]{
    {"vectors", 3},    {"normals", 3},      {"tensors", 9},   {"tensors6", 6},
    {"global_ids", 1}, {"pedigree_ids", 1}, {"edge_flags", 1}};

// A name's spaces are written as %20.
std::string unescaped(std::string_view name) {
  std::string text;
  for (const char *at = name.data(), *end = at + name.size(); at < end; ++at) {
    unsigned char code = 0;
    const bool is_escape =
        *at == '%' && end - at > 2 && std::from_chars(at + 1, at + 3, code, 16).ptr == at + 3;
    text += is_escape ? static_cast<char>(code) : *at;
    at += is_escape ? 2 : 0;
  }
  return utf8::replace_invalid(text);
}

class Parser {
 public:
  Parser(Input& input, SurfaceCells surface_cells)
      : input_(input), at_(input), surface_cells_(surface_cells) {}

  MeshFile parse() {
    if (!at_.take("dataset")) at_.fail("a line 'DATASET UNSTRUCTURED_GRID' must follow the header");
    if (!at_.take("unstructured_grid"))
      at_.fail(fmt::format("the dataset is {}, and only an UNSTRUCTURED_GRID is read", excerpt(at_.word())));
    for (std::string_view word; !(word = at_.word()).empty();) read_section(word);
    if (!has_points_) input_.fail("has no POINTS");
    if (cell_count() != std::ssize(is_kept_)) input_.fail("has CELLS, and no CELL_TYPES");
    if (std::ranges::find(is_kept_, false) != is_kept_.end()) {
      keep_tetrahedra(file_.mesh.cells, [&](std::size_t cell) { return starts_[cell]; });
      for (MeshField& field : file_.fields) {
        if (field.on == FieldOn::cells)
          keep_tetrahedra(field.values,
                          [&](std::size_t cell) { return static_cast<Index>(cell) * field.components; });
      }
    }
    return std::move(file_);
  }

 private:
  Index point_count() const { return std::ssize(file_.mesh.points) / 3; }
  Index cell_count() const { return std::max<Index>(std::ssize(starts_) - 1, 0); }

  void read_section(std::string_view word) {
    const std::string keyword = ascii_lower_case(word);
    if (keyword == "points" && !has_points_) return read_points();
    if (keyword == "cells" && has_points_ && starts_.empty()) return read_cells();
    if (keyword == "cell_types" && !starts_.empty() && is_kept_.empty()) return read_types();
    if (keyword == "point_data" && has_points_) return start_data(FieldOn::points, "points", point_count());
    if (keyword == "cell_data" && !starts_.empty()) return start_data(FieldOn::cells, "cells", cell_count());
    if (keyword == "field") return read_field();
    if (!on_ || !read_attribute(keyword))
      at_.fail(
          fmt::format("{} is no keyword that can come here; is the count before it right?", excerpt(word)));
  }

  void read_points() {
    const Index count = at_.count("points", most_mesh_points);
    at_.read("POINTS", at_.word(), count, 3, [&](double number) {
      if (!std::isfinite(number))
        at_.fail(fmt::format("a coordinate of point {} is {}", point_count(), number));
      file_.mesh.points.push_back(number);
    });
    has_points_ = true;
  }

  Index whole(double number, const char* what, Index most) const {
    if (number < 0 || number > static_cast<double>(most) || number != std::floor(number))
      at_.fail(fmt::format("{} is {}, and must be a whole number from 0 to {}", what, number, most));
    return static_cast<Index>(number);
  }

  void add_point(double number) {
    file_.mesh.cells.push_back(static_cast<std::int32_t>(whole(number, "a cell's point", point_count() - 1)));
  }

  void read_cells() {
    const Index count = at_.count("cells", most_mesh_cells + 1), size = at_.count("entries in CELLS");
    if (at_.take("offsets")) return read_offsets(count, size);
    starts_.push_back(0);
    at_.read("CELLS", "int", size, 1, [&](double number) {
      if (std::ssize(file_.mesh.cells) < starts_.back()) return add_point(number);
      starts_.push_back(starts_.back() + whole(number, "a cell's number of points", size));
    });
    if (cell_count() != count || starts_.back() != std::ssize(file_.mesh.cells))
      at_.fail(fmt::format("the {} numbers of CELLS do not make up {} cells", size, count));
  }

  void read_offsets(Index count, Index size) {
    at_.read("OFFSETS", at_.word(), count, 1,
             [&](double number) { starts_.push_back(whole(number, "an offset", size)); });
    if (starts_.empty()) starts_.push_back(0);
    if (starts_.front() != 0 || starts_.back() != size || !std::ranges::is_sorted(starts_))
      at_.fail(fmt::format("the OFFSETS must rise from 0 to {}", size));
    if (!at_.take("connectivity")) at_.fail("CONNECTIVITY must follow the OFFSETS");
    at_.read("CONNECTIVITY", at_.word(), size, 1, [&](double number) { add_point(number); });
  }

  void read_types() {
    if (const Index count = at_.count("cell types"); count != cell_count())
      at_.fail(fmt::format("there are {} CELL_TYPES for {} cells", count, cell_count()));
    at_.read("CELL_TYPES", "int", cell_count(), 1, [&](double number) {
      const std::size_t cell = is_kept_.size();
      const Index type = whole(number, "a cell's type", 255), points = starts_[cell + 1] - starts_[cell];
      if (type != tetrahedron) check_skipped(cell, type);
      if (type == tetrahedron && points != 4)
        at_.fail(fmt::format("cell {} is a tetrahedron with {} points", cell, points));
      is_kept_.push_back(type == tetrahedron);
    });
  }

  void check_skipped(std::size_t cell, Index number) const {
    const CellType* type = std::ranges::find(cell_types, number, &CellType::number);
    const bool is_known = type != std::end(cell_types), is_surface = is_known && !type->has_volume;
    if (is_surface && surface_cells_ == SurfaceCells::skip) return;
    at_.fail(fmt::format(
        "cell {} is {} (VTK type {}), and only linear tetrahedra are read: {}", cell,
        is_known ? type->name : "of another kind", number,
        is_surface ? "--skip-surfaces leaves out cells with no volume" : "split the cells into those first"));
  }

  template <class T>
  void keep_tetrahedra(std::vector<T>& values, const auto& start_of) const {
    std::vector<T> kept;
    for (std::size_t cell = 0; cell < is_kept_.size(); ++cell) {
      if (is_kept_[cell])
        kept.insert(kept.end(), values.begin() + start_of(cell), values.begin() + start_of(cell + 1));
    }
    values = std::move(kept);
  }

  void start_data(FieldOn on, const char* items, Index count) {
    tuples_ = at_.count(items);
    if (tuples_ != count)
      at_.fail(fmt::format("there are data for {} {}, and the mesh has {}", tuples_, items, count));
    on_ = on;
  }

  // One that belongs to neither the points nor the cells is skipped.
  void read_array(std::string_view name, std::string_view type, Index tuples, Index components,
                  bool is_field = true) {
    MeshField field{unescaped(name), on_.value_or(FieldOn::points), components};
    is_field = is_field && on_ && tuples == tuples_;
    at_.read(excerpt(name), type, tuples, components, [&](double number) {
      if (is_field) field.values.push_back(number);
    });
    if (!field.values.empty()) file_.fields.push_back(std::move(field));
  }

  void read_field() {
    at_.word();
    for (Index arrays = at_.count("arrays"); arrays > 0; --arrays) {
      if (at_.take("null_array")) continue;
      const std::string_view name = at_.word();
      const Index components = at_.count("components"), tuples = at_.count("tuples");
      read_array(name, at_.word(), tuples, components);
    }
  }

  bool read_attribute(std::string_view keyword) {
    const std::string_view colour = at_.is_binary() ? "unsigned_char" : "float";
    const auto* plain =
        std::ranges::find(plain_attributes, keyword, [](const auto& each) { return each.first; });
    if (keyword == "scalars") {
      const std::string_view name = at_.word(), type = at_.word();
      const Index components = at_.line_has_more() ? at_.count("components") : 1;
      if (at_.take("lookup_table")) at_.word();
      read_array(name, type, tuples_, components);
    } else if (keyword == "lookup_table" || keyword == "color_scalars") {
      const std::string_view name = at_.word();
      const Index count = at_.count("colours");
      const bool is_table = keyword == "lookup_table",
                 has_bytes = !is_table && count == 1;  // as VTK writes them
      const std::size_t fields = file_.fields.size();
      read_array(name, colour, is_table ? 4 : tuples_, count, has_bytes);
      if (file_.fields.size() > fields && !at_.is_binary()) {
        for (double& value : file_.fields.back().values) value = std::round(255 * value);
      }
    } else if (keyword == "texture_coordinates" || plain != std::end(plain_attributes)) {
      const std::string_view name = at_.word();
      const Index components = plain != std::end(plain_attributes) ? plain->second : at_.count("dimensions");
      read_array(name, at_.word(), tuples_, components);
    } else {
      return false;
    }
    return true;
  }

  const Input& input_;
  VtkCursor at_;
  const SurfaceCells surface_cells_;
  MeshFile file_;  // until the end, with cells of every type
  bool has_points_ = false;
  std::vector<Index> starts_;
  std::vector<bool> is_kept_;
  std::optional<FieldOn> on_;  // of the latest POINT_DATA or CELL_DATA
  Index tuples_ = 0;
};

}  // namespace

MeshFile parse_vtk(Input& input, SurfaceCells surface_cells) { return Parser(input, surface_cells).parse(); }

}  // namespace yoke::io::detail
