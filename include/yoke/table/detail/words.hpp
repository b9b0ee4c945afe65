// Values of any type as machine words.
#pragma once

#include "yoke/table/detail/hooks.hpp"

#ifdef __NVCC__
#pragma nv_diag_suppress 1675  // nvcc does not know g++'s pragmas, and passes them on
#endif

// Goes before a loop of the CPU's that must vanish.
#ifdef __clang__
#define YOKE_UNROLL _Pragma("unroll")
#else
#define YOKE_UNROLL _Pragma("GCC unroll 64")
#endif

namespace yoke::detail {

template <int Bytes>
using Unsigned = stdlib::conditional_t<
    Bytes == 1, stdlib::uint8_t,
    stdlib::conditional_t<Bytes == 2, stdlib::uint16_t,
                          stdlib::conditional_t<Bytes == 4, stdlib::uint32_t, stdlib::uint64_t>>>;

/// A loop over structs vectorises only if they are cut into such words, each with an array of its own.
template <class T>
using WordOf = stdlib::conditional_t<stdlib::is_arithmetic_v<T>, T, Unsigned<alignof(T)>>;

/// `where` for any type. On the CPU it is done by masks: a branch could keep a loop scalar.
template <class T>
YOKE_HD T blend(bool condition, T yes, const T& no) {
#ifdef __CUDA_ARCH__
  return condition ? yes : no;
#else
  using Word = Unsigned<alignof(T)>;
  using Wide = stdlib::common_type_t<Word, stdlib::uint32_t>;  // a narrower mask would narrow the vectors
  const Wide mask = -Wide{condition};
  YOKE_UNROLL
  for (stdlib::size_t byte = 0; byte < sizeof(T); byte += sizeof(Word)) {
    Word a;
    Word b;
    memcpy(&a, reinterpret_cast<const char*>(&yes) + byte, sizeof a);
    memcpy(&b, reinterpret_cast<const char*>(&no) + byte, sizeof b);
    const Wide chosen = (a & mask) | (b & ~mask);
    a = static_cast<Word>(chosen);
    memcpy(reinterpret_cast<char*>(&yes) + byte, &a, sizeof a);
  }
  return yes;
#endif
}
YOKE_HD None blend(bool /*condition*/, None /*yes*/, None /*no*/) { return {}; }

}  // namespace yoke::detail
