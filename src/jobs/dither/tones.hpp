// The scale on which errors are measured, the two ways onto it from 8 bits, and what a pixel becomes.
#pragma once

#include <array>
#include <cstdint>
#include <type_traits>

#include "yoke/core/config.hpp"

namespace yoke::detail::dithering {

/// Fine enough to part the darkest greys in linear light, and coarse enough to pack three errors in a word.
inline constexpr int tones_per_grey = 64;
inline constexpr int white = 255 * tones_per_grey;

/// `white` times the light of each sRGB value, rounded to nearest. It is written out because `pow` differs
/// between libraries.
inline constexpr std::array<std::int16_t, 256> srgb_light{
    0,     5,     10,    15,    20,    25,    30,    35,    40,    45,    50,    55,    60,    66,    72,
    78,    85,    91,    99,    106,   114,   122,   131,   140,   149,   159,   169,   179,   190,   201,
    212,   224,   236,   248,   261,   274,   288,   302,   316,   331,   346,   362,   378,   394,   411,
    428,   446,   464,   482,   501,   521,   540,   560,   581,   602,   623,   645,   668,   691,   714,
    737,   762,   786,   811,   837,   863,   889,   916,   943,   971,   1000,  1028,  1058,  1087,  1118,
    1148,  1179,  1211,  1243,  1276,  1309,  1343,  1377,  1412,  1447,  1483,  1519,  1555,  1593,  1630,
    1669,  1707,  1747,  1786,  1827,  1868,  1909,  1951,  1993,  2036,  2080,  2124,  2168,  2214,  2259,
    2305,  2352,  2399,  2447,  2496,  2545,  2594,  2644,  2695,  2746,  2798,  2850,  2903,  2957,  3011,
    3065,  3120,  3176,  3232,  3289,  3347,  3405,  3464,  3523,  3583,  3643,  3704,  3766,  3828,  3891,
    3954,  4018,  4083,  4148,  4214,  4280,  4347,  4415,  4483,  4552,  4621,  4691,  4762,  4833,  4905,
    4977,  5051,  5124,  5199,  5274,  5349,  5426,  5503,  5580,  5658,  5737,  5816,  5897,  5977,  6059,
    6141,  6223,  6307,  6390,  6475,  6560,  6646,  6733,  6820,  6908,  6996,  7085,  7175,  7266,  7357,
    7449,  7541,  7634,  7728,  7823,  7918,  8013,  8110,  8207,  8305,  8403,  8503,  8603,  8703,  8804,
    8906,  9009,  9112,  9216,  9321,  9426,  9532,  9639,  9746,  9854,  9963,  10073, 10183, 10294, 10406,
    10518, 10631, 10745, 10859, 10974, 11090, 11207, 11324, 11442, 11561, 11680, 11800, 11921, 12043, 12165,
    12288, 12412, 12536, 12661, 12787, 12914, 13041, 13169, 13298, 13428, 13558, 13689, 13821, 13953, 14087,
    14221, 14355, 14491, 14627, 14764, 14902, 15040, 15179, 15319, 15460, 15601, 15744, 15887, 16030, 16175,
    16320};

constexpr int tone_of(std::uint8_t value, bool linear_light) {
  return linear_light ? srgb_light[value] : value * tones_per_grey;
}

/// The same value, as an index. If g++ sees a byte there, it does four times as many pixels at once, and runs
/// out of registers.
YOKE_HD constexpr std::uint32_t as_word(std::uint8_t value) { return std::uint32_t{value} * 257 >> 8; }

/// Red, green and blue.
using Tones = std::array<std::int32_t, 3>;

/// Three tones in fields of one number, so that one multiplication weighs them all. The fields have room for
/// 64 times `white`, of either sign.
using PackedTones = std::int64_t;
inline constexpr int field_bits = 21;

YOKE_HD constexpr PackedTones pack(const Tones& tones) {
  return tones[0] + (PackedTones{tones[1]} << field_bits) + (PackedTones{tones[2]} << 2 * field_bits);
}

YOKE_HD constexpr Tones unpack(PackedTones packed) {
  constexpr std::int32_t half = 1 << (field_bits - 1);
  const PackedTones lifted = packed + pack({half, half, half});
  const auto field = [lifted](int k) {
    return static_cast<std::int32_t>(lifted >> k * field_bits & (2 * half - 1)) - half;
  };
  return {field(0), field(1), field(2)};
}

/// What a quantiser makes of a pixel and the error carried there. No error exceeds `white`.
template <class Residue>
struct Dot {
  Residue error;
  std::conditional_t<alignof(Residue) == 8, std::int64_t, std::int32_t> output;  // which leaves no padding
};

}  // namespace yoke::detail::dithering
