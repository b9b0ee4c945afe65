// Python's operators for generated recurrences. Each has a defined result for any operands, since a rule is
// also run on cells that are dropped, and so gives the same on every device. Integers wrap, as NumPy's do.
#pragma once

#include "yoke/core/exponential.hpp"
#include "yoke/python/members.hpp"
#include "yoke/table/detail/program.hpp"

namespace yoke::python {

using Int8 = detail::stdlib::int8_t;
using Int16 = detail::stdlib::int16_t;
using Int32 = detail::stdlib::int32_t;
using Int64 = detail::stdlib::int64_t;
using Uint8 = detail::stdlib::uint8_t;
using Uint16 = detail::stdlib::uint16_t;
using Uint32 = detail::stdlib::uint32_t;
using Uint64 = detail::stdlib::uint64_t;
using Float32 = float;
using Float64 = double;
using Bool = bool;

template <class T>
inline constexpr bool is_float = detail::stdlib::is_floating_point_v<T>;
template <class T>
inline constexpr bool is_signed = detail::stdlib::is_signed_v<T>;
template <class T>
using Wrapping = detail::stdlib::conditional_t<is_float<T>, T, detail::Unsigned<sizeof(T)>>;

template <class T>
YOKE_HD T add(T a, T b) {
  return static_cast<T>(static_cast<Wrapping<T>>(a) + static_cast<Wrapping<T>>(b));
}
template <class T>
YOKE_HD T subtract(T a, T b) {
  return static_cast<T>(static_cast<Wrapping<T>>(a) - static_cast<Wrapping<T>>(b));
}
template <class T>
YOKE_HD T multiply(T a, T b) {
  return static_cast<T>(static_cast<Wrapping<T>>(a) * static_cast<Wrapping<T>>(b));
}
template <class T>
YOKE_HD T negate(T a) {
  return static_cast<T>(-static_cast<Wrapping<T>>(a));
}

template <class T>
YOKE_HD T absolute(T a) {
  if constexpr (is_float<T>) {
    return detail::bits_as<T>(detail::bits_as<detail::Unsigned<sizeof(T)>>(a) << 1 >> 1);
  } else if constexpr (is_signed<T>) {
    return where(a < 0, negate(a), a);
  } else {
    return a;
  }
}

/// Rounds down. By zero it is 0.
template <class T>
YOKE_HD T floor_divide(T a, T b) {
  if constexpr (is_signed<T>) {
    const T divisor = where(b == 0 || b == -1, T{1}, b);
    const T quotient = a / divisor, left = a - quotient * divisor;
    return where(b == 0, T{0},
                 where<T>(b == -1, negate(a), quotient - ((left != 0) & ((left ^ divisor) < 0))));
  } else {
    return where<T>(b == 0, 0, a / where(b == 0, T{1}, b));
  }
}
template <class T>
YOKE_HD T modulo(T a, T b) {
  return where(b == 0, T{0}, subtract(a, multiply(floor_divide(a, b), b)));
}

template <class T>
YOKE_HD T shift_left(T a, T count) {
  const auto by = static_cast<Wrapping<T>>(count);
  return where(by < 8 * sizeof(T), static_cast<T>(static_cast<Wrapping<T>>(a) << by % (8 * sizeof(T))), T{0});
}
template <class T>
YOKE_HD T shift_right(T a, T count) {
  constexpr Wrapping<T> most = 8 * sizeof(T) - 1;
  const auto by = static_cast<Wrapping<T>>(count);
  return where<T>(is_signed<T> || by <= most, a >> yoke::min(by, most), 0);
}

YOKE_HD float root(float a) {
#ifdef __CUDA_ARCH__
  return __fsqrt_rn(a);
#else
  return __builtin_sqrtf(a);
#endif
}
YOKE_HD double root(double a) {
#ifdef __CUDA_ARCH__
  return __dsqrt_rn(a);
#else
  return __builtin_sqrt(a);
#endif
}

/// A float goes to an integer toward zero, stops at the type's limits, and gives 0 for a NaN.
template <class To, class From>
YOKE_HD To cast(From a) {
  if constexpr (is_float<From> && !is_float<To> && sizeof(To) > 1) {
    constexpr auto low = static_cast<From>(lowest<To>), end = 2 * static_cast<From>(highest<To> / 2 + 1);
    const auto inside = static_cast<To>(where((a > low) & (a < end), a, From{0}));
    return where(a <= low, lowest<To>, where(a >= end, highest<To>, inside));
  } else {
    return static_cast<To>(a);
  }
}

}  // namespace yoke::python
