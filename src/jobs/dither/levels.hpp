// The quantisers for grey. Each narrows the choice to two adjacent levels with no search, and takes the
// nearer.
//
// Nothing is clamped: the levels span every input, so no error exceeds half the widest gap between them.
#pragma once

#include <algorithm>

#include "jobs/dither/tones.hpp"
#include "yoke/core/math.hpp"

namespace yoke::detail::dithering {

/// Levels spaced evenly from 0 to 255.
class GreyScale {
 public:
  explicit GreyScale(int levels)
      : last_(levels - 1),
        spacing_(static_cast<std::int32_t>(divide_up(255 << point, last_))),
        density_((last_ << point) / white) {}

  YOKE_HD std::int32_t grey(std::int32_t level) const {
    return (level * spacing_ + (1 << point) / 2) >> point;
  }

  /// The lower of two adjacent levels, one of which is nearest to `tone`.
  YOKE_HD std::int32_t level_below(std::int32_t tone) const {
    return yoke::min((yoke::clamp(tone, 0, white) * density_) >> point, last_ - 1);
  }

 private:
  static constexpr int point = 22;  // the bits after it
  std::int32_t last_;
  std::int32_t spacing_;  // greys to a level
  std::int32_t density_;  // levels to a tone
};

class EvenLevels {
 public:
  using Pixel = std::uint8_t;
  using Residue = std::int32_t;

  explicit EvenLevels(int levels) : scale_(levels) {}

  YOKE_HD Dot<Residue> operator()(Pixel pixel, std::int32_t carried) const {
    const std::int32_t wanted = pixel * tones_per_grey + carried;
    const std::int32_t level = scale_.level_below(wanted);
    const std::int32_t darker = scale_.grey(level);
    const std::int32_t lighter = scale_.grey(level + 1);
    const std::int32_t grey = where(2 * wanted > (darker + lighter) * tones_per_grey, lighter, darker);
    return {wanted - grey * tones_per_grey, grey};
  }

 private:
  GreyScale scale_;
};

/// The same levels in linear light. The tables are of whole words, since only those are gathered in vectors.
class LinearLevels {
 public:
  using Pixel = std::uint8_t;
  using Residue = std::int32_t;

  explicit LinearLevels(int levels) : scale_(levels) {
    const auto light = [this](int level) { return tone_of(static_cast<Pixel>(scale_.grey(level)), true); };
    std::ranges::copy(srgb_light, light_.begin());
    for (int level = 0; level + 1 < levels; ++level)
      pairs_[static_cast<std::size_t>(level)] = light(level) | light(level + 1) << 16;
    for (int bin = 0, level = 0; bin * bin_width <= white; ++bin) {
      while (level + 2 < levels && 2 * bin * bin_width > light(level) + light(level + 1)) ++level;
      nearest_[static_cast<std::size_t>(bin / 4)] |= static_cast<std::uint32_t>(level) << bin % 4 * 8;
    }
  }

  YOKE_HD Dot<Residue> operator()(Pixel pixel, std::int32_t carried) const {
    const std::int32_t wanted = light_[as_word(pixel)] + carried;
    const auto bin = static_cast<std::uint32_t>(yoke::clamp(wanted, 0, white)) / bin_width;
    const std::uint32_t level = nearest_[bin / 4] >> bin % 4 * 8 & 255;
    const std::int32_t darker = pairs_[level] & 0xFFFF;
    const std::int32_t lighter = pairs_[level] >> 16;
    const bool up = 2 * wanted > darker + lighter;
    return {wanted - where(up, lighter, darker), scale_.grey(static_cast<std::int32_t>(level) + up)};
  }

 private:
  /// No two greys are closer in light, so the nearest level changes at most once in a bin.
  static constexpr int bin_width = 4;

  GreyScale scale_;
  std::array<std::int32_t, 256> light_{};
  std::array<std::int32_t, 256> pairs_{};  // the light of a level, and that of the next in the upper half
  std::array<std::uint32_t, white / bin_width / 4 + 1> nearest_{};  // a byte for the start of each bin
};

}  // namespace yoke::detail::dithering
