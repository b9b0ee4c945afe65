// exp and log for recurrences. The standard library's differ between processors, and keep a loop scalar.
// These are made of fma, selects and bit moves, so they agree to the bit everywhere, and vectorise.
#pragma once

#include "yoke/core/math.hpp"

namespace yoke {
// NOLINTBEGIN(modernize-use-std-numbers): NVRTC has no <numbers>
namespace detail {

template <class To, class From>
YOKE_HD To bits_as(From value) {
  To result;
  memcpy(&result, &value, sizeof result);
  return result;
}

/// `log2_high` has so few bits that its product with any exponent is exact.
template <class T>
struct FloatFormat;
template <>
struct FloatFormat<float> {
  using Bits = stdlib::uint32_t;
  static constexpr int fraction_bits = 23, bias = 127, exp_degree = 7, log_terms = 4;
  static constexpr float log2_high = 0x1.62e4p-1F, log2_low = 0x1.7f7d1cp-20F;
  static constexpr float most_exp = 105;  ///< Beyond it, exp is 0 or infinite.
};
template <>
struct FloatFormat<double> {
  using Bits = stdlib::uint64_t;
  static constexpr int fraction_bits = 52, bias = 1023, exp_degree = 13, log_terms = 10;
  static constexpr double log2_high = 0x1.62e42feep-1, log2_low = 0x1.a39ef35793c76p-33;
  static constexpr double most_exp = 747;
};

template <int N>
inline constexpr double factorial = N * factorial<N - 1>;
template <>
inline constexpr double factorial<0> = 1;

/// 1 / K! + r / (K + 1)! + ...
template <int K, class T>
YOKE_HD T exp_series(T r) {
  constexpr auto own = static_cast<T>(1 / factorial<K>);
  if constexpr (K == FloatFormat<T>::exp_degree) {
    return own;
  } else {
    return yoke::fma(exp_series<K + 1>(r), r, own);
  }
}

/// 2 / (2K + 1) + 2 z / (2K + 3) + ...
template <int K, class T>
YOKE_HD T log_series(T z) {
  constexpr auto own = static_cast<T>(2.0 / (2 * K + 1));
  if constexpr (K == FloatFormat<T>::log_terms) {
    return own;
  } else {
    return yoke::fma(log_series<K + 1>(z), z, own);
  }
}

/// Adding this rounds a small number to a whole one, which is then in the sum's lowest bits.
template <class T>
inline constexpr T rounder = static_cast<T>(Index{3} << (FloatFormat<T>::fraction_bits - 1));

// exp(x) = 2^n exp(r), with |r| at most half of log 2. The power is applied in two halves, since it may lie
// beyond the type where the result does not. A processor is slow at a product that underflows, and rules take
// exp(-infinity) often, so that is left out by a select.
template <class T>
YOKE_HD T exp_of(T x) {
  using Format = FloatFormat<T>;
  using Bits = typename Format::Bits;
  const bool is_zero = x < -Format::most_exp;
  const T near = where(is_zero, T{0}, where(x > Format::most_exp, Format::most_exp, x));
  const T shifted = yoke::fma(near, static_cast<T>(0x1.71547652b82fep0), rounder<T>);
  const T n = shifted - rounder<T>;
  const T r = yoke::fma(n, -Format::log2_low, yoke::fma(n, -Format::log2_high, near));
  const Bits both = bits_as<Bits>(shifted) - bits_as<Bits>(rounder<T>) + 2 * Format::bias, half = both / 2;
  const T first = bits_as<T>(half << Format::fraction_bits);
  const T second = bits_as<T>((both - half) << Format::fraction_bits);
  return where(is_zero, T{0}, exp_series<0>(r) * first * second);
}

// x = 2^n (1 + f), with 1 + f within a factor of root 2 of 1. With s = f / (2 + f), log(1 + f) is twice
// s + s^3 / 3 + s^5 / 5 + ..., and 2 s = f - s f, so that rounding s touches only the small terms.
template <class T>
YOKE_HD T log_of(T x) {
  using Format = FloatFormat<T>;
  using Bits = typename Format::Bits;
  constexpr int shift = Format::fraction_bits;
  constexpr Bits unit = Bits{1} << shift;
  const bool is_tiny = x < bits_as<T>(unit);
  const Bits low = bits_as<Bits>(static_cast<T>(0x1.6a09e667f3bcdp-1));
  const Bits moved =
      bits_as<Bits>(x * where(is_tiny, static_cast<T>(unit), T{1})) + Format::bias * unit - low;
  const T n = bits_as<T>(bits_as<Bits>(rounder<T>) + (moved >> shift)) -
              where(is_tiny, rounder<T> + (Format::bias + shift), rounder<T> + Format::bias);
  const T f = bits_as<T>(moved % unit + low) - 1;
  const T s = f / (2 + f), z = s * s;
  const T rest = yoke::fma(s, yoke::fma(z, log_series<1>(z), -f), n * Format::log2_low);
  const T found = yoke::fma(n, Format::log2_high, f + rest);
  const T not_a_number = bits_as<T>(bits_as<Bits>(highest<T>) + unit / 2);
  return where(x > 0, where(x < highest<T>, found, x), where(x == 0, lowest<T>, not_a_number));
}

}  // namespace detail
// NOLINTEND(modernize-use-std-numbers)

/// Within 2 units in the last place, and the same on every device.
YOKE_HD float exp(float x) { return detail::exp_of(x); }
YOKE_HD double exp(double x) { return detail::exp_of(x); }

/// The natural logarithm, likewise.
YOKE_HD float log(float x) { return detail::log_of(x); }
YOKE_HD double log(double x) { return detail::log_of(x); }

}  // namespace yoke
