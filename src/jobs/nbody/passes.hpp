// The table of all pairs is cut into passes of rows, and a pass into tiles. Each tile writes its sums to a
// place of its own, and `gather` adds those up in double, in a fixed order. So nothing is atomic, and a run
// repeats to the bit.
#pragma once

#include <vector>

#include "jobs/nbody/pairs.hpp"
#include "yoke/runtime/work.hpp"

namespace yoke::detail::gravitation {

inline constexpr Index most_bodies = Index{1} << 26;

/// A tile's columns start and end at multiples of this.
inline constexpr int column_unit = 128;

/// Lengths are scaled so that the bodies start within 1 of the origin, and masses so that the greatest is
/// about 1. Inverse cubes then stay in range within `reach`. Massless bodies at `far` fill up the tiles.
template <class T>
inline constexpr T reach = sizeof(T) == 4 ? T(0x1p30) : T(0x1p200);
template <class T>
inline constexpr T far = 4 * reach<T>;

/// The scaled bodies in one device's memory, and its room for sums.
template <class T>
struct Field {
  Index count = 0;
  Index stride = 0;  ///< From one plane to the next.
  int dimensions = 0;
  T softening_squared = 0;
  T* planes = nullptr;  ///< The masses, each coordinate, and each component of the velocities.
  T* partials = nullptr;
  double* sums = nullptr;  ///< A plane for each component.

  YOKE_HD T* masses() const { return planes; }
  YOKE_HD T* positions(int axis) const { return planes + (1 + axis) * stride; }
  YOKE_HD T* velocities(int axis) const { return positions(dimensions + axis); }
  Index values() const { return (1 + 2 * dimensions) * stride; }

  /// A body, or from `end` on one that pulls nothing.
  template <int D>
  YOKE_HD Point<T> point(Index body, Index end) const {
    Point<T> point{{-far<T>, 0, 0}, 0};
    if (body >= end) return point;
    for (int k = 0; k < D; ++k) point.at[k] = positions(k)[body];
    point.mass = masses()[body];
    return point;
  }
};

/// A tile is a block of `height` rows by a chunk of `width` columns.
struct Pass {
  Sum sum;
  int components;
  Interval rows, columns;
  Index height, width;
  bool is_first;  ///< Of a device's passes.

  YOKE_HD Index blocks() const { return divide_up(rows.size(), height); }
  YOKE_HD Index chunks() const { return divide_up(columns.size(), width); }

  YOKE_HD Interval rows_of(Index block) const {
    return {rows.first + block * height, yoke::min(rows.first + (block + 1) * height, rows.end)};
  }
  YOKE_HD Index first_column(Index block) const {
    return sum == Sum::one_way ? 0 : rows_of(block).first / column_unit * column_unit;
  }
  /// Empty for a tile that has no pairs.
  YOKE_HD Interval columns_of(Index block, Index chunk) const {
    return {yoke::max(columns.first + chunk * width, first_column(block)),
            yoke::min(columns.first + (chunk + 1) * width, columns.end)};
  }

  /// These are places among the partial sums.
  YOKE_HD Index column_slot(Index block, int component, Index column) const {
    return (block * components + component) * columns.size() + column - columns.first;
  }
  YOKE_HD Index row_slot(Index chunk, int component, Index row) const {
    const Index before = sum == Sum::both_ways ? blocks() * components * columns.size() : 0;
    return before + (chunk * components + component) * rows.size() + row - rows.first;
  }

  Index partials() const { return row_slot(chunks(), 0, rows.first); }

  /// The bodies that it has sums for, of so many.
  YOKE_HD Interval bodies(Index count) const {
    return {rows.first, sum == Sum::both_ways ? count : rows.end};
  }
};

/// For up to `Most` bodies, of which all or none are rows of one block.
template <int Most, class T>
YOKE_HD void gather(const Field<T>& field, const Pass& pass, int component, Index first, int count) {
  double* sums = field.sums + component * field.stride + first;
  double totals[Most] = {};
  const auto add = [&](double sign, Index slot, Index step, Index times) {
    for (const T* from = field.partials + slot; times > 0; --times, from += step) {
      for (int k = 0; k < count; ++k) totals[k] += sign * from[k];
    }
  };
  const Index block = (first - pass.rows.first) / pass.height;
  if (first < pass.rows.end) {
    const Index chunk = (pass.first_column(block) - pass.columns.first) / pass.width;
    add(1, pass.row_slot(chunk, component, first), pass.components * pass.rows.size(), pass.chunks() - chunk);
  }
  if (pass.sum == Sum::both_ways) {
    add(-1, pass.column_slot(0, component, first), pass.components * pass.columns.size(),
        yoke::min(block + 1, pass.blocks()));
  }
  const bool goes_on = pass.sum == Sum::both_ways && !pass.is_first;
  for (int k = 0; k < count; ++k) sums[k] = goes_on ? sums[k] + totals[k] : totals[k];
}

/// How a device wants its passes.
struct Shape {
  Index least_height, most_height;
  Index least_width;
  Index tiles;
  double most_pairs;
  Index most_partials = Index{32} << 20;  ///< Unless one block needs more.
};

Shape cpu_shape();
Shape gpu_shape(int processors, int value_bytes);

/// The partial sums that are enough for any plan.
Index room_for(const Shape& shape, Index count, int dimensions);

/// For some rows, of `count` bodies.
std::vector<Pass> plan(const Shape& shape, Sum sum, Interval rows, Index count, int dimensions);

/// How many pairs these rows have.
double pairs_in(Sum sum, Interval rows, Index count);

}  // namespace yoke::detail::gravitation
