// What the filters have in common on both processors: a band of rows, its borders, and the order of a window.
#pragma once

#include <cstdint>
#include <numbers>

#include "yoke/core/exponential.hpp"
#include "yoke/runtime/work.hpp"

namespace yoke::detail::filters {

/// A window is summed in panels of so many columns, from the left, and each panel row by row. A GPU's thread
/// holds a panel's row in registers, and the CPU keeps to the same order so that it rounds alike.
inline constexpr int panel_columns = 16;
inline constexpr Index longest_window_side = 2047;

enum class Sample { uint8, uint16, float32 };

/// Calls `visit` with a zero of the type.
YOKE_MAY_CALL_HOST
template <class Visit>
YOKE_HD void with_sample(Sample type, const Visit& visit) {
  switch (type) {
    case Sample::uint8: return visit(std::uint8_t{});
    case Sample::uint16: return visit(std::uint16_t{});
    default: return visit(float{});
  }
}

/// Some rows of an image, in the memory of the device that works on them.
struct Rows {
  Sample type;
  void* data;  ///< Of row `first`.
  Index first, stride;

  template <class T>
  YOKE_HD T* row(Index y) const {
    return static_cast<T*>(data) + (y - first) * stride;
  }
};

/// The rows from `first` to `end` of an output. The input has all that their windows reach.
struct Band : Interval {
  Rows in, out;
  Index height, width;
  int channels;
};

/// The place within `size` that stands for one beyond it: -1 is 1.
YOKE_HD Index mirrored(Index place, Index size) {
  if (size == 1) return 0;
  while (place < 0 || place >= size) place = place < 0 ? -place : 2 * (size - 1) - place;
  return place;
}

/// Integers are clamped, and rounded to nearest with halves to even.
template <class T>
YOKE_HD T to_sample(float value) {
  if constexpr (std::is_same_v<T, float>) {
    return value;
  } else {
    constexpr auto white = static_cast<float>(highest<T>);
    const float positive = value > 0 ? value : 0;
    return static_cast<T>(bits_as<std::uint32_t>((positive < white ? positive : white) + rounder<float>));
  }
}

/// Weights that are applied as they lie.
struct Taps {
  const float* weights;
  int rows, columns;
};

/// A Gaussian is 0 where it would be under 2 to this power, since the CPU is slow at products that underflow.
inline constexpr int least_power = -60;

inline double gaussian(double squared_distance, double sigma) {
  const double exponent = -squared_distance / sigma / sigma / 2;
  return exponent < least_power * std::numbers::ln2 ? 0 : yoke::exp(exponent);
}

/// The bilateral filter's weight for a difference, which is 2^-(difference × per_unit)², to 3 parts in a
/// million. A table holds the very same values, so each device may take whichever way is quicker.
struct RangeWeight {
  float per_unit;

  YOKE_HD float operator()(float difference) const {
    const float scaled = difference * per_unit;
    const float rounded = yoke::fma(-scaled, scaled, rounder<float>);
    const float rest = yoke::fma(-scaled, scaled, rounder<float> - rounded);
    // NOLINTBEGIN(modernize-use-std-numbers): a minimax fit from -1/2 to 1/2
    float power = yoke::fma(0.00958285345F, rest, 0.0559064276F);
    power = yoke::fma(yoke::fma(yoke::fma(power, rest, 0.240240986F), rest, 0.693124193F), rest, 1.0F);
    // NOLINTEND(modernize-use-std-numbers)
    const std::uint32_t bits = bits_as<std::uint32_t>(power) + (bits_as<std::uint32_t>(rounded) << 23);
    return where(rounded > rounder<float> + least_power, bits_as<float>(bits), 0.0F);
  }
};

struct BilateralWeights {
  Taps space;
  RangeWeight range;
  const float* range_table;  ///< For 8-bit samples.
};

/// These are in the .cu files.
void launch_correlation(const Band& band, Taps taps, Stream stream);
void launch_bilateral(const Band& band, const BilateralWeights& weights, Stream stream);

}  // namespace yoke::detail::filters
