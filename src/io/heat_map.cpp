// A table of floats as an indexed image.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/free_memory.hpp"
#include "image_formats.hpp"
#include "yoke/io/image.hpp"
#include "yoke/io/table.hpp"

namespace yoke::io {
namespace {

constexpr int last_colour = 254, nan_colour = 255;

// A spiral in YCbCr. The luma rises evenly, so that the order shows in grey too, while the hue turns.
std::array<Rgb, most_palette_colours> make_palette() {
  const auto byte = [](double level) {
    return static_cast<std::uint8_t>(std::lround(std::clamp(level, 0.0, 255.0)));
  };
  std::array<Rgb, most_palette_colours> palette{};
  for (std::size_t k = 0; k <= last_colour; ++k) {
    const double part = static_cast<double>(k) / last_colour;
    const double luma = 25 + 195 * part, chroma = 38 + 50 * part;
    const double hue = (30 - 220 * part) * std::numbers::pi / 180;
    const double blue = luma + 1.772 * chroma * std::cos(hue), red = luma + 1.402 * chroma * std::sin(hue);
    palette[k] = {byte(red), byte((luma - 0.299 * red - 0.114 * blue) / 0.587), byte(blue)};
  }
  palette[nan_colour] = {200, 200, 200};
  return palette;
}

template <class T>
std::array<double, 2> finite_range(MatrixView<const T> table) {
  double least = HUGE_VAL, greatest = -HUGE_VAL;
  for (Index row = 0; row < table.rows; ++row) {
    for (const double value : std::span(&table(row, 0), static_cast<std::size_t>(table.columns))) {
      if (!std::isfinite(value)) continue;
      least = std::min(least, value);
      greatest = std::max(greatest, value);
    }
  }
  return least <= greatest ? std::array{least, greatest} : std::array{0.0, 0.0};
}

std::uint8_t colour_of(double value, double low, double high) {
  if (std::isnan(value)) return nan_colour;
  if (value <= low || value >= high) return value <= low ? 0 : last_colour;
  const long double part = (static_cast<long double>(value) - low) / (static_cast<long double>(high) - low);
  return static_cast<std::uint8_t>(std::lround(static_cast<double>(part) * last_colour));
}

}  // namespace

template <class T>
std::array<double, 2> write_heat_map(const std::string& path, MatrixView<const T> table,
                                     const HeatMapOptions& options) {
  const Index scale = options.scale;
  detail::check_pixels(path, table.location, table.rows, table.columns);
  if (scale < 1 || scale > detail::longest_image_side / std::max(table.rows, table.columns))
    throw FileError(path, fmt::format("an image cannot have {} pixels along a cell's side", scale));
  if (!yoke::detail::fits_on_host(static_cast<double>(table.rows * table.columns * scale * scale)))
    throw FileError(path, "there is not enough memory for the image");
  const auto [low, high] = options.range ? *options.range : finite_range(table);
  if (!std::isfinite(low) || !std::isfinite(high) || low > high)
    throw FileError(path, fmt::format("the colours cannot run from {} to {}", low, high));

  Matrix<std::uint8_t> pixels(table.rows * scale, table.columns * scale);
  for (Index row = 0; row < table.rows; ++row) {
    std::uint8_t* const first = &pixels(row * scale, 0);
    for (Index column = 0; column < table.columns; ++column)
      std::fill_n(first + column * scale, scale, colour_of(table(row, column), low, high));
    for (Index copy = 1; copy < scale; ++copy)
      std::copy_n(first, pixels.columns(), &pixels(row * scale + copy, 0));
  }
  write_indexed_image(path, pixels, make_palette());
  return {low, high};
}

template std::array<double, 2> write_heat_map(const std::string&, MatrixView<const float>,
                                              const HeatMapOptions&);
template std::array<double, 2> write_heat_map(const std::string&, MatrixView<const double>,
                                              const HeatMapOptions&);

}  // namespace yoke::io
