// Arrays laid out so that a plain loop over them becomes SIMD code.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "yoke/table/detail/program.hpp"

// YOKE_LANES goes before a loop whose iterations are independent, and YOKE_ROLLED before one that is too rare
// to be worth more code.
#ifdef __clang__
#define YOKE_LANES _Pragma("clang loop vectorize(assume_safety)")
#else
#define YOKE_LANES _Pragma("GCC ivdep") _Pragma("GCC unroll 1")
#endif
#define YOKE_ROLLED _Pragma("GCC unroll 1")
#define YOKE_INLINE inline __attribute__((always_inline))

namespace yoke::detail::cpu {

inline constexpr int cache_line = 64;

/// Asks for so many values, by the last byte of each whole line's worth.
template <class T>
YOKE_INLINE void prefetch(const T* first, int count) {
  for (std::size_t byte = cache_line - 1; byte < static_cast<std::size_t>(count) * sizeof(T);
       byte += cache_line) {
    __builtin_prefetch(reinterpret_cast<const char*>(first) + byte, 0, 2);
  }
}

/// `&&` with no branch.
YOKE_INLINE bool both(bool a, bool b) { return static_cast<bool>(static_cast<int>(a) & static_cast<int>(b)); }

/// `Count` values of a type. A struct is cut into words, and each word has an array of its own.
template <class T, int Count>
class Lanes {
 public:
  YOKE_INLINE T get(int lane) const {
    if constexpr (std::is_arithmetic_v<T>) {
      return planes_[0][lane];
    } else {
      T value;
      YOKE_UNROLL
      for (int w = 0; w < words; ++w) {
        const Word word = planes_[w][lane];
        std::memcpy(reinterpret_cast<char*>(&value) + w * sizeof(Word), &word, sizeof(Word));
      }
      return value;
    }
  }

  YOKE_INLINE void set(int lane, const T& value) {
    if constexpr (std::is_arithmetic_v<T>) {
      planes_[0][lane] = value;
    } else {
      YOKE_UNROLL
      for (int w = 0; w < words; ++w) {
        Word word;
        std::memcpy(&word, reinterpret_cast<const char*>(&value) + w * sizeof(Word), sizeof(Word));
        planes_[w][lane] = word;
      }
    }
  }

 private:
  using Word = WordOf<T>;
  static constexpr int words = sizeof(T) / sizeof(Word);  // NOLINT(bugprone-sizeof-expression)
  alignas(64) Word planes_[words][Count];
};

template <int Count>
class Lanes<None, Count> {
 public:
  YOKE_INLINE None get(int /*lane*/) const { return {}; }
  YOKE_INLINE void set(int /*lane*/, const None& /*value*/) {}
};

}  // namespace yoke::detail::cpu
