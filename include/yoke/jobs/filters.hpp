// Convolution and the bilateral filter. docs/filters.md has the arithmetic.
//
// The two images have one size and 1 to 4 channels, must not overlap, and may each be in host or GPU memory.
// Borders are mirrored without repeating the edge pixel. Integer results are rounded to nearest, and clamped.
// Every device gives the same bits, wherever the rows are divided.
#pragma once

#include <cstdint>
#include <optional>

#include "yoke/core/image.hpp"
#include "yoke/runtime/context.hpp"

namespace yoke {

struct ConvolveResult {
  bool separable = false;  ///< Whether the kernel was applied as a column, and then a row.
  Report report;
};

/// True convolution of each channel: the kernel is turned by half a circle, and is not normalised. It is in
/// host memory, with finite weights, and odd sides of at most 2,047.
ConvolveResult convolve(const Context& context, ImageView<const std::uint8_t> image,
                        ImageView<std::uint8_t> output, MatrixView<const float> kernel);
ConvolveResult convolve(const Context& context, ImageView<const std::uint16_t> image,
                        ImageView<std::uint16_t> output, MatrixView<const float> kernel);
ConvolveResult convolve(const Context& context, ImageView<const float> image, ImageView<float> output,
                        MatrixView<const float> kernel);

/// A Gaussian that sums to 1, out to three times `sigma`, rounded up.
Matrix<float> blur_kernel(double sigma = 1);
/// These are 3 x 3, and sum to 1.
Matrix<float> sharpen_kernel();
Matrix<float> emboss_kernel();

struct BilateralOptions {
  double sigma_space = 3;  ///< In pixels.
  /// In the samples' own units. By default a tenth of white, which is 255, 65,535 or, for floats, 1.
  std::optional<double> sigma_range{};
  std::optional<Index>
      radius{};  ///< Of the square window, up to 1,023. By default twice `sigma_space`, rounded up.
};

struct BilateralResult {
  Report report;
};

/// Smooths, and keeps edges: a neighbour's weight is a Gaussian of its distance, times a Gaussian of how far
/// it differs from the pixel. That is the sum of its channels' absolute differences.
BilateralResult bilateral(const Context& context, ImageView<const std::uint8_t> image,
                          ImageView<std::uint8_t> output, const BilateralOptions& options = {});
BilateralResult bilateral(const Context& context, ImageView<const std::uint16_t> image,
                          ImageView<std::uint16_t> output, const BilateralOptions& options = {});
BilateralResult bilateral(const Context& context, ImageView<const float> image, ImageView<float> output,
                          const BilateralOptions& options = {});

}  // namespace yoke
