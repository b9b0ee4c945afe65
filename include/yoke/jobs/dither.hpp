// Error-diffusion dithering, to levels of grey or to a palette. docs/dithering.md has the arithmetic.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "yoke/core/rgb.hpp"
#include "yoke/core/view.hpp"
#include "yoke/runtime/context.hpp"

namespace yoke {

/// How a pixel's error is divided among the pixels after it.
enum class DitherKernel {
  floyd_steinberg,
  jarvis,
  stucki,
  atkinson,
  burkes,
  sierra,
  sierra_two_row,
  sierra_lite
};

struct DitherOptions {
  DitherKernel kernel = DitherKernel::floyd_steinberg;
  /// Take the pixels, levels and colours as sRGB, and keep the mean of their light instead of their numbers'.
  bool linear_light = false;
  /// Scan every other row from right to left. Each pixel then waits for the one before it, so this runs on
  /// one CPU thread, and a context that forces `gpu` or `hybrid` is a DeviceError.
  bool serpentine = false;
};

struct DitherResult {
  Report report;
};

/// Writes one of `grey_levels(levels)` to each pixel of `output`: the nearest to the pixel plus the error
/// carried to it, and the darker of two as near. With two levels and the default options, the rounding is
/// instead exactly that of Pillow's `convert("1")`.
///
/// The two images have one size, must not overlap, and may each be in host or GPU memory.
DitherResult dither(const Context& context, MatrixView<const std::uint8_t> grey,
                    MatrixView<std::uint8_t> output, int levels = 2, const DitherOptions& options = {});

/// The same for a palette of 1 to 256 colours, in host memory. Writes the index of the nearest colour by
/// Euclidean distance, and the lowest of several as near.
DitherResult dither(const Context& context, MatrixView<const Rgb> colours, MatrixView<std::uint8_t> indices,
                    std::span<const Rgb> palette, const DitherOptions& options = {});

/// From 2 to 256 greys, evenly spaced from 0 to 255 and rounded to nearest, halves up.
std::vector<std::uint8_t> grey_levels(int levels);

}  // namespace yoke
