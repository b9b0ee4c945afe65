// A colour, as the image readers and the jobs on images both see it.
#pragma once

#include <cstdint>

namespace yoke {

/// Three bytes with no padding, so a row of them lies as in a PPM file.
struct Rgb {
  std::uint8_t red, green, blue;

  constexpr bool is_grey() const { return red == green && green == blue; }
  constexpr bool operator==(const Rgb&) const = default;
};

/// A palette's indices are bytes.
inline constexpr int most_palette_colours = 256;

}  // namespace yoke
