// Arrays laid out so that a plain loop over them becomes SIMD code.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "yoke/table/detail/program.hpp"

#ifdef __NVCC__
#pragma nv_diag_suppress 1675  // nvcc does not know the pragmas below, and passes them on to g++
#endif

// YOKE_LANES goes before a loop whose iterations are independent, and YOKE_UNROLL before one that must
// vanish.
#ifdef __clang__
#define YOKE_LANES _Pragma("clang loop vectorize(assume_safety)")
#define YOKE_UNROLL _Pragma("unroll")
#else
#define YOKE_LANES _Pragma("GCC ivdep") _Pragma("GCC unroll 1")
#define YOKE_UNROLL _Pragma("GCC unroll 64")
#endif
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

/// A strip's per-cell inputs or outputs for `Steps` steps, turned so that the lanes lie side by side.
///
/// Values of one or two bytes travel four or two steps to a word. That cuts the scalar work of turning them
/// by as much, and keeps every array of the lane loop 32 bits wide.
template <class T, int Steps, int Rows, int Count>
class Turned {
 public:
  YOKE_INLINE T get(int step, int row, int lane) const {
    const Word word = words_[step / per_word][row].get(lane);
    if constexpr (per_word == 1) {
      return word;
    } else {
      return std::bit_cast<T>(static_cast<Bits>(word >> shift(step)));
    }
  }

  YOKE_INLINE void set(int step, int row, int lane, const T& value) {
    auto& words = words_[step / per_word][row];
    if constexpr (per_word == 1) {
      words.set(lane, value);
    } else {
      const Word others = words.get(lane) & ~(Word{static_cast<Bits>(-1)} << shift(step));
      words.set(lane, others | Word{std::bit_cast<Bits>(value)} << shift(step));
    }
  }

  /// Takes one row's values for the steps `wanted`. `source` is that of the first of them.
  YOKE_INLINE void load(int row, int lane, Span wanted, const T* source) {
    if (wanted.size() < Steps) {
      for (Index k = 0; k < wanted.size(); ++k) set(static_cast<int>(wanted.first + k), row, lane, source[k]);
      return;
    }
    YOKE_UNROLL
    for (int w = 0; w < Steps / per_word; ++w) {
      Word word;
      std::memcpy(&word, source + w * per_word, sizeof word);
      words_[w][row].set(lane, word);
    }
  }

  YOKE_INLINE void store(int row, int lane, Span wanted, T* target) const {
    if (wanted.size() < Steps) {
      for (Index k = 0; k < wanted.size(); ++k)
        target[k] = get(static_cast<int>(wanted.first + k), row, lane);
      return;
    }
    YOKE_UNROLL
    for (int w = 0; w < Steps / per_word; ++w) {
      const Word word = words_[w][row].get(lane);
      std::memcpy(static_cast<void*>(target + w * per_word), &word, sizeof word);
    }
  }

  /// `set` merges into a word, so packed words need a value first.
  YOKE_INLINE void clear() {
    if constexpr (per_word > 1) std::memset(static_cast<void*>(words_), 0, sizeof words_);
  }

 private:
  static constexpr int per_word =
      sizeof(T) <= 2 && std::endian::native == std::endian::little ? 4 / sizeof(T) : 1;
  using Bits = Unsigned<sizeof(T)>;
  using Word = std::conditional_t<per_word == 1, T, std::uint32_t>;

  YOKE_INLINE static unsigned shift(int step) {
    return static_cast<unsigned>(step) % per_word * (32 / per_word);
  }

  Lanes<Word, Count> words_[Steps / per_word][Rows];
};

template <int Steps, int Rows, int Count>
class Turned<None, Steps, Rows, Count> {
 public:
  YOKE_INLINE None get(int /*step*/, int /*row*/, int /*lane*/) const { return {}; }
  YOKE_INLINE void clear() {}
};

}  // namespace yoke::detail::cpu
