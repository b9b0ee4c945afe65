// The little of the standard library that kernel headers use, for NVRTC, which has none. With it, compiling a
// kernel at run time needs no CUDA toolkit.
#pragma once

// NOLINTBEGIN(readability-identifier-naming): the standard's names
namespace yoke::detail::bare {

using int8_t = signed char;
using int16_t = short;
using int32_t = int;
using int64_t = long;
using uint8_t = unsigned char;
using uint16_t = unsigned short;
using uint32_t = unsigned;
using uint64_t = unsigned long;
using size_t = unsigned long;

template <class A, class B>
inline constexpr bool is_same_v = false;
template <class A>
inline constexpr bool is_same_v<A, A> = true;

template <bool Condition, class Yes, class No>
struct conditional {
  using type = Yes;
};
template <class Yes, class No>
struct conditional<false, Yes, No> {
  using type = No;
};
template <bool Condition, class Yes, class No>
using conditional_t = typename conditional<Condition, Yes, No>::type;

template <class T>
struct remove_cvref {
  using type = T;
};
template <class T>
struct remove_cvref<const T> : remove_cvref<T> {};
template <class T>
struct remove_cvref<T&> : remove_cvref<T> {};
template <class T>
struct remove_cvref<T&&> : remove_cvref<T> {};
template <class T>
using remove_cvref_t = typename remove_cvref<T>::type;

template <class T>
T&& declval();

template <class Function, class... Arguments>
inline constexpr bool is_invocable_v = requires { declval<Function>()(declval<Arguments>()...); };

template <class T, class... Listed>
inline constexpr bool is_one_of = (is_same_v<remove_cvref_t<T>, Listed> || ...);

template <class T>
inline constexpr bool is_unsigned_v = is_one_of<T, bool, char8_t, char16_t, char32_t, uint8_t, uint16_t,
                                                uint32_t, uint64_t, unsigned long long>;
template <class T>
inline constexpr bool is_floating_point_v = is_one_of<T, float, double>;
template <class T>
inline constexpr bool is_signed_v =
    is_floating_point_v<T> || is_one_of<T, char, int8_t, int16_t, int32_t, int64_t, long long>;
template <class T>
inline constexpr bool is_arithmetic_v = is_signed_v<T> || is_unsigned_v<T>;
template <class T>
inline constexpr bool is_integral_v = is_arithmetic_v<T> && !is_floating_point_v<T>;

/// `max` and `lowest` are for integers.
template <class T>
struct numeric_limits {
  static constexpr bool is_specialized = is_arithmetic_v<T>, has_infinity = is_floating_point_v<T>;

  static constexpr T infinity() { return static_cast<T>(__builtin_bit_cast(float, 0x7F800000)); }
  static constexpr T max() { return static_cast<T>(~uint64_t{0} >> (64 - 8 * sizeof(T) + is_signed_v<T>)); }
  static constexpr T lowest() { return static_cast<T>(~max()); }
};

}  // namespace yoke::detail::bare
// NOLINTEND(readability-identifier-naming)
