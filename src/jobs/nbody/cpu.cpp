// A few rows at a time go along a tile's columns, which fill the lanes of a vector.
#include <algorithm>
#include <cmath>

#include "jobs/arrays/vectors.hpp"
#include "jobs/nbody/kernels.hpp"

namespace yoke::detail::gravitation {
namespace {

template <class T, class Set>
struct Math {
  using V = Vector<T, 16>;
  static constexpr int terms = 0;

  static void add_product(V& sum, const V& a, const V& b) { sum += a * b; }
  static void spread(V& all, double value) { all = static_cast<T>(value) - V{}; }
  static void guess(V& root, const V& square) {
    V exact{};
    for (std::size_t k = 0; k < sizeof(V) / sizeof(T); ++k) exact[k] = std::sqrt(square[k]);
    root = 1 / exact;
  }
};

#ifdef __x86_64__
template <>
struct Math<float, Avx2> : Avx2 {
  using V = Floats;
  static constexpr int terms = 2;

  YOKE_AVX2 static void spread(V& all, double value) { all = _mm256_set1_ps(static_cast<float>(value)); }
  YOKE_AVX2 static void guess(V& root, const V& square) { root = _mm256_rsqrt_ps(square); }
};

template <>
struct Math<double, Avx2> {
  using V = Vector<double, 32>;
  static constexpr int terms = 0;

  YOKE_AVX2 static void add_product(V& sum, const V& a, const V& b) { sum = _mm256_fmadd_pd(a, b, sum); }
  YOKE_AVX2 static void spread(V& all, double value) { all = _mm256_set1_pd(value); }
  YOKE_AVX2 static void guess(V& root, const V& square) { root = 1 / _mm256_sqrt_pd(square); }
};

template <>
struct Math<float, Avx512> : Avx512 {
  using V = Floats;
  static constexpr int terms = 1;

  YOKE_AVX512 static void spread(V& all, double value) { all = _mm512_set1_ps(static_cast<float>(value)); }
  YOKE_AVX512 static void guess(V& root, const V& square) { root = _mm512_maskz_rsqrt14_ps(0xffff, square); }
};

template <>
struct Math<double, Avx512> {
  using V = Vector<double, 64>;
  static constexpr int terms = 3;

  YOKE_AVX512 static void add_product(V& sum, const V& a, const V& b) { sum = _mm512_fmadd_pd(a, b, sum); }
  YOKE_AVX512 static void spread(V& all, double value) { all = _mm512_set1_pd(value); }
  YOKE_AVX512 static void guess(V& root, const V& square) { root = _mm512_maskz_rsqrt14_pd(0xff, square); }
};
#endif

template <class T, int Bytes>
T sum_of_lanes(const Vector<T, Bytes>& vector) {
  if constexpr (Bytes == 2 * sizeof(T)) {
    return vector[0] + vector[1];
  } else {
    Vector<T, Bytes / 2> halves[2];
    store(halves, vector);
    return sum_of_lanes<T, Bytes / 2>(halves[0] + halves[1]);
  }
}

// For AVX2, g++ would copy a `load` by halves through the stack, which takes five times as long in all.
template <class V>
struct [[gnu::packed, gnu::may_alias]] Loose {
  V value;
};

template <class T, Sum S, int D, class Set>
class Rows {
 public:
  using Own = Math<T, Set>;
  using V = typename Own::V;
  static constexpr int count = Set::registers / 8, lanes = sizeof(V) / sizeof(T);

  Rows(const Field<T>& field, Index first, Index end) : field_(field), first_(first) {
    for (int k = 0; k < count; ++k) {
      const Point<T> point = field.template point<D>(first + k, end);
      for (int axis = 0; axis < D; ++axis) Own::spread(points_[k].at[axis], point.at[axis]);
      Own::spread(points_[k].mass, point.mass);
    }
    Own::spread(softening_squared_, field.softening_squared);
  }

