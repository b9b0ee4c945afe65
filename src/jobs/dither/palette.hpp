// The quantiser for colour. It tries every colour of the palette, so the nearest is exact.
//
// A palette cannot make up for a pixel outside its gamut, and such errors would add up without end. So each
// channel of a pixel is brought into the palette's range, and an error that passes `white` in any channel is
// scaled back as a whole. It keeps its direction, so the mean tends to the closest colour that the palette
// can mix. Clamping each channel instead turns green into black on a black, white and red panel.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <span>

#include "jobs/dither/tones.hpp"
#include "yoke/core/math.hpp"
#include "yoke/core/rgb.hpp"

namespace yoke::detail::dithering {

class Palette {
 public:
  using Pixel = Rgb;
  using Residue = PackedTones;

  Palette(std::span<const Rgb> colours, bool linear_light)
      : count_(static_cast<std::uint32_t>(colours.size())),
        red_(colours, &Rgb::red, linear_light),
        green_(colours, &Rgb::green, linear_light),
        blue_(colours, &Rgb::blue, linear_light) {
    for (std::uint32_t k = 0; k < count_; ++k) lengths_[k] = product(colour(k), colour(k)) * 256 + k;
    darkest_ = corner(0);
    lightest_ = corner(255);
  }

  YOKE_HD Dot<Residue> operator()(Pixel pixel, const Tones& carried) const {
    const Tones own = in_range(pixel);
    if (sum(own) == darkest_.sum) return {0, darkest_.index};
    if (sum(own) == lightest_.sum) return {0, lightest_.index};
    const Tones wanted{own[0] + carried[0], own[1] + carried[1], own[2] + carried[2]};
    const std::uint8_t index = nearest(wanted);
    return {pack(limited(error_of(wanted, index))), index};
  }

 protected:
  struct Channel {
    Channel(std::span<const Rgb> colours, std::uint8_t Rgb::* channel, bool linear_light) {
      for (std::size_t k = 0; k < colours.size(); ++k) tones[k] = tone_of(colours[k].*channel, linear_light);
      const auto [low, high] = std::ranges::minmax(std::span(tones).first(colours.size()));
      for (std::size_t value = 0; value < inputs.size(); ++value)
        inputs[value] = std::clamp(tone_of(static_cast<std::uint8_t>(value), linear_light), low, high);
    }

    std::array<std::int32_t, most_palette_colours> tones{};
    std::array<std::int32_t, 256> inputs{};
  };

  /// Where black or white lands in the palette's range. A pixel there becomes the nearest colour, if that is
  /// close, and takes no error. Otherwise a blank background would store up error, and tint the text on it.
  struct Corner {
    std::int32_t sum = -1;  // of its channels, which no other place in the range has
    std::int32_t index = 0;
  };

  Corner corner(std::uint8_t grey) const {
    const Tones place = in_range({grey, grey, grey});
    const std::uint8_t index = nearest(place);
    return magnitude(error_of(place, index)) <= white / 4 ? Corner{sum(place), index} : Corner{};
  }

  YOKE_HD static std::int32_t sum(const Tones& tones) { return tones[0] + tones[1] + tones[2]; }

  // Not max(a, -a, ...): for sm_90, CUDA 13.0 drops the signs from such a chain.
  YOKE_HD static std::int32_t magnitude(const Tones& error) {
    return yoke::max(abs(error[0]), abs(error[1]), abs(error[2]));
  }

  YOKE_HD static Tones limited(const Tones& error) {
    if (magnitude(error) <= white) return error;
    const std::int32_t scale = 256 * white / magnitude(error);
    return {error[0] * scale / 256, error[1] * scale / 256, error[2] * scale / 256};
  }

  YOKE_HD static std::int64_t product(const Tones& a, const Tones& b) {
    return std::int64_t{a[0]} * b[0] + std::int64_t{a[1]} * b[1] + std::int64_t{a[2]} * b[2];
  }

  YOKE_HD Tones colour(std::size_t k) const { return {red_.tones[k], green_.tones[k], blue_.tones[k]}; }

  YOKE_HD Tones in_range(Pixel pixel) const {
    return {red_.inputs[as_word(pixel.red)], green_.inputs[as_word(pixel.green)],
            blue_.inputs[as_word(pixel.blue)]};
  }

  YOKE_HD Tones error_of(const Tones& wanted, std::size_t k) const {
    return {wanted[0] - red_.tones[k], wanted[1] - green_.tones[k], wanted[2] - blue_.tones[k]};
  }

  // The squared distance is |colour|^2 - 2 wanted . colour, but for a term that all colours share. With the
  // index in the byte below it, one minimum finds both.
  YOKE_HD std::uint8_t nearest(const Tones& wanted) const {
    const Tones scaled{-512 * wanted[0], -512 * wanted[1], -512 * wanted[2]};
    std::int64_t least = highest<std::int64_t>;
    for (std::uint32_t k = 0; k < count_; ++k)
      least = yoke::min(least, lengths_[k] + product(scaled, colour(k)));
    return static_cast<std::uint8_t>(least);
  }

  std::uint32_t count_;
  Channel red_, green_, blue_;
  std::array<std::int64_t, most_palette_colours> lengths_{};  // squared, above the index
  Corner darkest_, lightest_;
};

}  // namespace yoke::detail::dithering
