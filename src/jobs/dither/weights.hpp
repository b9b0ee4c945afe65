// The kernels' weights, and the error that they carry to a pixel.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <utility>

#include "jobs/dither/tones.hpp"
#include "yoke/jobs/dither.hpp"

namespace yoke::detail::dithering {

/// A pixel's error goes at most to the two pixels after it, and to five in each of the next two rows.
inline constexpr std::size_t taps = 12;

/// How far down, and how far along the scan, a tap sends the error. Taps are in reading order.
constexpr int rows_of_tap(std::size_t tap) { return static_cast<int>(tap + 3) / 5; }
constexpr int columns_of_tap(std::size_t tap) { return static_cast<int>(tap + 3) % 5 - 2; }

class Weights {
 public:
  explicit Weights(DitherKernel kernel);

  /// The weighted sum of the errors that reach a pixel by each tap, rounded to nearest, halves up.
  YOKE_HD std::int32_t carried(const std::array<std::int32_t, taps>& errors) const {
    return divided(sum(errors, std::make_index_sequence<taps>()));
  }
  YOKE_HD Tones carried(const std::array<PackedTones, taps>& errors) const {
    const Tones sums = unpack(sum(errors, std::make_index_sequence<taps>()));
    return {divided(sums[0]), divided(sums[1]), divided(sums[2])};
  }
  YOKE_HD Tones carried(const std::array<Tones, taps>& errors) const {
    const auto each = std::make_index_sequence<taps>();
    return {carried(channel(errors, 0, each)), carried(channel(errors, 1, each)),
            carried(channel(errors, 2, each))};
  }

 private:
  /// Every kernel's divisor divides this one, so the division is by a constant: a multiplication and a shift.
  static constexpr std::int32_t divisor = 672;

  template <std::size_t... Tap>
  YOKE_HD static std::array<std::int32_t, taps> channel(const std::array<Tones, taps>& errors, std::size_t k,
                                                        std::index_sequence<Tap...> /*each*/) {
    return {errors[Tap][k]...};
  }

  // The newest error, that of tap 0, is added last.
  template <class Residue, std::size_t... Tap>
  YOKE_HD Residue sum(const std::array<Residue, taps>& errors, std::index_sequence<Tap...> /*each*/) const {
    return ((weights_[Tap] * errors[Tap]) + ...);
  }

  // Lifted by `white`, the sum is positive, which divides quicker and rounds the same way throughout.
  YOKE_HD std::int32_t divided(std::int32_t total) const {
    const auto lifted = static_cast<std::uint32_t>(total * factor_ + white * divisor + divisor / 2);
    return static_cast<std::int32_t>(lifted / divisor) - white;
  }

  std::array<std::int32_t, taps> weights_{};
  std::int32_t factor_ = 0;  // from the kernel's own divisor to the common one
};

inline Weights::Weights(DitherKernel kernel) {
  const auto set = [this](std::int32_t own_divisor, const std::array<std::int32_t, taps>& weights) {
    weights_ = weights;
    factor_ = divisor / own_divisor;
  };
  // clang-format off
  switch (kernel) {
    case DitherKernel::floyd_steinberg: set(16, {7, 0,   0, 3, 5, 1, 0});                  return;
    case DitherKernel::jarvis:          set(48, {7, 5,   3, 5, 7, 5, 3,   1, 3, 5, 3, 1}); return;
    case DitherKernel::stucki:          set(42, {8, 4,   2, 4, 8, 4, 2,   1, 2, 4, 2, 1}); return;
    case DitherKernel::atkinson:        set(8,  {1, 1,   0, 1, 1, 1, 0,   0, 0, 1, 0, 0}); return;
    case DitherKernel::burkes:          set(32, {8, 4,   2, 4, 8, 4, 2});                  return;
    case DitherKernel::sierra:          set(32, {5, 3,   2, 4, 5, 4, 2,   0, 2, 3, 2, 0}); return;
    case DitherKernel::sierra_two_row:  set(16, {4, 3,   1, 2, 3, 2, 1});                  return;
    case DitherKernel::sierra_lite:     set(4,  {2, 0,   0, 1, 1, 0, 0});                  return;
  }
  // clang-format on
  throw Error("dither: there is no kernel number " + std::to_string(static_cast<int>(kernel)));
}

}  // namespace yoke::detail::dithering
