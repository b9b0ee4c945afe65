// The random numbers of one step of one photon, on both processors: a block of Philox4x32-10, from Salmon and
// others, "Parallel random numbers: as easy as 1, 2, 3".
#pragma once

#include <cstdint>

#include "yoke/core/exponential.hpp"

namespace yoke::detail::photons {

using Word = std::uint32_t;

/// From the top 23 bits, and never 0 or 1.
YOKE_HD float uniform(Word word) { return bits_as<float>(0x3f80'0000U | word >> 9) - 0x1.fffffep-1F; }

/// No bit serves two ends.
struct Draws {
  Word a, b, c, d;

  /// Above 0 and up to 1. It takes 31 bits, so that a path may be as long as 22 mean free paths.
  YOKE_HD float for_path() const {
    return yoke::fma(static_cast<float>(static_cast<std::int32_t>(a >> 1)), 0x1p-31F, 0x1p-32F);
  }
  YOKE_HD float for_deflection() const { return uniform(b); }
  YOKE_HD float for_azimuth() const { return uniform(c); }
  YOKE_HD bool mirrors_azimuth() const { return (b & 256) != 0; }
  YOKE_HD bool reverses_azimuth() const { return (c & 256) != 0; }
  /// For a boundary, or else for the roulette.
  YOKE_HD float for_fate() const { return uniform(d); }
  YOKE_HD float for_rounding() const { return uniform(b << 24 | (c & 255) << 16 | (d & 255) << 8); }
};

/// A `Wide` is 64 bits, or a vector of such, of which only the low 32 count. `multiply(wide, factor)`
/// replaces one by the whole product of those.
template <class Wide, class Multiply>
YOKE_HD void philox_rounds(Wide& a, Wide& b, Wide& c, Wide& d, std::uint64_t key, const Multiply& multiply) {
  auto low_key = static_cast<Word>(key), high_key = static_cast<Word>(key >> 32);
  for (int round = 0; round < 10; ++round) {
    Wide first = a, second = c;
    multiply(first, 0xD251'1F53);
    multiply(second, 0xCD9E'8D57);
    a = (second >> 32) ^ b ^ low_key;
    c = (first >> 32) ^ d ^ high_key;
    b = second;
    d = first;
    low_key += 0x9E37'79B9;
    high_key += 0xBB67'AE85;
  }
}

YOKE_HD Draws philox(const Draws& counter, std::uint64_t key) {
  std::uint64_t a = counter.a, b = counter.b, c = counter.c, d = counter.d;
  philox_rounds(a, b, c, d, key, [](std::uint64_t& wide, Word factor) {
    wide = std::uint64_t{static_cast<Word>(wide)} * factor;
  });
  return {static_cast<Word>(a), static_cast<Word>(b), static_cast<Word>(c), static_cast<Word>(d)};
}

/// Photon `number`'s counter for its first step. The third word counts the steps.
YOKE_HD Draws first_counter(Index number) {
  return {static_cast<Word>(number), static_cast<Word>(number >> 32), 0, 0};
}

}  // namespace yoke::detail::photons
