// The Levenshtein distance with one number in a cell: as a plain recurrence, and as a plain loop.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "yoke/jobs/distance.hpp"

namespace yoke::bench {

/// It computes every cell, in one call of `solve`.
DistanceResult cell_distance(const Context& context, View<const char32_t> a, View<const char32_t> b);

template <class Letter>
int plain_levenshtein(const std::vector<Letter>& a, const std::vector<Letter>& b) {
  std::vector<int> above(b.size() + 1);
  std::vector<int> row(b.size() + 1);
  std::iota(above.begin(), above.end(), 0);
  for (const Letter x : a) {
    int west = row[0] = above[0] + 1;
    for (std::size_t j = 0; j < b.size(); ++j) {
      row[j + 1] = west = std::min(std::min(above[j] + (x != b[j]), above[j + 1] + 1), west + 1);
    }
    above.swap(row);
  }
  return above.back();
}

}  // namespace yoke::bench
