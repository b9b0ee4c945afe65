// What the filters have in common on both processors: a band of rows, its borders, and the order of a window.
#pragma once

#include <cstdint>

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

/// The bilateral filter's weights. Those under this are 0, since the CPU is slow at products that underflow.
inline constexpr float least_exponent = -41;

struct BilateralWeights {
  Taps space;
  const float* by_difference;  ///< For 8-bit samples.
  float per_unit;              ///< For the others: a difference times this, squared, is minus the exponent.

  YOKE_HD float of_difference(float difference) const {
    const float scaled = difference * per_unit, exponent = -(scaled * scaled);
    return yoke::exp(exponent < least_exponent ? lowest<float> : exponent);
  }
};

/// These are in the .cu files.
void launch_correlation(const Band& band, Taps taps, Stream stream);
void launch_bilateral(const Band& band, const BilateralWeights& weights, Stream stream);

}  // namespace yoke::detail::filters
