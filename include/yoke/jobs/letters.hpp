// Strings of any alphabet, as the jobs on strings take them: bytes, code points or integer tokens.
#pragma once

#include <concepts>

#include "yoke/table/pairs.hpp"

namespace yoke {

/// Any contiguous container or View of whole numbers or characters converts to this, and is not copied.
/// Letters are equal if their values are, taken as unsigned.
struct Letters {
  const void* data = nullptr;
  Index size = 0;
  Index letter_bytes = 1;
  Location location = Location::host();

  Letters() = default;
  template <std::integral T>
  Letters(View<T> view)
      : data(view.data), size(view.size), letter_bytes(sizeof(T)), location(view.location) {}
  template <std::ranges::contiguous_range Range>
  Letters(const Range& range) {
    if constexpr (std::integral<std::ranges::range_value_t<Range>>) {
      *this = Letters(detail::view_of(range));
    } else {
      static_assert(sizeof(Range) == 0,
                    "letters are characters or whole numbers: give each word or token a number");
    }
  }
};

/// What `zipped`, `across`, `one_against` and `within` make of such strings converts to this.
struct LetterPairs {
  template <std::integral X, std::integral Y>
  LetterPairs(const Pairs<X, Y>& pairs) : lists{pairs.kind, pairs.a, pairs.b} {}

  detail::PairLists lists;  ///< For yoke's own use.
};

}  // namespace yoke
