// Convolution: the kernel's checks, its factors if it has any, and the named kernels.
#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "jobs/filters/bands.hpp"
#include "jobs/filters/patch.hpp"
#include "yoke/jobs/filters.hpp"

namespace yoke {
namespace detail::filters {
namespace {

constexpr double most_remainder = 0x1p-20;  // of a separable kernel's weight: under a 16th of a 16-bit level
constexpr Index least_saved_taps = 25;      // to make up for a second pass

void check_kernel(MatrixView<const float> kernel) {
  if (!kernel.location.is_host()) throw Error("convolve: the kernel must be in host memory");
  if (kernel.rows % 2 != 1 || kernel.columns % 2 != 1 ||
      std::max(kernel.rows, kernel.columns) > longest_window_side) {
    throw Error(
        fmt::format("convolve: the kernel has {} rows and {} columns, but both must be odd, and at most {}",
                    kernel.rows, kernel.columns, longest_window_side));
  }
  if (kernel.data == nullptr) throw Error("convolve: the kernel is a null pointer");
}

// Turned by half a circle.
std::vector<float> taps_of(MatrixView<const float> kernel) {
  std::vector<float> taps;
  for (Index y = kernel.rows - 1; y >= 0; --y) {
    for (Index x = kernel.columns - 1; x >= 0; --x) {
      if (!std::isfinite(taps.emplace_back(kernel(y, x))))
        throw Error(fmt::format("convolve: the kernel's weight [{}, {}] is not a finite float", y, x));
    }
  }
  return taps;
}

// A column and then a row whose product is the kernel, or nothing. They are those of its largest weight.
std::vector<float> factors_of(MatrixView<const float> taps) {
  if (taps.rows * taps.columns - taps.rows - taps.columns < least_saved_taps) return {};
  const float* largest = std::ranges::max_element(taps.data, taps.data + taps.rows * taps.columns, {},
                                                  [](float w) { return std::abs(w); });
  if (*largest == 0) return {};
  const Index row = (largest - taps.data) / taps.columns, column = (largest - taps.data) % taps.columns;
  std::vector<float> factors;
  factors.reserve(static_cast<std::size_t>(taps.rows + taps.columns));
  for (Index y = 0; y < taps.rows; ++y) factors.push_back(taps(y, column) / *largest);
  for (Index x = 0; x < taps.columns; ++x) factors.push_back(taps(row, x));
  double weight = 0, remainder = 0;
  for (Index y = 0; y < taps.rows; ++y) {
    for (Index x = 0; x < taps.columns; ++x) {
      weight += std::abs(taps(y, x));
      remainder += std::abs(taps(y, x) - double{factors[static_cast<std::size_t>(y)]} * taps(row, x));
    }
  }
  return remainder <= most_remainder * weight ? factors : std::vector<float>();
}

Filter whole_filter(Isa isa, std::vector<float> taps, int rows, int columns) {
  const double count = rows * columns;
  return {"convolve",
          fmt::format("{} x {}", rows, columns),
          rows / 2,
          3e-10 + 3e-11 * count,
          5e-10 + 5e-12 * count,
          std::move(taps),
          [=](const Band& band, const float* weights) {
            correlate_on_cpu(isa, band, {weights, rows, columns}, nullptr);
          },
          [=](const Band& band, const float* weights, float* /*scratch*/, Stream stream) {
            launch_correlation(band, {weights, rows, columns}, stream);
          }};
}

Filter separable_filter(Isa isa, std::vector<float> factors, int rows, int columns) {
  const double count = rows + columns;
  return {"convolve",
          fmt::format("{} + {}", rows, columns),
          rows / 2,
          4e-10 + 4e-11 * count,
          1e-9 + 1e-11 * count,
          std::move(factors),
          [=](const Band& band, const float* weights) {
            const Taps across{weights + rows, 1, columns};
            correlate_on_cpu(isa, band, {weights, rows, 1}, &across);
          },
          [=](const Band& band, const float* weights, float* scratch, Stream stream) {
            Band down = band, across = band;
            down.out = across.in = {Sample::float32, scratch, band.first, band.width * band.channels};
            launch_correlation(down, {weights, rows, 1}, stream);
            launch_correlation(across, {weights + rows, 1, columns}, stream);
          },
          true};
}

ConvolveResult convolve(const Context& context, const ImagePair& images, MatrixView<const float> kernel) {
  check_kernel(kernel);
  const auto rows = static_cast<int>(kernel.rows), columns = static_cast<int>(kernel.columns);
  std::vector<float> taps = taps_of(kernel), factors = factors_of({taps.data(), rows, columns});
  const bool separable = !factors.empty();
  const Filter filter = separable ? separable_filter(context.isa(), std::move(factors), rows, columns)
                                  : whole_filter(context.isa(), std::move(taps), rows, columns);
  return {separable, filter_bands(context, filter, images)};
}

Matrix<float> three_by_three(std::initializer_list<float> weights) {
  Matrix<float> kernel(3, 3);
  std::ranges::copy(weights, kernel.data());
  return kernel;
}

}  // namespace
}  // namespace detail::filters

ConvolveResult convolve(const Context& context, ImageView<const std::uint8_t> image,
                        ImageView<std::uint8_t> output, MatrixView<const float> kernel) {
  return detail::filters::convolve(context, {"convolve", image, output}, kernel);
}

ConvolveResult convolve(const Context& context, ImageView<const std::uint16_t> image,
                        ImageView<std::uint16_t> output, MatrixView<const float> kernel) {
  return detail::filters::convolve(context, {"convolve", image, output}, kernel);
}

ConvolveResult convolve(const Context& context, ImageView<const float> image, ImageView<float> output,
                        MatrixView<const float> kernel) {
  return detail::filters::convolve(context, {"convolve", image, output}, kernel);
}

Matrix<float> blur_kernel(double sigma) {
  constexpr Index most_sigma = detail::filters::longest_window_side / 2 / 3;
  if (std::isnan(sigma) || sigma <= 0 || sigma > most_sigma)
    throw Error(fmt::format("blur_kernel: sigma must be above 0 and at most {}, not {}", most_sigma, sigma));
  const auto radius = static_cast<Index>(std::ceil(3 * sigma));
  std::vector<double> bell;
  for (Index k = -radius; k <= radius; ++k)
    bell.push_back(detail::filters::gaussian(static_cast<double>(k * k), sigma));
  const double sum = std::accumulate(bell.begin(), bell.end(), 0.0);
  Matrix<float> kernel(std::ssize(bell), std::ssize(bell));
  for (float* weight = kernel.data(); const double down : bell) {
    for (const double across : bell) *weight++ = static_cast<float>(down * across / (sum * sum));
  }
  return kernel;
}

Matrix<float> sharpen_kernel() { return detail::filters::three_by_three({0, -1, 0, -1, 5, -1, 0, -1, 0}); }

Matrix<float> emboss_kernel() { return detail::filters::three_by_three({2, 1, 0, 1, 1, -1, 0, -1, -2}); }

}  // namespace yoke
