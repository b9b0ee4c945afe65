// From a Number back to its type.
#pragma once

#include <cstdint>
#include <string>

#include "yoke/jobs/detail/numbers.hpp"

namespace yoke::detail {

/// Calls `visit` with a zero of the type.
template <class Visit>
decltype(auto) with_number(Number type, const Visit& visit) {
  switch (type) {
    case Number::int32: return visit(std::int32_t{});
    case Number::uint32: return visit(std::uint32_t{});
    case Number::int64: return visit(std::int64_t{});
    case Number::uint64: return visit(std::uint64_t{});
    case Number::float32: return visit(float{});
    default: return visit(double{});
  }
}

inline std::string name_of(Number type) {
  constexpr const char* names[] = {"int32", "uint32", "int64", "uint64", "float32", "float64"};
  return names[static_cast<int>(type)];
}

/// The unsigned integer of a type's size.
template <class T>
using UnsignedOf = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

}  // namespace yoke::detail
