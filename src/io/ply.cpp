#include "yoke/io/ply.hpp"

#include <fmt/core.h>

#include <bit>

#include "yoke/core/error.hpp"
#include "yoke/io/output_file.hpp"

namespace yoke::io {

void write_ply(const std::string& path, std::span<const ColouredPoints> groups) {
  static_assert(sizeof(Rgb) == 3);
  std::size_t count = 0;
  for (const ColouredPoints& group : groups) {
    if (group.coordinates.size() % 3 != 0) throw Error("write_ply: each point needs three coordinates");
    count += group.coordinates.size() / 3;
  }
  OutputFile file(path);
  file.write(
      fmt::format("ply\nformat binary_{}_endian 1.0\nelement vertex {}\n"
                  "property double x\nproperty double y\nproperty double z\n"
                  "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n",
                  std::endian::native == std::endian::little ? "little" : "big", count));
  for (const auto& [coordinates, colour] : groups) {
    for (std::size_t k = 0; k < coordinates.size(); k += 3) {
      file.write({reinterpret_cast<const char*>(&coordinates[k]), 3 * sizeof(double)});
      file.write({reinterpret_cast<const char*>(&colour), sizeof colour});
    }
  }
  file.commit();
}

}  // namespace yoke::io
