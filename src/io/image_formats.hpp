// The formats behind the readers and writers of images.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "decoded_image.hpp"
#include "yoke/io/image.hpp"
#include "yoke/io/output_file.hpp"

namespace yoke::io::detail {

/// Whether the content is PNG, JPEG or PNM.
bool is_image(std::string_view bytes);
Matrix<std::uint8_t> parse_grey_image(const Input& input);
Matrix<Rgb> parse_colour_image(const Input& input);
AnyImage parse_image(const Input& input);

bool is_png(std::string_view bytes);
DecodedImage decode_png(const Input& input);

bool is_jpeg(std::string_view bytes);
DecodedImage decode_jpeg(const Input& input);

bool is_pnm(std::string_view bytes);
DecodedImage decode_pnm(const Input& input);

struct IndexedImage {
  /// With a palette of two colours, anything but 0 stands for the second.
  MatrixView<const std::uint8_t> indices;
  std::span<const Rgb> palette;

  std::span<const std::uint8_t> row(Index y) const {
    return {&indices(y, 0), static_cast<std::size_t>(indices.columns)};
  }
};

/// The format must be able to hold the palette.
void write_png(OutputFile& file, const IndexedImage& image);
void write_pbm(OutputFile& file, const IndexedImage& image);
void write_pgm(OutputFile& file, const IndexedImage& image);
void write_ppm(OutputFile& file, const IndexedImage& image);

/// Samples of 8 or 16 bits, the latter with their high byte first.
struct SampledImage {
  Index height, width;
  int channels, depth;
  std::function<void(Index y, std::string& bytes)> make_row;
};

void write_sampled_png(OutputFile& file, const SampledImage& image);
/// It has 1 or 3 channels.
void write_sampled_pnm(OutputFile& file, const SampledImage& image);

/// Throws FileError unless they are on the host, and of a size that the formats hold.
void check_pixels(const std::string& path, Location location, Index height, Index width);

/// A row at 1, 2, 4 or 8 bits a pixel, the first in the highest bits. The bits that pad the last byte are
/// zero. At one bit, anything but 0 is 1.
void pack_row(std::span<const std::uint8_t> row, int depth, std::string& packed);

}  // namespace yoke::io::detail
