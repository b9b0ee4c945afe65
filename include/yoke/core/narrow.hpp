// The 16-bit numbers that `yoke::narrow()` puts in the place of int. docs/narrow.md is the guide.
//
// Both have the same few operations, so that a rule that compiles for one compiles for the
// other: + - * and comparisons, and yoke::min, max, clamp, where and lookup.
#pragma once

#include "yoke/core/math.hpp"

namespace yoke::detail {

template <class T>
concept Whole = stdlib::is_integral_v<T>;

/// The numbers that a cell is made of.
template <class Number, class Cell>
struct Numbers {
  static_assert(sizeof(Cell) % sizeof(Number) == 0 && alignof(Cell) == alignof(Number),
                "with narrow(), a Cell holds nothing but numbers of the recurrence's type");
  static constexpr int count = sizeof(Cell) / sizeof(Number);  // NOLINT(bugprone-sizeof-expression)

  YOKE_HD static Number get(const Cell& cell, int k) {
    Number number;
    memcpy(static_cast<void*>(&number), reinterpret_cast<const char*>(&cell) + k * sizeof(Number),
           sizeof(Number));
    return number;
  }
  YOKE_HD static void set(Cell& cell, int k, Number number) {
    memcpy(reinterpret_cast<char*>(&cell) + k * sizeof(Number), &number, sizeof(Number));
  }
};

template <class Number, class Cell, class Function>
YOKE_HD Cell each_number(Cell a, const Cell& b, const Function& function) {
  using Parts = Numbers<Number, Cell>;
  for (int k = 0; k < Parts::count; ++k) Parts::set(a, k, function(Parts::get(a, k), Parts::get(b, k)));
  return a;
}

/// One number, for the CPU's vectors. It wraps around, and unlike std::int16_t it is never promoted.
class Narrow {
 public:
  /// What a comparison gives.
  struct Condition {
    bool holds;

    template <class T>
    YOKE_HD auto select(const T& yes, const T& no) const {
      if constexpr (Whole<T>) {
        return Narrow(where(holds, Narrow(yes).value_, Narrow(no).value_));
      } else {
        return each_number<Narrow>(
            yes, no, [this](Narrow a, Narrow b) { return Narrow(where(holds, a.value_, b.value_)); });
      }
    }
    YOKE_HD friend Condition operator!(Condition a) { return {!a.holds}; }
    YOKE_HD friend Condition operator&&(Condition a, Condition b) {
      return {(int{a.holds} & int{b.holds}) != 0};
    }
    YOKE_HD friend Condition operator||(Condition a, Condition b) {
      return {(int{a.holds} | int{b.holds}) != 0};
    }
  };

  Narrow() = default;
  YOKE_HD constexpr Narrow(Whole auto value) : value_(static_cast<stdlib::int16_t>(value)) {}
  YOKE_HD Narrow(Condition condition) : value_(condition.holds) {}
  YOKE_HD stdlib::int16_t value() const { return value_; }

  YOKE_HD friend Narrow operator+(Narrow a, Narrow b) { return a.value_ + b.value_; }
  YOKE_HD friend Narrow operator-(Narrow a, Narrow b) { return a.value_ - b.value_; }
  YOKE_HD friend Narrow operator-(Narrow a) { return -a.value_; }
  YOKE_HD friend Narrow operator*(Narrow a, Narrow b) { return a.value_ * b.value_; }
  YOKE_HD friend Condition operator==(Narrow a, Narrow b) { return {a.value_ == b.value_}; }
  YOKE_HD friend Condition operator!=(Narrow a, Narrow b) { return {a.value_ != b.value_}; }
  YOKE_HD friend Condition operator<(Narrow a, Narrow b) { return {a.value_ < b.value_}; }
  YOKE_HD friend Condition operator>(Narrow a, Narrow b) { return b < a; }
  YOKE_HD friend Condition operator<=(Narrow a, Narrow b) { return {a.value_ <= b.value_}; }
  YOKE_HD friend Condition operator>=(Narrow a, Narrow b) { return b <= a; }

  YOKE_HD Narrow lesser(Narrow other) const { return yoke::min(value_, other.value_); }
  YOKE_HD Narrow greater(Narrow other) const { return yoke::max(value_, other.value_); }
  template <class Table>
  YOKE_HD Narrow entry_of(const Table& table) const {
    return table[value_];
  }

