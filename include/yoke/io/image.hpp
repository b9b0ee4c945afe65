// Reading and writing images. docs/formats.md has the rules and the limits.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <variant>

#include "yoke/core/image.hpp"
#include "yoke/core/matrix.hpp"
#include "yoke/core/rgb.hpp"
#include "yoke/core/view.hpp"

namespace yoke::io {

/// A PNG, JPEG or PNM image as 8-bit grey, upright, and laid over white; `-` is standard input.
/// Throws FileError.
Matrix<std::uint8_t> read_grey_image(const std::string& path);

/// The same in colour, at 8 bits a channel.
Matrix<Rgb> read_colour_image(const std::string& path);

using AnyImage = std::variant<Image<std::uint8_t>, Image<std::uint16_t>, Image<float>>;

/// An upright image with its own depth and channels: grey or RGB, and then alpha if it has any. It may also
/// be a .npy array, of floats unless it is uint8 or uint16.
AnyImage read_image(const std::string& path);

/// Writes host pixels in the format that the extension names: .png, .pgm, .ppm, .pnm or .npy. Only PNG and
/// .npy hold alpha, and only .npy floats. `-` is a PNM on standard output. The file appears whole or not at
/// all. Throws FileError. `T` is one of an AnyImage's.
template <class T>
void write_image(const std::string& path, ImageView<const T> image);

template <class T>
void write_image(const std::string& path, const Image<T>& image) {
  write_image(path, image.view());
}

/// Writes host pixels, 0 as black and anything else as white, in the format that the extension names:
/// .png, .pbm, .pnm, .pgm or .ppm. `-` is a PBM on standard output. The file appears whole or not at all.
/// Throws FileError.
void write_bilevel_image(const std::string& path, MatrixView<const std::uint8_t> pixels);

/// The same for pixels that are indices into a palette of 1 to 256 colours. A PNG keeps the indices, in as
/// few bits as hold them. `.pnm` and `-` are the first of PBM, PGM and PPM that can hold the palette.
void write_indexed_image(const std::string& path, MatrixView<const std::uint8_t> indices,
                         std::span<const Rgb> palette);

/// Throws FileError if `path` names no format that can be written, or one that cannot hold the palette. Call
/// it before long work.
void check_image_output(const std::string& path);
void check_image_output(const std::string& path, std::span<const Rgb> palette);
/// The same for `write_image`.
void check_image_output(const std::string& path, int channels, bool has_floats);

}  // namespace yoke::io
