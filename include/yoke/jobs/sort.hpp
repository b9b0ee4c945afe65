// Sorting numbers. yoke/jobs/sort_by.hpp takes any comparator. docs/arrays.md is the guide.
//
// The arrays are contiguous containers or Views of one size, each on the host or a GPU. Keys are integers or
// floats of 32 or 64 bits. An output may be its own input, but must not overlap any other array.
//
// Equal keys keep their order, and the two zeros are equal. NaNs go last. So every device gives the same
// bits.
#pragma once

#include "yoke/jobs/detail/sort_kernels.hpp"

namespace yoke {

struct SortOptions {
  bool descending = false;
};

struct SortResult {
  Report report;
};

namespace detail {
Report sort(const Context& context, Number type, const SortArrays& arrays, SortOptions options);
}

template <class Keys, class Sorted>
SortResult sort(const Context& context, const Keys& keys, Sorted&& sorted, SortOptions options = {}) {
  using Key = detail::ArrayElement<const Keys>;
  return {detail::sort(context, detail::number_of<Key>(),
                       {detail::raw_input(keys), detail::raw_output<Key>(sorted)}, options)};
}

/// Moves each value with its key. Values are of any trivially copyable type of 4 or 8 bytes.
template <class Keys, class Values, class SortedKeys, class SortedValues>
SortResult sort_pairs(const Context& context, const Keys& keys, const Values& values,
                      SortedKeys&& sorted_keys, SortedValues&& sorted_values, SortOptions options = {}) {
  using Key = detail::ArrayElement<const Keys>;
  using Value = detail::ArrayElement<const Values>;
  static_assert(sizeof(Value) == 4 || sizeof(Value) == 8,
                "values have 4 or 8 bytes; for others, use argsort");
  return {detail::sort(context, detail::number_of<Key>(),
                       {detail::raw_input(keys), detail::raw_output<Key>(sorted_keys),
                        detail::raw_input(values), detail::raw_output<Value>(sorted_values)},
                       options)};
}

/// Writes the keys' indices, each a yoke::Index, in the order that sorts them.
template <class Keys, class Indices>
SortResult argsort(const Context& context, const Keys& keys, Indices&& indices, SortOptions options = {}) {
  return {detail::sort(context, detail::number_of<detail::ArrayElement<const Keys>>(),
                       {detail::raw_input(keys), {}, {}, detail::raw_output<Index>(indices)}, options)};
}

}  // namespace yoke
