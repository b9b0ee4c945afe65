// The lattice in memory, and its walls.
//
// A layer has a plane for each direction, so neighbouring cells are neighbours in memory, and the five planes
// that the next layer reads are one run of bytes. The state is the populations just after a collision.
#pragma once

#include "jobs/lbm/collision.hpp"
#include "jobs/slabs/stencil.hpp"

namespace yoke::detail::lbm {

/// A cell's bit for a direction says that what comes in along it has bounced off a wall or an obstacle. That
/// of direction 0 says that the cell is solid.
using Links = unsigned;
inline constexpr Links solid = 1;

template <class T>
struct Lattice {
  int columns, rows;
  Index layers;
  int pitch, plane;  ///< In elements: from a row to the next, and from a direction to the next.
  std::array<bool, 3> is_periodic;
  int lid_axis;        ///< 1 or 2. The lid is at its far end.
  Populations<T> lid;  ///< What the lid adds to a population that bounces off it.
  /// For each, the direction with the same course along the lid. Where that one bounces, the lid ends, and
  /// adds nothing. Otherwise a closed box would have a net flow of a sixth of a cell at the lid's speed.
  Populations<int> beside_lid;
  Fluid<T> fluid;

  YOKE_HD Index layer_size() const { return Index{directions} * plane; }

  template <int Axis>
  YOKE_HD Links walls(bool is_first, bool is_last) const {
    constexpr Links onward = directions_with(Axis, 1), back = directions_with(Axis, -1);
    return is_periodic[Axis] ? 0 : (is_first ? onward : 0) | (is_last ? back : 0);
  }
  YOKE_HD Links walls_of_column(int x) const { return walls<0>(x == 0, x == columns - 1); }
};

/// Where one row's cells find their populations, and put the new ones.
template <class T>
struct Row {
  YOKE_HD Row(const Lattice<T>& lattice, const slabs::Pass& pass, Index layer, int row) {
    const Index size = lattice.layer_size(), held = layer - pass.first_layer;
    const bool is_first = layer == 0, is_last = layer == lattice.layers - 1;
    const Index around = pass.wraps ? lattice.layers : 0;
    const T* own = static_cast<const T*>(pass.from) + held * size;
    layers = {own + (is_last ? 1 - around : 1) * size, own, own + (is_first ? around - 1 : -1) * size};
    const int start = row * lattice.pitch, last = (lattice.rows - 1) * lattice.pitch;
    starts = {start == last ? 0 : start + lattice.pitch, start, start == 0 ? last : start - lattice.pitch};
    to = static_cast<T*>(pass.to) + held * size + start;
    obstacles = pass.fixed != nullptr ? static_cast<const Links*>(pass.fixed) + held * lattice.plane + start
                                      : nullptr;
    walls =
        lattice.template walls<1>(start == 0, start == last) | lattice.template walls<2>(is_first, is_last);
    has_lid = !lattice.is_periodic[static_cast<std::size_t>(lattice.lid_axis)] &&
              (lattice.lid_axis == 1 ? start == last : is_last);
  }

  /// The start of the row that a direction's populations come from, and of this row's that go the other way.
  template <int Q>
  YOKE_HD const T* source(const Lattice<T>& lattice) const {
    return layers[1 + component(Q, 2)] + (Q * lattice.plane + starts[1 + component(Q, 1)]);
  }
  template <int Q>
  YOKE_HD const T* mirror(const Lattice<T>& lattice) const {
    return layers[1] + (opposite(Q) * lattice.plane + starts[1]);
  }

  std::array<const T*, 3> layers;  ///< By 1 + a direction's component: the next, its own, and the one before.
  std::array<int, 3> starts;       ///< Of rows in a plane, likewise.
  T* to;
  const Links* obstacles;  ///< Or null.
  Links walls;
  bool has_lid;
};

/// The square of the speed, or infinity if the density is not positive.
template <class T>
YOKE_HD slabs::Gauge gauge_of(const Moments<T>& moments) {
  return slabs::gauge_of(moments.excess > T(-1) ? dot(moments.velocity, moments.velocity) : highest<T>);
}

}  // namespace yoke::detail::lbm
