// What comes before the passes of a product: its factors are checked, and its rows weighed by their terms.
#pragma once

#include "jobs/sparse/operands.hpp"
#include "jobs/spgemm/rows.hpp"

namespace yoke::detail::products {

/// For messages.
inline constexpr const char *of_a = "spgemm, in A", *of_b = "spgemm, in B";

bool is_same(const SparsePattern& a, const SparsePattern& b);

/// A matrix that is squared travels once.
template <class T>
Factors<T> placed(Steps& steps, const Factors<T>& factors, Location location) {
  const SparseView<T> a = detail::placed(steps, factors.a, location);
  const bool is_squared = is_same(factors.a, factors.b) && factors.a.values.data == factors.b.values.data;
  return {a, is_squared ? a : detail::placed(steps, factors.b, location)};
}

struct Weights {
  View<const Index> terms_before;  ///< Each row, and the end. It is the steps' memory.
  Index terms;
};

/// On the device that holds both. Throws Error for one that is not well formed.
Weights weigh(Steps& steps, const SparsePattern& a, const SparsePattern& b);

/// Turns sizes, and a zero after them, into the totals before each. Returns the last.
Index accumulate(Steps& steps, View<Index> sizes);

}  // namespace yoke::detail::products
