// The pixels that every image decoder produces, and the steps from there to upright grey or colour.
#pragma once

#include <cstdint>
#include <string_view>
#include <variant>

#include "input.hpp"
#include "yoke/core/matrix.hpp"
#include "yoke/core/rgb.hpp"

namespace yoke::io::detail {

inline constexpr Index longest_image_side = Index{1} << 24;
inline constexpr Index most_image_pixels = Index{1} << 32;

struct DecodedImage {
  /// 1 is grey, 2 grey and alpha, 3 RGB, 4 RGB and alpha. Alpha is not premultiplied.
  int channels = 1;
  /// One row of the image a row, with its channels interleaved. White is the type's largest value.
  std::variant<Matrix<std::uint8_t>, Matrix<std::uint16_t>> samples;
  /// How the samples are turned, as EXIF numbers it from 1 to 8.
  int orientation = 1;
};

/// Refuses a header's size if it is zero or beyond the limits, or if the `available_bytes` that follow
/// cannot hold that many pixels, even at the format's best of `most_pixels_per_byte`.
void check_image_size(const Input& input, Index width, Index height, std::size_t available_bytes,
                      double most_pixels_per_byte);

/// Scales to 8 bits, lays alpha over white and takes the luma. The orientation is not applied.
Matrix<std::uint8_t> to_grey(DecodedImage image);
/// The same without the luma.
Matrix<Rgb> to_colour(const DecodedImage& image);

/// The orientation in an EXIF block, which may lack its "Exif\0\0" prefix. 1 if it gives none.
int exif_orientation(std::string_view exif);

/// Applies the image's orientation to its samples.
void turn_upright(DecodedImage& image);

}  // namespace yoke::io::detail
