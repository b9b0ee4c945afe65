// Arrays with their types erased, as the jobs on arrays take them.
#pragma once

#include <type_traits>

#include "yoke/core/view.hpp"

namespace yoke::detail {

enum class Number { int32, uint32, int64, uint64, float32, float64 };

template <class T>
constexpr Number number_of() {
  static_assert(std::is_arithmetic_v<T> && (sizeof(T) == 4 || sizeof(T) == 8),
                "the elements must be integers or floats of 32 or 64 bits");
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? Number::float32 : Number::float64;
  if (std::is_signed_v<T>) return sizeof(T) == 4 ? Number::int32 : Number::int64;
  return sizeof(T) == 4 ? Number::uint32 : Number::uint64;
}

/// Of a contiguous container or a View.
template <class Array>
using ArrayElement = std::remove_const_t<typename decltype(view_of(std::declval<Array&>()))::Element>;

struct RawArray {
  void* data = nullptr;
  Index size = 0;
  Index element_bytes = 0;
  Location location = Location::host();

  Index bytes() const { return size * element_bytes; }
  void* at(Index element) const { return static_cast<char*>(data) + element * element_bytes; }
};

template <class Array>
RawArray raw_input(const Array& array) {
  using T = ArrayElement<const Array>;
  static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= 64,
                "the elements must be trivially copyable, and aligned to at most 64 bytes");
  const auto view = view_of(array);
  return {const_cast<T*>(view.data), view.size, sizeof(T), view.location};
}

template <class T, class Array>
RawArray raw_output(Array& array) {
  static_assert(
      std::is_same_v<typename decltype(view_of(array))::Element, T>,
      "an output must not be const, and needs elements of its input's type, or yoke::Index for indices");
  return raw_input(view_of(array));
}

}  // namespace yoke::detail
