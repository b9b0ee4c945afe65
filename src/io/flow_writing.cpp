// Writes a fluid's fields, as legacy VTK's STRUCTURED_POINTS or as .npy.
#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "text.hpp"
#include "yoke/io/flow.hpp"
#include "yoke/io/npy_writer.hpp"

namespace yoke::io {
namespace {

constexpr std::size_t piece_size = 4096;

template <class T>
void write_big_endian(OutputFile& file, std::span<const T> values) {
  std::string bytes;
  for (std::size_t first = 0; first < values.size(); first += piece_size) {
    const std::span<const T> piece = values.subspan(first, std::min(piece_size, values.size() - first));
    bytes.assign(reinterpret_cast<const char*>(piece.data()), piece.size_bytes());
    if constexpr (std::endian::native == std::endian::little) {
      for (auto at = bytes.begin(); at != bytes.end(); at += sizeof(T)) std::reverse(at, at + sizeof(T));
    }
    file.write(bytes);
  }
  file.write("\n");
}

template <class T>
void write_vtk(const std::string& path, const FlowSnapshot<T>& flow) {
  const char* type = sizeof(T) == 4 ? "float" : "double";
  OutputFile file(path);
  file.write(
      fmt::format("# vtk DataFile Version 3.0\nA flow in lattice units\nBINARY\nDATASET STRUCTURED_POINTS\n"
                  "DIMENSIONS {}\nORIGIN 0.5 0.5 0.5\nSPACING 1 1 1\nPOINT_DATA {}\n"
                  "SCALARS density {} 1\nLOOKUP_TABLE default\n",
                  fmt::join(flow.size, " "), flow.density.size(), type));
  write_big_endian(file, flow.density);
  file.write(fmt::format("VECTORS velocity {}\n", type));
  write_big_endian(file, flow.velocity);
  if (!flow.obstacles.empty()) {
    // VTK's reader would skip a second SCALARS.
    file.write(fmt::format("FIELD FieldData 1\nobstacles 1 {} unsigned_char\n", flow.obstacles.size()));
    write_big_endian(file, flow.obstacles);
  }
  file.commit();
}

template <class T>
void write_npy(const std::string& path, const FlowSnapshot<T>& flow) {
  NpyWriter<T> writer(path, {flow.size[2], flow.size[1], flow.size[0], 4});
  for (std::size_t cell = 0; cell < flow.density.size(); ++cell) {
    const T* velocity = &flow.velocity[3 * cell];
    writer.write(std::array{velocity[0], velocity[1], velocity[2], flow.density[cell]});
  }
  writer.commit();
}

template <class T>
bool fills_its_box(const FlowSnapshot<T>& flow) {
  const std::size_t cells = flow.density.size();
  Index product = 1;
  for (const Index side : flow.size) {
    if (side < 1 || __builtin_mul_overflow(product, side, &product)) return false;
  }
  return product == std::ssize(flow.density) && flow.velocity.size() == 3 * cells &&
         (flow.obstacles.empty() || flow.obstacles.size() == cells);
}

}  // namespace

template <class T>
void write_flow(const std::string& path, const FlowSnapshot<T>& flow) {
  if (!fills_its_box(flow))
    throw FileError(path, fmt::format("the fields are not those of {} cells", fmt::join(flow.size, " x ")));
  const std::string name = detail::ascii_lower_case(path);
  if (name.ends_with(".vtk")) return write_vtk(path, flow);
  if (name.ends_with(".npy")) return write_npy(path, flow);
  throw FileError(path, "the name of a flow's file must end in .vtk or .npy");
}

template void write_flow(const std::string&, const FlowSnapshot<float>&);
template void write_flow(const std::string&, const FlowSnapshot<double>&);

}  // namespace yoke::io