 private:
  stdlib::int16_t value_;
};

// On both unsigned halves of a word. Since sm_90 each is one instruction, and neighbours fuse into DPX ones.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
#define YOKE_PACKED(instruction, intrinsic, plain)               \
  unsigned bits = 0;                                             \
  asm(instruction " %0, %1, %2;" : "=r"(bits) : "r"(a), "r"(b)); \
  return bits
#elif defined(__CUDA_ARCH__)
#define YOKE_PACKED(instruction, intrinsic, plain) return intrinsic(a, b)
#else
#define YOKE_PACKED(instruction, intrinsic, plain)                  \
  const auto each = [](unsigned x, unsigned y) { return (plain); }; \
  return (each(a & 0xFFFF, b & 0xFFFF) & 0xFFFF) | each(a >> 16, b >> 16) << 16
#endif
YOKE_HD unsigned packed_sum(unsigned a, unsigned b) { YOKE_PACKED("add.u16x2", __vadd2, x + y); }
YOKE_HD unsigned packed_min(unsigned a, unsigned b) { YOKE_PACKED("min.u16x2", __vminu2, yoke::min(x, y)); }
YOKE_HD unsigned packed_max(unsigned a, unsigned b) { YOKE_PACKED("max.u16x2", __vmaxu2, yoke::max(x, y)); }
#undef YOKE_PACKED

// Out of the compiler's sight, which would take a term that is known before a loop apart, and add its parts
// in each cell.
YOKE_HD unsigned plain_sum(unsigned a, unsigned b) {
#ifdef __CUDA_ARCH__
  asm("add.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
#else
  return a + b;
#endif
}

/// Two numbers of two different tables in one word, for a GPU's packed instructions.
///
/// Each half is stored plus 32,768, so that the sum of two is a plain 32-bit one, which runs beside the
/// packed instructions. The price is that a low half that overflows spoils the high half too.
class Halves {
  static constexpr unsigned ones = 0x00010001, zeros = 0x80008000;

 public:
  /// Each half of `flags` is 0 or 1. It is the type that says which means true, so that `!` is free.
  template <bool OneIsTrue>
  struct Condition {
    unsigned flags;

    template <class T>
    YOKE_HD auto select(const T& yes, const T& no) const {
      const T& at_one = OneIsTrue ? yes : no;
      const T& at_zero = OneIsTrue ? no : yes;
      if constexpr (Whole<T>) {  // one multiply-add, in which neither half can reach the other
        return of_bits(Halves(at_zero).bits_ + flags * (stored(at_one) - stored(at_zero)));
      } else {
        const unsigned mask = flags * 0xFFFF;
        return each_number<Halves>(at_one, at_zero, [mask](Halves a, Halves b) {
          return of_bits((a.bits_ & mask) | (b.bits_ & ~mask));
        });
      }
    }
    YOKE_HD unsigned truth() const { return OneIsTrue ? flags : flags ^ ones; }
    YOKE_HD Condition<!OneIsTrue> operator!() const { return {flags}; }
    template <bool Other>
    YOKE_HD Condition<true> operator&&(Condition<Other> other) const {
      return Condition<true>{truth() & other.truth()};
    }
    template <bool Other>
    YOKE_HD Condition<true> operator||(Condition<Other> other) const {
      return Condition<true>{truth() | other.truth()};
    }
  };

  Halves() = default;
  YOKE_HD constexpr Halves(Whole auto value) : bits_(stored(value) * ones) {}
  YOKE_HD Halves(int low, int high)
      : bits_((static_cast<stdlib::uint16_t>(low) | static_cast<unsigned>(high) << 16) ^ zeros) {}
  template <bool OneIsTrue>
  YOKE_HD Halves(Condition<OneIsTrue> condition) : bits_(zeros + condition.truth()) {}
  /// From a word whose halves are from 0 to 32,767.
  YOKE_HD static Halves of_naturals(unsigned halves) { return of_bits(halves + zeros); }
  YOKE_HD int half(int which) const { return static_cast<stdlib::int16_t>((bits_ ^ zeros) >> 16 * which); }

  YOKE_HD Halves lesser(Halves other) const { return of_bits(packed_min(bits_, other.bits_)); }
  YOKE_HD Halves greater(Halves other) const { return of_bits(packed_max(bits_, other.bits_)); }

  // A sum is left open to the compiler, which joins it with the `where` that it usually adds.
  YOKE_HD friend Halves operator+(Halves a, Halves b) { return of_bits(a.bits_ + (b.bits_ - zeros)); }
  YOKE_HD friend Halves operator-(Halves a, Halves b) { return of_bits(plain_sum(a.bits_, zeros - b.bits_)); }
  // These are packed, so that they can fuse with a min or a max.
  YOKE_HD friend Halves operator+(Halves a, Whole auto b) {
    return of_bits(packed_sum(a.bits_, Halves(b).bits_ ^ zeros));
  }
  YOKE_HD friend Halves operator-(Halves a, Whole auto b) { return a + (0U - static_cast<unsigned>(b)); }
  YOKE_HD friend Halves operator-(Halves a) { return Halves(0) - a; }
  YOKE_HD friend Halves operator*(Halves a, Halves b) {
    return {a.half(0) * b.half(0), a.half(1) * b.half(1)};
  }
  // One fused instruction, since an input is negated once for many cells.
  YOKE_HD friend Condition<true> operator!=(Halves a, Halves b) {
    return {packed_min(packed_sum(a.bits_, packed_sum(~b.bits_, ones)), ones)};
  }
  YOKE_HD friend Condition<false> operator==(Halves a, Halves b) { return {(a != b).flags}; }
  YOKE_HD friend Condition<true> operator<(Halves a, Halves b) {
    return {packed_min(a.greater(b).bits_ - a.bits_, ones)};
  }
  YOKE_HD friend Condition<true> operator>(Halves a, Halves b) { return b < a; }
  YOKE_HD friend Condition<false> operator<=(Halves a, Halves b) { return {(b < a).flags}; }
  YOKE_HD friend Condition<false> operator>=(Halves a, Halves b) { return b <= a; }

  template <class Table>
  YOKE_HD Halves entry_of(const Table& table) const {
    return {table[half(0)], table[half(1)]};
  }

 private:
  YOKE_HD static constexpr unsigned stored(Whole auto value) {
    return static_cast<stdlib::uint16_t>(value) ^ 0x8000U;
  }
  YOKE_HD static Halves of_bits(unsigned bits) {
    Halves made;
    made.bits_ = bits;
    return made;
  }

  unsigned bits_;
};

}  // namespace yoke::detail
