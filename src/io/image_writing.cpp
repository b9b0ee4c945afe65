// Picks an indexed image's format by its extension and its colours, and packs pixels into bits.
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "image_formats.hpp"
#include "text.hpp"
#include "yoke/io/image.hpp"

namespace yoke::io {
namespace detail {
namespace {

using Writer = void (*)(OutputFile&, const IndexedImage&);

constexpr Rgb black_and_white[] = {{0, 0, 0}, {255, 255, 255}};

Writer writer_for(const std::string& path, std::span<const Rgb> palette) {
  if (palette.empty() || palette.size() > most_palette_colours) {
    throw FileError(
        path, fmt::format("a palette has 1 to {} colours, not {}", most_palette_colours, palette.size()));
  }
  const bool is_grey = std::ranges::all_of(palette, &Rgb::is_grey);
  const bool is_bilevel =
      is_grey && std::ranges::all_of(palette, [](Rgb grey) { return grey.red == 0 || grey.red == 255; });
  const std::string name = ascii_lower_case(path);
  if (name == "-" || name.ends_with(".pnm")) return is_bilevel ? write_pbm : is_grey ? write_pgm : write_ppm;
  if (name.ends_with(".png")) return write_png;
  if (name.ends_with(".ppm")) return write_ppm;
  if (name.ends_with(".pgm")) {
    if (is_grey) return write_pgm;
    throw FileError(path, "a PGM image cannot hold colours; use .png or .ppm");
  }
  if (name.ends_with(".pbm")) {
    if (is_bilevel) return write_pbm;
    throw FileError(path, fmt::format("a PBM image holds only black and white; use .png or {}",
                                      is_grey ? ".pgm" : ".ppm"));
  }
  throw FileError(path, "the name of an output image must end in .png, .pbm, .pgm, .ppm or .pnm");
}

void write_whole(const std::string& path, Writer write, const IndexedImage& image) {
  OutputFile file(path);
  write(file, image);
  file.commit();
}

/// Bit 7 - i says whether pixels[i] is not zero.
unsigned nonzero_bits(const std::uint8_t* pixels) {
  std::uint64_t bytes = 0;
  std::memcpy(&bytes, pixels, sizeof bytes);
  if constexpr (std::endian::native == std::endian::big) bytes = __builtin_bswap64(bytes);
  constexpr std::uint64_t low_bits = 0x7F7F7F7F7F7F7F7F;
  const std::uint64_t flags = ((((bytes & low_bits) + low_bits) | bytes) & ~low_bits) >> 7;
  // The product moves the flag of byte i to bit 63 - i, and no two of its terms collide.
  return static_cast<unsigned>((flags * 0x8040201008040201) >> 56);
}

template <int depth>
void pack(std::span<const std::uint8_t> row, std::string& packed) {
  constexpr std::size_t per_byte = 8 / depth;
  const auto byte = [](const std::uint8_t* pixels) {
    if constexpr (depth == 1) return static_cast<char>(nonzero_bits(pixels));
    unsigned bits = 0;
    for (std::size_t k = 0; k < per_byte; ++k) bits = bits << depth | pixels[k];
    return static_cast<char>(bits);
  };
  const std::size_t whole = row.size() / per_byte;
  packed.resize((row.size() + per_byte - 1) / per_byte);
  char* out = packed.data();
  for (std::size_t k = 0; k < whole; ++k) out[k] = byte(&row[k * per_byte]);
  if (whole == packed.size()) return;
  std::uint8_t last[per_byte] = {};
  std::copy_n(&row[whole * per_byte], row.size() % per_byte, last);
  out[whole] = byte(last);
}

}  // namespace

void check_pixels(const std::string& path, Location location, Index height, Index width) {
  if (!location.is_host()) throw FileError(path, "the pixels to write must be in host memory");
  if (std::min(height, width) < 1 || std::max(height, width) > longest_image_side)
    throw FileError(path, fmt::format("an image cannot have {} x {} pixels", width, height));
}

void pack_row(std::span<const std::uint8_t> row, int depth, std::string& packed) {
  (depth == 1 ? pack<1> : depth == 2 ? pack<2> : depth == 4 ? pack<4> : pack<8>)(row, packed);
}

}  // namespace detail

void write_bilevel_image(const std::string& path, MatrixView<const std::uint8_t> pixels) {
  const detail::Writer write = detail::writer_for(path, detail::black_and_white);
  detail::check_pixels(path, pixels.location, pixels.rows, pixels.columns);
  detail::write_whole(path, write, {pixels, detail::black_and_white});
}

void write_indexed_image(const std::string& path, MatrixView<const std::uint8_t> indices,
                         std::span<const Rgb> palette) {
  const detail::Writer write = detail::writer_for(path, palette);
  detail::check_pixels(path, indices.location, indices.rows, indices.columns);
  const detail::IndexedImage image{indices, palette};
  std::uint8_t greatest = 0;
  for (Index y = 0; y < indices.rows; ++y) {
    for (const std::uint8_t index : image.row(y)) greatest = std::max(greatest, index);
  }
  if (greatest >= palette.size()) {
    throw FileError(
        path, fmt::format("a pixel has index {}, but the palette has {} colours", greatest, palette.size()));
  }
  detail::write_whole(path, write, image);
}

void check_image_output(const std::string& path) { detail::writer_for(path, detail::black_and_white); }

void check_image_output(const std::string& path, std::span<const Rgb> palette) {
  detail::writer_for(path, palette);
}

}  // namespace yoke::io
