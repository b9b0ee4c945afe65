// The ready scans' rules, for single numbers and for vectors of them. See yoke/jobs/detail/scan_kernels.hpp.
#pragma once

#include "jobs/arrays/numbers.hpp"
#include "yoke/core/exponential.hpp"
#include "yoke/jobs/detail/scan_kernels.hpp"
#include "yoke/jobs/scan.hpp"

namespace yoke::detail {

/// Integers wrap, so a part's total may overflow where no result does. The first result that does not fit is
/// still the exact one before it plus an element, and that step shows it.
template <class T>
struct SumRule {
  using Value = std::conditional_t<std::is_integral_v<T>, UnsignedOf<T>, T>;
  static constexpr bool can_overflow = std::is_integral_v<T>;
  static constexpr Value identity = static_cast<Value>(-T{});  // minus zero, which changes no sum

  template <class V>
  YOKE_HD V operator()(const V& left, const V& right) const {
    return left + right;
  }
  template <class V>
  YOKE_HD V enter(const V& element) const {
    return element;
  }
  template <class V>
  YOKE_HD V leave(const V& value) const {
    return value;
  }
  /// In the highest bit.
  template <class V>
  YOKE_HD V overflow_bit(const V& before, const V& element, const V& after) const {
    return std::is_signed_v<T> ? (before ^ after) & (element ^ after)
                               : (before & element) | ((before | element) & ~after);
  }
  YOKE_HD auto overflow(Value before, Value element, Value after) const {
    if constexpr (can_overflow) {
      return static_cast<std::make_signed_t<Value>>(overflow_bit(before, element, after));
    } else {
      return 0;
    }
  }
};

/// A minimum or a maximum, as the maximum of signed integers that are in the numbers' order, or its reverse.
/// A NaN is the greatest of them, and minus zero is less than zero, so the operator commutes.
template <class Word, bool IsFloat>
struct ExtremeRule {
  using Value = Word;
  using Float = std::conditional_t<sizeof(Word) == 4, float, double>;
  static constexpr bool can_overflow = false;
  static constexpr Word identity = lowest<Word>;
  Word flipped;  // bits

  template <class V>
  YOKE_HD V operator()(const V& left, const V& right) const {
    return left > right ? left : right;
  }
  template <class V>
  YOKE_HD V enter(const V& element) const {
    if constexpr (IsFloat) {
      const V key = ordered(element) ^ flipped;
      return (element & highest<Word>) > bits_as<Word>(highest<Float>) ? V{} + highest<Word> : key;
    } else {
      return element ^ flipped;
    }
  }
  template <class V>
  YOKE_HD V leave(const V& value) const {
    return IsFloat ? ordered<V>(value ^ flipped) : value ^ flipped;
  }
  YOKE_HD int overflow(Word /*before*/, Word /*element*/, Word /*after*/) const { return 0; }

  template <class V>
  YOKE_HD static V ordered(const V& bits) {
    return bits ^ ((bits >> (8 * sizeof(Word) - 1)) & highest<Word>);
  }
};

/// Calls `visit(rule, first)`, where `first` is an exclusive scan's, in the operator's form.
template <class Visit>
auto with_scan_rule(Number type, ScanOp op, const Visit& visit) {
  return with_number(type, [&]<class T>(T /*zero*/) {
    if (op == ScanOp::sum) return visit(SumRule<T>{}, typename SumRule<T>::Value{});
    using Word = std::make_signed_t<UnsignedOf<T>>;
    const bool is_min = op == ScanOp::min;
    const ExtremeRule<Word, std::is_floating_point_v<T>> rule{(std::is_unsigned_v<T> ? lowest<Word> : 0) ^
                                                              (is_min ? ~Word{} : 0)};
    return visit(rule, rule.enter(bits_as<Word>(is_min ? highest<T> : lowest<T>)));
  });
}

/// In cpu.cpp.
ScanKernels vector_scan_kernels(Number type, ScanOp op, Isa isa);
/// In cuda.cu.
void launch_scan(Number type, ScanOp op, const GpuScan& piece);

}  // namespace yoke::detail
