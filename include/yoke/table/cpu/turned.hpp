// The buffer through which a strip's per-cell data passes on the CPU.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "yoke/table/cpu/lanes.hpp"

namespace yoke::detail::cpu {

/// Calls `use` with up to `Most` values that lie `step` apart as consecutive ones. If they are not const,
/// they are what it writes.
template <int Most, class T>
YOKE_INLINE void in_order(T* values, Index step, Index count, auto use) {
  std::remove_const_t<T> ordered[Most];
  if constexpr (std::is_const_v<T>) {
    for (Index k = 0; k < count; ++k) ordered[k] = values[k * step];
    use(ordered);
  } else {
    use(ordered);
    for (Index k = 0; k < count; ++k) values[k * step] = ordered[k];
  }
}

/// A strip's per-cell inputs or outputs for `Steps` steps, turned so that the lanes lie side by side.
///
/// Values of one or two bytes travel four or two steps to a word. That cuts the scalar work of turning them
/// by as much, and keeps every array of the lane loop 32 bits wide. For the second reason, one of three
/// bytes, such as a colour, has a word to itself.
template <class T, int Steps, int Rows, int Count>
class Turned {
 public:
  YOKE_INLINE T get(int step, int row, int lane) const {
    const Word word = words_[step / per_word][row].get(lane);
    if constexpr (is_triple) {
      const auto byte = [word](int k) { return static_cast<std::uint8_t>(word >> 8 * k); };
      return std::bit_cast<T>(Triple{byte(0), byte(1), byte(2)});
    } else if constexpr (per_word == 1) {
      return word;
    } else {
      return std::bit_cast<T>(static_cast<Bits>(word >> shift(step)));
    }
  }

  YOKE_INLINE void set(int step, int row, int lane, const T& value) {
    auto& words = words_[step / per_word][row];
    if constexpr (is_triple) {
      const auto bytes = std::bit_cast<Triple>(value);
      words.set(lane, Word{bytes[0]} | Word{bytes[1]} << 8 | Word{bytes[2]} << 16);
    } else if constexpr (per_word == 1) {
      words.set(lane, value);
    } else {
      const Word others = words.get(lane) & ~(Word{static_cast<Bits>(-1)} << shift(step));
      words.set(lane, others | Word{std::bit_cast<Bits>(value)} << shift(step));
    }
  }

  /// Takes one row's values for the steps `wanted`. `source` is that of the first of them.
  YOKE_INLINE void load(int row, int lane, Span wanted, const T* source) {
    const auto word = [&](int w, int k) __attribute__((always_inline)) {
      if constexpr (is_triple) {
        set(w, row, lane, source[k]);
      } else {
        Word value;
        std::memcpy(static_cast<void*>(&value), source + k, sizeof value);
        words_[w][row].set(lane, value);
      }
    };
    cover(wanted, word,
          [&](int step, int k) __attribute__((always_inline)) { set(step, row, lane, source[k]); });
  }

  YOKE_INLINE void store(int row, int lane, Span wanted, T* target) const {
    const auto word = [&](int w, int k) __attribute__((always_inline)) {
      if constexpr (is_triple) {
        target[k] = get(w, row, lane);
      } else {
        const Word value = words_[w][row].get(lane);
        std::memcpy(static_cast<void*>(target + k), &value, sizeof value);
      }
    };
    cover(wanted, word,
          [&](int step, int k) __attribute__((always_inline)) { target[k] = get(step, row, lane); });
  }

  /// `set` merges into a word, so packed words need a value first. So do any that are read but not loaded.
  YOKE_INLINE void clear(bool has_gaps) {
    if (per_word > 1 || has_gaps) std::memset(static_cast<void*>(words_), 0, sizeof words_);
  }

 private:
  using Triple = std::array<std::uint8_t, 3>;
  static constexpr bool is_triple = sizeof(T) == sizeof(Triple);
  static constexpr int per_word =
      sizeof(T) <= 2 && std::endian::native == std::endian::little ? 4 / sizeof(T) : 1;
  using Bits = Unsigned<sizeof(T)>;
  using Word = std::conditional_t<per_word == 1 && !is_triple, T, std::uint32_t>;

  YOKE_INLINE static unsigned shift(int step) {
    return static_cast<unsigned>(step) % per_word * (32 / per_word);
  }

  // Calls word(w, k) for the whole words in some steps, and single(step, k) for the rest. k counts from the
  // first of them.
  YOKE_INLINE static void cover(Span steps, auto word, auto single) {
    if (steps.size() == Steps) {
      YOKE_UNROLL
      for (int w = 0; w < Steps / per_word; ++w) word(w, w * per_word);
      return;
    }
    const auto first = static_cast<int>(steps.first);
    const auto end = static_cast<int>(steps.end);
    const int whole_end = end / per_word;
    int step = first;
    for (; step < end && step % per_word != 0; ++step) single(step, step - first);
    if (step == end) return;
    YOKE_ROLLED
    for (int w = step / per_word; w < whole_end; ++w) word(w, w * per_word - first);
    for (step = whole_end * per_word; step < end; ++step) single(step, step - first);
  }

  Lanes<Word, Count> words_[Steps / per_word][Rows];
};

template <int Steps, int Rows, int Count>
class Turned<None, Steps, Rows, Count> {
 public:
  YOKE_INLINE None get(int /*step*/, int /*row*/, int /*lane*/) const { return {}; }
  YOKE_INLINE void clear(bool /*has_gaps*/) {}
};

}  // namespace yoke::detail::cpu
