// Result: the least sum of squared differences along a path that pairs each point of two series with some of
// the other's, in order. Method: each cell adds its own difference to the least of its three neighbours.
// Source: "Dynamic Programming Algorithm Optimization for Spoken Word Recognition" (Sakoe and Chiba).
#pragma once

#include "yoke/core/math.hpp"
#include "yoke/table/path.hpp"

namespace yoke::detail {

// Each of these adds to a sum the squared difference of two points.

template <class T>
struct OfNumbers {
  using Cell = T;

  YOKE_HD T plus_difference(T sum, T x, T y) const { return yoke::fma(x - y, x - y, sum); }
};

// Inlined into each of the kernels' rows, this loop takes minutes to compile.
#ifdef __CUDACC__
__host__ __device__
#endif
    __attribute__((noinline)) inline double squared_difference(const double* a, const double* b,
                                                               Index dimensions) {
  double sums[2]{};
  Index k = 0;
  for (; k + 1 < dimensions; k += 2) {
    for (int half = 0; half < 2; ++half)
      sums[half] += (a[k + half] - b[k + half]) * (a[k + half] - b[k + half]);
  }
  if (k < dimensions) sums[0] += (a[k] - b[k]) * (a[k] - b[k]);
  return sums[0] + sums[1];
}

/// Points of any size. The inputs are where they start, in arrays that each device has a copy of.
struct OfPoints {
  using Cell = double;
  struct Arrays {
    const double *a, *b;
  };

  Arrays on_host, on_gpu;
  Index dimensions;

  YOKE_HD double plus_difference(double sum, Index x, Index y) const {
#ifdef __CUDA_ARCH__
    const auto [a, b] = on_gpu;
#else
    const auto [a, b] = on_host;
#endif
    return sum + squared_difference(a + x, b + y, dimensions);
  }
};

/// The least of numbers that are not negative. Such floats sort as their bits do, and a GPU has one
/// instruction for the least of three integers.
template <class T>
YOKE_HD T least_sum(T a, T b, T c) {
#ifdef __CUDA_ARCH__
  if constexpr (stdlib::is_same_v<T, float>)
    return __int_as_float(yoke::min(__float_as_int(a), __float_as_int(b), __float_as_int(c)));
#endif
  return yoke::min(a, b, c);
}

template <class Points>
struct Warping : Points {
  using Cell = typename Points::Cell;
  using Reads = yoke::Reads<west, north_west, north>;

  YOKE_HD Cell outside() const { return highest<Cell>; }
  YOKE_HD Cell border(Index i, Index j) const { return i + j == 0 ? 0 : outside(); }
  YOKE_HD Cell operator()(const auto& at, auto x, auto y) const {
    return this->plus_difference(least_sum(at.west(), at.north_west(), at.north()), x, y);
  }
};

template <class Points>
struct TracedWarping : Warping<Points> {
  using Cell = typename Points::Cell;

  bool is_search;  ///< Whether the path may start in any column.

  YOKE_HD Cell border(Index i, Index j) const {
    return i == 0 && (j == 0 || is_search) ? 0 : this->outside();
  }

  Origin origin(const auto& at, Cell cell, int /*part*/, auto /*x*/, auto /*y*/) const {
    if (cell == this->outside()) return no_path;
    const Cell least = least_sum(at.west(), at.north_west(), at.north());
    return came_from(at.north_west() == least ? north_west : at.north() == least ? north : west);
  }
};

}  // namespace yoke::detail
