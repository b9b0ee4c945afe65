// Seeded lists of sequences.
#pragma once

#include "support/inputs.hpp"
#include "yoke/core/ragged.hpp"

namespace yoke::test {

/// Of these lengths, with whole numbers from 0 to `high`.
template <class T>
Ragged<T> random_list(const std::vector<Index>& lengths, unsigned seed, std::int64_t high) {
  Ragged<T> list;
  for (const Index length : lengths) list.push_back(random_values<T>(length, seed++, 0, high));
  return list;
}

/// Lengths from `low` to `high`.
inline std::vector<Index> lengths(Index count, unsigned seed, Index low, Index high) {
  return random_values<Index>(count, seed, low, high);
}

}  // namespace yoke::test
