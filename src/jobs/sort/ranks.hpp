// The order of numbers, as that of unsigned integers.
#pragma once

#include "jobs/arrays/numbers.hpp"
#include "yoke/core/exponential.hpp"
#include "yoke/jobs/sort.hpp"

namespace yoke::detail {

/// A float's bits are in its order once a negative one's are inverted, with the negative NaNs first. Ranks
/// are counted from minus infinity, which wraps those round to the very end.
template <class Word, bool IsFloat>
struct Ranks {
  using Float = std::conditional_t<sizeof(Word) == 4, float, double>;
  static constexpr bool is_float = IsFloat;
  static constexpr Word sign = Word{1} << (8 * sizeof(Word) - 1);
  static constexpr Word nans = (Word{1} << FloatFormat<Float>::fraction_bits) - 1;  // of one sign

  Word flipped;  ///< Bits of a key: a signed integer's sign, and what reverses the order.

  YOKE_HD static bool is_zero(Word key) { return IsFloat && (key & ~sign) == 0; }

  YOKE_HD Word rank(Word key) const {
    const Word bits = is_zero(key) ? 0 : key ^ flipped;
    return IsFloat ? (bits ^ (sign | (0 - bits / sign))) - nans : bits;
  }

  /// A zero comes back with either sign.
  YOKE_HD Word key(Word rank) const {
    const Word bits = rank + nans;
    return (IsFloat ? bits ^ (sign | (bits / sign - 1)) : rank) ^ flipped;
  }
};

/// The cells of a histogram of ranks. The first and the last also have all that is beyond them.
template <class Word>
struct Cells {
  Word low, high;
  int shift;

  YOKE_HD std::uint32_t of(Word rank) const {
    return static_cast<std::uint32_t>((yoke::clamp(rank, low, high) - low) >> shift);
  }
};

/// A block on a GPU that is in the order of its bins, and where each bin's run goes in page-locked memory.
struct GpuRuns {
  const void* from;
  void* to;
  Index element_bytes, bins;
  const Index *starts, *places;  ///< In `from`, with one more for the end, and in `to`.
  Stream stream;
};

struct KeyOrder {
  Number type;
  bool descending;
  Index value_bytes;
};

template <class Visit>
auto with_ranks(const KeyOrder& order, const Visit& visit) {
  return with_number(order.type, [&]<class T>(T /*zero*/) {
    using Word = UnsignedOf<T>;
    using Own = Ranks<Word, std::is_floating_point_v<T>>;
    const Word reverse = !order.descending ? 0 : std::is_integral_v<T> ? ~Word{} : Own::sign;
    return visit(Own{reverse ^ (std::is_integral_v<T> && std::is_signed_v<T> ? Own::sign : 0)});
  });
}

/// In cpu.cpp.
void sort_numbers(const KeyOrder& order, Isa isa, void* keys, void* values, Index size);
/// In splitters.cpp.
Binning split_numbers(const KeyOrder& order, Isa isa, void* sample, Index size, Index bins);
/// In partition.cu.
void launch_bin_count(const KeyOrder& order, Cells<std::uint64_t> cells, Index bins, const GpuCount& piece);
void launch_run_copies(const GpuRuns& runs);
/// In cuda.cu.
Index radix_sort_scratch_bytes(const KeyOrder& order, Index size);
void launch_radix_sort(const KeyOrder& order, const GpuSort& piece);

}  // namespace yoke::detail
