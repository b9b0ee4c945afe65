// Error diffusion as it is usually written, which scatters each error to the pixels after it. It follows
// docs/dithering.md, and shares no code or table with the job.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "support/inputs.hpp"
#include "yoke/jobs/dither.hpp"

namespace yoke::test {

using Pixels = std::vector<std::uint8_t>;
using Colours = std::vector<Rgb>;

struct PlainKernel {
  DitherKernel kernel;
  int divisor;
  int weights[3][5];  ///< The pixel is in the middle of the first row.
};

inline constexpr PlainKernel plain_kernels[] = {
    {DitherKernel::floyd_steinberg, 16, {{0, 0, 0, 7, 0}, {0, 3, 5, 1, 0}}},
    {DitherKernel::jarvis, 48, {{0, 0, 0, 7, 5}, {3, 5, 7, 5, 3}, {1, 3, 5, 3, 1}}},
    {DitherKernel::stucki, 42, {{0, 0, 0, 8, 4}, {2, 4, 8, 4, 2}, {1, 2, 4, 2, 1}}},
    {DitherKernel::atkinson, 8, {{0, 0, 0, 1, 1}, {0, 1, 1, 1, 0}, {0, 0, 1, 0, 0}}},
    {DitherKernel::burkes, 32, {{0, 0, 0, 8, 4}, {2, 4, 8, 4, 2}}},
    {DitherKernel::sierra, 32, {{0, 0, 0, 5, 3}, {2, 4, 5, 4, 2}, {0, 2, 3, 2, 0}}},
    {DitherKernel::sierra_two_row, 16, {{0, 0, 0, 4, 3}, {1, 2, 3, 2, 1}}},
    {DitherKernel::sierra_lite, 4, {{0, 0, 0, 2, 0}, {0, 1, 1, 0, 0}}}};

/// From 0 to 1.
inline double plain_value(int value, bool linear_light) {
  const double x = value / 255.0;
  return !linear_light ? x : x <= 0.04045 ? x / 12.92 : std::pow((x + 0.055) / 1.055, 2.4);
}

inline Index plain_tone(int value, bool linear_light) {
  return std::lround(16320 * plain_value(value, linear_light));
}

inline Pixels plain_levels(int levels) {
  Pixels greys;
  for (int k = 0; k < levels; ++k)
    greys.push_back(static_cast<std::uint8_t>(std::lround(255.0 * k / (levels - 1))));
  return greys;
}

template <std::size_t Channels>
using PlainTones = std::vector<std::array<Index, Channels>>;

/// The first of the nearest.
template <std::size_t Channels>
std::size_t plain_nearest(const PlainTones<Channels>& palette, const std::array<Index, Channels>& wanted) {
  std::size_t best = 0;
  Index least = -1;
  for (std::size_t k = 0; k < palette.size(); ++k) {
    Index distance = 0;
    for (std::size_t c = 0; c < Channels; ++c)
      distance += (wanted[c] - palette[k][c]) * (wanted[c] - palette[k][c]);
    if (least >= 0 && distance >= least) continue;
    least = distance;
    best = k;
  }
  return best;
}

/// A pixel plus the error that it has received.
template <std::size_t Channels>
auto plain_wanted(std::array<Index, Channels> pixel, const std::array<Index, Channels>& received,
                  int divisor) {
  for (std::size_t c = 0; c < Channels; ++c)
    pixel[c] += static_cast<Index>(std::floor(static_cast<double>(received[c]) / divisor + 0.5));
  return pixel;
}

/// The error of giving `colour` for `wanted`. Levels of grey never reach its limit.
template <std::size_t Channels>
auto plain_error(std::array<Index, Channels> wanted, const std::array<Index, Channels>& colour) {
  Index greatest = 16320;
  for (std::size_t c = 0; c < Channels; ++c) greatest = std::max(greatest, std::abs(wanted[c] -= colour[c]));
  for (Index& error : wanted) error = error * (256 * 16320 / greatest) / 256;
  return wanted;
}

/// Returns indices. A pixel that is among the `pinned` takes no error and leaves none.
template <std::size_t Channels>
Pixels plain_diffusion(const PlainTones<Channels>& image, Shape shape, const PlainTones<Channels>& palette,
                       const DitherOptions& options, const PlainTones<Channels>& pinned = {}) {
  const PlainKernel& kernel = *std::ranges::find(plain_kernels, options.kernel, &PlainKernel::kernel);
  const auto place = [&](Index y, Index x) { return static_cast<std::size_t>(y * shape.columns + x); };
  PlainTones<Channels> received(image.size());
  Pixels indices(image.size());
  for (Index y = 0; y < shape.rows; ++y) {
    const bool backward = options.serpentine && y % 2 == 1;
    for (Index step = 0; step < shape.columns; ++step) {
      const Index x = backward ? shape.columns - 1 - step : step;
      const auto& pixel = image[place(y, x)];
      const auto value = std::ranges::count(pinned, pixel) > 0
                             ? palette[plain_nearest(palette, pixel)]
                             : plain_wanted(pixel, received[place(y, x)], kernel.divisor);
      const std::size_t index = plain_nearest(palette, value);
      indices[place(y, x)] = static_cast<std::uint8_t>(index);
      const auto error = plain_error(value, palette[index]);
      for (int down = 0; down < 3 && y + down < shape.rows; ++down) {
        for (int along = -2; along <= 2; ++along) {
          const Index to = backward ? x - along : x + along;
          for (std::size_t c = 0; c < Channels && to >= 0 && to < shape.columns; ++c)
            received[place(y + down, to)][c] += kernel.weights[down][along + 2] * error[c];
        }
      }
    }
  }
  return indices;
}

inline Pixels plain_dither(const Pixels& grey, Shape shape, int levels, const DitherOptions& options) {
  const auto tones = [&](const Pixels& values) {
    PlainTones<1> result;
    for (const int value : values) result.push_back({plain_tone(value, options.linear_light)});
    return result;
  };
  const Pixels greys = plain_levels(levels);
  Pixels output = plain_diffusion(tones(grey), shape, tones(greys), options);
  for (std::uint8_t& pixel : output) pixel = greys[pixel];
  return output;
}

inline PlainTones<3> plain_tones(const Colours& colours, bool linear_light) {
  PlainTones<3> tones;
  for (const auto [red, green, blue] : colours)
    tones.push_back(
        {plain_tone(red, linear_light), plain_tone(green, linear_light), plain_tone(blue, linear_light)});
  return tones;
}

inline Pixels plain_dither(const Colours& image, Shape shape, const Colours& palette,
                           const DitherOptions& options) {
  const PlainTones<3> tones = plain_tones(palette, options.linear_light);
  PlainTones<3> pixels = plain_tones(image, options.linear_light);
  PlainTones<3> corners(2);
  for (std::size_t c = 0; c < 3; ++c) {
    const auto [low, high] = std::ranges::minmax(tones, {}, [c](const auto& colour) { return colour[c]; });
    for (auto& pixel : pixels) pixel[c] = std::clamp(pixel[c], low[c], high[c]);
    corners[0][c] = low[c];
    corners[1][c] = high[c];
  }
  std::erase_if(corners, [&](const auto& corner) {
    return !std::ranges::equal(corner, tones[plain_nearest(tones, corner)],
                               [](Index a, Index b) { return std::abs(a - b) <= 4080; });
  });
  return plain_diffusion(pixels, shape, tones, options, corners);
}

inline Colours random_colours(Index count, unsigned seed) {
  Colours colours;
  for (const unsigned bits : random_values<unsigned>(count, seed, 0, 0xFFFFFF))
    colours.push_back({std::uint8_t(bits), std::uint8_t(bits >> 8), std::uint8_t(bits >> 16)});
  return colours;
}

}  // namespace yoke::test
