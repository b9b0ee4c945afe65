// A thread reads each entry once, 8 or 12 bytes, and one element of x for it.
#include <algorithm>
#include <array>

#include "jobs/arrays/vectors.hpp"
#include "jobs/spmv/slices.hpp"

namespace yoke::detail::slicing {
namespace {

constexpr Index entries_ahead = 512;

template <class T>
using LaneSums = std::array<T, lanes>;

// In the order of a warp's shuffles.
template <class T>
T total_of(LaneSums<T> sums) {
  for (std::size_t half = lanes / 2; half > 0; half /= 2) {
    for (std::size_t lane = 0; lane < half; ++lane) sums[lane] += sums[lane + half];
  }
  return sums[0];
}

// Of term(0) to term(count - 1), which the lanes take in turn.
template <class T>
T dealt_total(Index count, const auto& term) {
  LaneSums<T> sums{};
  for (Index k = 0; k < count; ++k) sums[static_cast<std::size_t>(k) % lanes] += term(k);
  return total_of(sums);
}

template <class T>
void store_rows(const std::int32_t* rows, const T* sums, T* y) {
  for (int lane = 0; lane < lanes; ++lane) {
    if (rows[lane] >= 0) y[rows[lane]] = sums[lane];
  }
}

template <class T>
LaneSums<T> lane_sums(const Slices<T>& slices, Index slice, const T* x) {
  LaneSums<T> sums{};
  for (Index k = slices.starts[slice], end = slices.starts[slice + 1]; k < end; k += lanes) {
    const std::int32_t* indices = slices.indices + k;
    const T* values = slices.values + k;
    for (int lane = 0; lane < lanes; lane += 16) __builtin_prefetch(indices + entries_ahead + lane);
    for (int lane = 0; lane < lanes; lane += 64 / int{sizeof(T)})
      __builtin_prefetch(values + entries_ahead + lane);
    std::int32_t signs = 0;
    for (int lane = 0; lane < lanes; ++lane) signs |= indices[lane];
    if (signs >= 0) {
      for (std::size_t lane = 0; lane < lanes; ++lane) sums[lane] += values[lane] * x[indices[lane]];
      continue;
    }
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const T product = values[lane] * x[std::max(indices[lane], 0)];
      sums[lane] += indices[lane] >= 0 ? product : 0;
    }
  }
  return sums;
}

}  // namespace

template <class T>
void OnCpu<T>::multiply(Isa isa, const Slices<T>& slices, Interval part, const Vectors<T>& vectors) {
  with_isa(isa, [&](auto /*isa*/) {
    for (Index slice = part.first; slice < part.end; ++slice) {
      const LaneSums<T> sums = lane_sums(slices, slice, vectors.x);
      if (slice < slices.segments) {
        vectors.sums[slice] = total_of(sums);
      } else if (vectors.y != nullptr) {
        store_rows(slices.rows_of(slice), sums.data(), vectors.y);
      } else {
        std::ranges::copy(sums, vectors.sums + slices.sums_before(slice));
      }
    }
  });
}

template <class T>
void OnCpu<T>::scatter(const Slices<T>& slices, Interval part, const Vectors<T>& vectors) {
  for (Index slice = part.first; slice < part.end; ++slice)
    store_rows(slices.rows_of(slice), vectors.sums + slices.sums_before(slice), vectors.y);
}

template <class T>
void OnCpu<T>::join(const Slices<T>& slices, Interval long_rows, const Vectors<T>& vectors) {
  for (Index k = long_rows.first; k < long_rows.end; ++k) {
    const Index first = slices.first_segments[k], count = slices.first_segments[k + 1] - first;
    const T* sums = vectors.sums + first;
    vectors.y[slices.rows[k]] = count == 1 ? *sums : dealt_total<T>(count, [=](Index j) { return sums[j]; });
  }
}

template <class T>
bool OnCpu<T>::multiply_rows(const SparseView<T>& matrix, Interval rows, const T* x, T* y) {
  bool is_in_range = true;
  const auto term = [&, indices = matrix.indices.data, values = matrix.values.data,
                     columns = static_cast<std::uint32_t>(matrix.columns)](Index k) {
    if (static_cast<std::uint32_t>(indices[k]) < columns) [[likely]]
      return values[k] * x[indices[k]];
    is_in_range = false;
    return T{};
  };
  for (Index row = rows.first; row < rows.end; ++row) {
    const Index first = matrix.starts.data[row], end = matrix.starts.data[row + 1];
    if (end - first <= longest_short_row) {
      T sum = 0;
      for (Index k = first; k < end; ++k) sum += term(k);
      y[row] = sum;
      continue;
    }
    y[row] = dealt_total<T>(divide_up(end - first, segment_entries), [&](Index segment) {
      const Index own = first + segment * segment_entries;
      return dealt_total<T>(std::min<Index>(segment_entries, end - own),
                            [&](Index k) { return term(own + k); });
    });
  }
  return is_in_range;
}

template struct OnCpu<float>;
template struct OnCpu<double>;

}  // namespace yoke::detail::slicing
