// Arithmetic for recurrences: each function is one instruction on both processors, and vectorises.
#pragma once

#include "yoke/core/config.hpp"

namespace yoke {

/// The least of two or more values of one type. Given a NaN, or zeros of opposite signs, processors
/// differ in which argument they return.
template <class T, class... More>
YOKE_HD T min(T a, T b, More... more) {
  if constexpr (sizeof...(More) > 0) {
    return yoke::min(yoke::min(a, b), more...);
  } else if constexpr (requires { a.lesser(b); }) {
    return a.lesser(b);
  } else {
#ifdef __CUDA_ARCH__
    if constexpr (detail::stdlib::is_same_v<T, float>) return fminf(a, b);
#endif
    return b < a ? b : a;
  }
}

/// The greatest of two or more values of one type, with the same caveat as `min`.
template <class T, class... More>
YOKE_HD T max(T a, T b, More... more) {
  if constexpr (sizeof...(More) > 0) {
    return yoke::max(yoke::max(a, b), more...);
  } else if constexpr (requires { a.greater(b); }) {
    return a.greater(b);
  } else {
#ifdef __CUDA_ARCH__
    if constexpr (detail::stdlib::is_same_v<T, float>) return fmaxf(a, b);
#endif
    return a < b ? b : a;
  }
}

template <class T>
YOKE_HD T clamp(T value, T low, T high) {
  return yoke::min(yoke::max(value, low), high);
}

/// `condition ? yes : no` with both sides already evaluated, which leaves the compiler no branch.
template <class T>
YOKE_HD T where(bool condition, T yes, T no) {
  return condition ? yes : no;
}

/// The same for a comparison of narrow numbers.
template <class Condition, class T>
  requires requires(Condition condition) { condition.select(0, 0); }
YOKE_HD auto where(Condition condition, T yes, T no) {
  return condition.select(yes, no);
}

/// `table[index]`, in a form that narrow numbers have too.
template <class Table, class Number>
YOKE_HD Number lookup(const Table& table, Number index) {
  if constexpr (requires { index.entry_of(table); }) {
    return index.entry_of(table);
  } else {
    return static_cast<Number>(table[index]);
  }
}

/// a × b + c with one rounding. Nothing is fused implicitly, so results agree to the bit everywhere.
YOKE_HD float fma(float a, float b, float c) {
#ifdef __CUDA_ARCH__
  return __fmaf_rn(a, b, c);
#else
  return __builtin_fmaf(a, b, c);
#endif
}

YOKE_HD double fma(double a, double b, double c) {
#ifdef __CUDA_ARCH__
  return __fma_rn(a, b, c);
#else
  return __builtin_fma(a, b, c);
#endif
}

namespace detail {

template <class T>
constexpr T extreme(bool high) {
  using Limits = stdlib::numeric_limits<T>;
  static_assert(Limits::is_specialized,
                "highest and lowest are for plain numbers: with narrow(), write a constant");
  if constexpr (Limits::has_infinity) {
    return high ? Limits::infinity() : -Limits::infinity();
  } else {
    return high ? Limits::max() : Limits::lowest();
  }
}

YOKE_HD constexpr Index divide_up(Index value, Index divisor) { return (value + divisor - 1) / divisor; }
YOKE_HD constexpr Index round_up(Index value, Index unit) { return divide_up(value, unit) * unit; }

}  // namespace detail

/// Infinity, or an integer type's greatest value. Unlike std::numeric_limits, it works in GPU code.
template <class T>
inline constexpr T highest = detail::extreme<T>(true);

/// Minus infinity, or an integer type's least value.
template <class T>
inline constexpr T lowest = detail::extreme<T>(false);

}  // namespace yoke
