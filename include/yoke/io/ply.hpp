// Writing point clouds in the Polygon File Format.
#pragma once

#include <span>
#include <string>

#include "yoke/core/rgb.hpp"

namespace yoke::io {

struct ColouredPoints {
  std::span<const double> coordinates;  ///< Three for each point.
  Rgb colour;
};

/// Binary, with doubles. The file appears whole or not at all. Throws FileError.
void write_ply(const std::string& path, std::span<const ColouredPoints> groups);

}  // namespace yoke::io
