// Loops that store to places that they have just loaded. In many virtual machines no load may pass a store
// whose address is not yet known, so each step would wait for the last. These load a group's places first.
#pragma once

#include <type_traits>

#include "yoke/core/config.hpp"

namespace yoke::detail {

/// Calls `step(first, count)` for whole groups, and then for single items. `count` is a constant.
template <int Size, class Step>
void in_groups(Index size, const Step& step) {
  Index first = 0;
  for (; first + Size <= size; first += Size) step(first, std::integral_constant<int, Size>());
  for (; first < size; ++first) step(first, std::integral_constant<int, 1>());
}

template <class Place, class Counter>
void count_each(const Place* places, Index size, Counter* counters) {
  in_groups<8>(size, [=]<int Count>(Index first, std::integral_constant<int, Count> /*count*/) {
    Index own[Count];
    for (int k = 0; k < Count; ++k) own[k] = places[first + k];
    for (const Index place : own) ++counters[place];
  });
}

}  // namespace yoke::detail