  // The first column's sums are at `returns`, `pitch` apart.
  template <bool OnDiagonal>
  void meet(Interval columns, T* returns, Index pitch) {
    for (Index first = columns.first; first < columns.end; first += lanes, returns += lanes) {
      Point<V> column;
      V column_sums[D], ahead{};
      column.mass = at(field_.masses() + first).value;
      for (int axis = 0; axis < D; ++axis) {
        column.at[axis] = at(field_.positions(axis) + first).value;
        if constexpr (S == Sum::both_ways) column_sums[axis] = at(returns + axis * pitch).value;
      }
      if constexpr (OnDiagonal) {
        for (int lane = 0; lane < lanes; ++lane) ahead[lane] = static_cast<T>(lane);
        ahead += static_cast<T>(first - first_);
      }
#pragma GCC unroll 4
      for (int k = 0; k < count; ++k) {
        interact<S, D, Own>(points_[k], column, softening_squared_, sums_[k], column_sums, [&](V& weight) {
          if constexpr (OnDiagonal) mask_diagonal<S>(weight, static_cast<T>(k), ahead);
        });
      }
      if constexpr (S == Sum::both_ways) {
        for (int axis = 0; axis < D; ++axis) at(returns + axis * pitch).value = column_sums[axis];
      }
    }
  }

  T sum(int row, int component) const { return sum_of_lanes<T, sizeof(V)>(sums_[row][component]); }

 private:
  static Loose<V>& at(T* first) { return *reinterpret_cast<Loose<V>*>(first); }

  const Field<T> field_;
  const Index first_;
  Point<V> points_[count];
  V sums_[count][components(S, D)] = {};
  V softening_squared_;
};

template <class T, Sum S, int D, class Set>
void sum_rows(const Field<T>& field, const Pass& pass, Index block, Index chunk) {
  using Some = Rows<T, S, D, Set>;
  const Interval rows = pass.rows_of(block), columns = pass.columns_of(block, chunk);
  const Index end = std::min(columns.end, round_up(field.count, Some::lanes));
  const auto returns = [&](int axis, Index column) {
    return field.partials + (S == Sum::both_ways ? pass.column_slot(block, axis, column) : 0);
  };
  if constexpr (S == Sum::both_ways) {
    for (int axis = 0; axis < D; ++axis) std::fill(returns(axis, columns.first), returns(axis, end), 0);
  }
  for (Index first = rows.first; first < rows.end; first += Some::count) {
    Some some(field, first, rows.end);
    const Interval diagonal{std::clamp(first / Some::lanes * Some::lanes, columns.first, end),
                            std::clamp(round_up(first + Some::count, Some::lanes), columns.first, end)};
    const Index pitch = pass.columns.size();
    if constexpr (S == Sum::one_way)
      some.template meet<false>({columns.first, diagonal.first}, field.partials, 0);
    some.template meet<true>(diagonal, returns(0, diagonal.first), pitch);
    some.template meet<false>({diagonal.end, end}, returns(0, diagonal.end), pitch);
#pragma GCC unroll 4
    for (int k = 0; k < Some::count; ++k) {
      for (int component = 0; component < components(S, D) && first + k < rows.end; ++component)
        field.partials[pass.row_slot(chunk, component, first + k)] = some.sum(k, component);
    }
  }
}

}  // namespace

template <class T>
void OnCpu<T>::sum_tile(Isa isa, const Field<T>& field, const Pass& pass, Index block, Index chunk) {
  if (pass.columns_of(block, chunk).empty()) return;
  with_sum(pass.sum, field.dimensions, [&]<Sum S, int D>() {
    with_isa(isa, [&]<class Set>(Set /*set*/) { sum_rows<T, S, D, Set>(field, Pass(pass), block, chunk); });
  });
}

template <class T>
void OnCpu<T>::gather(const Field<T>& field, const Pass& pass, Interval bodies) {
  constexpr Index most = 64;
  while (!bodies.empty()) {
    const Index edge = bodies.first < pass.rows.end
                           ? pass.rows_of((bodies.first - pass.rows.first) / pass.height).end
                           : bodies.end;
    const auto count = static_cast<int>(std::min({most, bodies.size(), edge - bodies.first}));
    for (int component = 0; component < pass.components; ++component)
      gravitation::gather<most>(field, pass, component, bodies.first, count);
    bodies.first += count;
  }
}

template <class T>
Fault OnCpu<T>::move(const Field<T>& field, const Move& move, Interval bodies) {
  Fault fault = no_fault;
  for (Index body = bodies.first; body < bodies.end; ++body)
    fault = std::min(fault, move_body(field, move, body));
  return fault;
}

template struct OnCpu<float>;
template struct OnCpu<double>;

}  // namespace yoke::detail::gravitation
