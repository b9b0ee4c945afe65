// Reading palettes. docs/formats.md has the rules.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "yoke/core/rgb.hpp"

namespace yoke::io {

/// The 1 to 256 colours of a GIMP palette, a file of hex colours or an image, in their order; `-` is standard
/// input. Throws FileError.
std::vector<Rgb> read_palette(const std::string& path);

/// The 1 to 256 colours of a list such as "000000,#ffffff,#f00". Throws Error.
std::vector<Rgb> parse_palette(std::string_view list);

}  // namespace yoke::io
