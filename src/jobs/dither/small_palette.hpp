// Palette's results for the few colours that most panels have, with no loop or branch and in 32 bits
// throughout, so that many pixels are done at once.
#pragma once

#include <utility>

#include "jobs/dither/palette.hpp"

namespace yoke::detail::dithering {

class SmallPalette : Palette {
 public:
  using Pixel = Rgb;
  using Residue = Tones;

  static constexpr std::size_t most_colours = 8;

  // A colour's key is half its squared length, rounded down, less its product with the wanted colour. Keys
  // are in the order of the distances, and fit a word. Of two that tie, one whose squared length is even is
  // the nearer. So those are tried first, and the first of the least wins.
  SmallPalette(std::span<const Rgb> colours, bool linear_light) : Palette(colours, linear_light) {
    auto next = entries_.begin();
    for (const int parity : {0, 1}) {
      for (std::int32_t k = 0; k < std::ssize(colours); ++k) {
        const Tones tones = colour(static_cast<std::size_t>(k));
        if (const std::int64_t length = product(tones, tones); length % 2 == parity)
          *next++ = {tones, static_cast<std::int32_t>(length / 2), tones[0] | tones[1] << 16,
                     tones[2] | k << 16};
      }
    }
    std::fill(next, entries_.end(), entries_.front());  // a repeat never wins
  }

  YOKE_HD Dot<Residue> operator()(Pixel pixel, const Tones& carried) const {
    const Tones own = in_range(pixel);
    const Tones wanted{own[0] + carried[0], own[1] + carried[1], own[2] + carried[2]};
    const Found found = nearest(wanted, std::make_index_sequence<most_colours>());
    const Tones error{wanted[0] - (found.red_and_green & 0xFFFF), wanted[1] - (found.red_and_green >> 16),
                      wanted[2] - (found.blue_and_index & 0xFFFF)};
    const auto outright =
        where<std::int32_t>(sum(own) == darkest_.sum, darkest_.index,
                            where<std::int32_t>(sum(own) == lightest_.sum, lightest_.index, -1));
    // Vectors divide only floats. With a divisor of at most 2 * white, no quotient rounds up to a whole
    // number.
    const auto limit =
        static_cast<std::int32_t>(256.0F * white / static_cast<float>(yoke::max(magnitude(error), white)));
    const std::int32_t scale = limit & -std::int32_t{outright < 0};
    return {{error[0] * scale / 256, error[1] * scale / 256, error[2] * scale / 256},
            where(outright < 0, found.blue_and_index >> 16, outright)};
  }

 private:
  struct Entry {
    Tones tones;
    std::int32_t half_length, red_and_green, blue_and_index;
  };
  struct Found {
    std::int32_t key = highest<std::int32_t>, red_and_green = 0, blue_and_index = 0;
  };

  template <std::size_t... K>
  YOKE_HD Found nearest(const Tones& wanted, std::index_sequence<K...> /*each*/) const {
    Found best;
    ((best = nearer(best, entries_[K], wanted)), ...);
    return best;
  }

  YOKE_HD static Found nearer(Found best, const Entry& entry, const Tones& wanted) {
    const std::int32_t key = entry.half_length - wanted[0] * entry.tones[0] - wanted[1] * entry.tones[1] -
                             wanted[2] * entry.tones[2];
    return {yoke::min(best.key, key), where(key < best.key, entry.red_and_green, best.red_and_green),
            where(key < best.key, entry.blue_and_index, best.blue_and_index)};
  }

  std::array<Entry, most_colours> entries_{};
};

}  // namespace yoke::detail::dithering
