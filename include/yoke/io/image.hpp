// Reading and writing images. docs/formats.md has the rules and the limits.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "yoke/core/matrix.hpp"
#include "yoke/core/rgb.hpp"
#include "yoke/core/view.hpp"

namespace yoke::io {

/// A PNG, JPEG or PNM image as 8-bit grey, upright, and laid over white; `-` is standard input.
/// Throws FileError.
Matrix<std::uint8_t> read_grey_image(const std::string& path);

/// The same in colour, at 8 bits a channel.
Matrix<Rgb> read_colour_image(const std::string& path);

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

}  // namespace yoke::io
