// TetGen's pair of files. Each has a line of sizes, and then a numbered line for each point or cell.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "fields.hpp"
#include "mesh_formats.hpp"

namespace yoke::io::detail {
namespace {

class Listing {
 public:
  Listing(const Input& input, const char* items, Index most)
      : fields(input.bytes), items_(items), input_(input), most_(most) {}

  void read_count() {
    if (!fields.find_line()) throw BadLine("there is no line of sizes");
    count = size(fmt::format("the number of {}", items_).c_str(), most_);
    check_room(count);
  }
  /// The later sizes may be left out.
  Index size_or(const char* what, Index usual, Index most) {
    return fields.has_more() ? size(what, most) : usual;
  }

  /// Adds so many fields, of which all but the first have a number in their names.
  void name_fields(std::vector<MeshField>& all, const char* name, Index number, FieldOn on) const {
    check_room(number * count);
    for (Index k = 1; k <= number; ++k) all.push_back({k == 1 ? name : fmt::format("{}_{}", name, k), on});
  }

  void for_each_line(const auto& read) {
    fields.end_line();
    for (Index k = 0; k < count; ++k) {
      if (!fields.find_line()) input_.fail(fmt::format("ends after {} of its {} {}", k, count, items_));
      read(k, fields.whole("the line's number"));
      fields.end_line();
    }
    if (fields.find_line())
      throw BadLine(fmt::format("there are more than the {} {} of the first line", count, items_));
  }

  Fields fields;
  Index count = 0;

 private:
  Index size(const char* what, Index most) {
    const Index number = fields.whole(what);
    if (number < 0 || number > most)
      throw BadLine(fmt::format("{} is {}, and must be from 0 to {}", what, number, most));
    return number;
  }
  void check_room(Index numbers) const {
    if (numbers > std::ssize(input_.bytes))
      throw BadLine(fmt::format("the file is too short for {} such {}", count, items_));
  }

  const char* items_;
  const Input& input_;
  Index most_;
};

constexpr Index most_attributes = 10'000;

void read_listing(const std::string& path, const char* items, Index most, const auto& read) {
  read_input(path, [&](Input& input) {
    decode_text(input, "a file of TetGen's", LegacyText::read_as_latin1);
    Listing listing(input, items, most);
    try {
      listing.read_count();
      read(listing);
    } catch (const BadLine& error) {
      input.fail(1 + std::count(std::as_const(input.bytes).data(), listing.fields.position(), '\n'),
                 error.what());
    }
  });
}

// Returns the first point's number.
Index read_points(Listing& listing, MeshFile& file) {
  if (const Index dimension = listing.size_or("the dimension", 3, 3); dimension != 3)
    throw BadLine(fmt::format("the points have {} dimensions, and tetrahedra need 3", dimension));
  listing.name_fields(file.fields, "attribute",
                      listing.size_or("the number of attributes", 0, most_attributes), FieldOn::points);
  listing.name_fields(file.fields, "marker", listing.size_or("the number of markers", 0, 1), FieldOn::points);
  Index base = 0;
  listing.for_each_line([&](Index k, Index number) {
    if (k == 0) base = number == 0 ? 0 : 1;
    if (number != base + k)
      throw BadLine(fmt::format("point {} stands where point {} is due", number, base + k));
    for (const char* axis : {"x", "y", "z"}) {
      file.mesh.points.push_back(listing.fields.real(axis));
      if (std::isinf(file.mesh.points.back())) throw BadLine(fmt::format("{} is infinite", axis));
    }
    for (MeshField& field : file.fields)
      field.values.push_back(listing.fields.real("an attribute or a marker"));
  });
  return base;
}

void read_cells(Listing& listing, Index base, MeshFile& file) {
  const Index nodes = listing.size_or("the number of nodes", 4, 1000);
  if (nodes == 3 || nodes == 6) throw BadLine("the cells are triangles, and only tetrahedra are read");
  if (nodes != 4 && nodes != 10)
    throw BadLine(fmt::format("the cells have {} nodes, and tetrahedra 4 or 10", nodes));
  const std::size_t first_field = file.fields.size();
  listing.name_fields(file.fields, "region", listing.size_or("the number of attributes", 0, most_attributes),
                      FieldOn::cells);
  const Index end = base + std::ssize(file.mesh.points) / 3;
  listing.for_each_line([&](Index /*k*/, Index /*number*/) {
    for (Index node = 0; node < nodes; ++node) {
      const Index point = listing.fields.whole("a point");
      if (point < base || point >= end)
        throw BadLine(fmt::format("the point {} is outside {} to {}", point, base, end - 1));
      if (node < 4) file.mesh.cells.push_back(static_cast<std::int32_t>(point - base));
    }
    for (std::size_t k = first_field; k < file.fields.size(); ++k)
      file.fields[k].values.push_back(listing.fields.real("an attribute"));
  });
}

}  // namespace

MeshFile read_tetgen(const std::string& node_path, const std::string& element_path) {
  MeshFile file;
  Index base = 0;
  read_listing(node_path, "points", most_mesh_points,
               [&](Listing& listing) { base = read_points(listing, file); });
  read_listing(element_path, "cells", most_mesh_cells,
               [&](Listing& listing) { read_cells(listing, base, file); });
  return file;
}

}  // namespace yoke::io::detail
