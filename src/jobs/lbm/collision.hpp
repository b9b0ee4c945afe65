// D3Q19's directions, and what happens in one cell: BGK relaxation with the force term of "Discrete lattice
// effects on the forcing term in the lattice Boltzmann method".
//
// A population is kept as its difference from that of fluid at rest, which leaves a float's digits for the
// flow. `V` is a number, or a vector of them. The order of the operations is fixed, so all devices get the
// same bits.
#pragma once

#include <array>

#include "yoke/core/math.hpp"

namespace yoke::detail::lbm {

inline constexpr int directions = 19;
/// Those from `first_forward` go to the next layer, and the five after them to the layer before.
inline constexpr int first_forward = 9, first_backward = 14;

/// The axes are along a row, across the rows of a layer, and across the layers.
YOKE_HD constexpr int component(int direction, int axis) {
  constexpr int table[3][directions] = {{0, 1, -1, 0, 0, 1, -1, 1, -1, 0, 1, -1, 0, 0, 0, -1, 1, 0, 0},
                                        {0, 0, 0, 1, -1, 1, -1, -1, 1, 0, 0, 0, 1, -1, 0, 0, 0, -1, 1},
                                        {0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1}};
  return table[axis][direction];
}

YOKE_HD constexpr int opposite(int direction) {
  if (direction >= first_forward) return direction + (direction < first_backward ? 5 : -5);
  return direction == 0 ? 0 : direction + (direction % 2 == 1 ? 1 : -1);
}

YOKE_HD constexpr double weight(int direction) {
  int moves = 0;
  for (int axis = 0; axis < 3; ++axis) moves += component(direction, axis) != 0 ? 1 : 0;
  return moves == 0 ? 1.0 / 3 : moves == 1 ? 1.0 / 18 : 1.0 / 36;
}

/// A bit for each direction whose component along the axis is `sign`.
YOKE_HD constexpr unsigned directions_with(int axis, int sign) {
  unsigned bits = 0;
  for (int direction = 0; direction < directions; ++direction)
    bits |= component(direction, axis) == sign ? 1U << direction : 0;
  return bits;
}

/// Calls `visit.template operator()<direction>()` for each.
template <int Direction = 0, class Visit>
YOKE_HD void each_direction(const Visit& visit) {
  visit.template operator()<Direction>();
  if constexpr (Direction + 1 < directions) each_direction<Direction + 1>(visit);
}

template <class V>
using Populations = std::array<V, directions>;
template <class V>
using Triple = std::array<V, 3>;

template <int Direction, class V>
YOKE_HD V along(const Triple<V>& vector) {
  constexpr int x = component(Direction, 0), y = component(Direction, 1), z = component(Direction, 2);
  constexpr int first = x != 0 ? 0 : y != 0 ? 1 : 2, second = z != 0 ? 2 : y != 0 ? 1 : 0;
  const V start = component(Direction, first) > 0 ? vector[first] : -vector[first];
  if constexpr (first == second) return start;
  return component(Direction, second) > 0 ? start + vector[second] : start - vector[second];
}

template <class V, class U>
YOKE_HD V dot(const Triple<V>& a, const Triple<U>& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

template <class T>
struct Fluid {
  T omega;
  Triple<T> half_force;
  Triple<T> scaled_force;  ///< Times 3 (1 - omega / 2).
  Populations<T> push;     ///< The direction's weight times its part of `scaled_force`.
};

template <class V>
struct Moments {
  V excess;  ///< The density, less 1.
  Triple<V> velocity;
};

/// Far below a sum's own rounding, and far above the denormal numbers that would slow a CPU wherever a
/// disturbance fades into still fluid.
template <class T, class V>
YOKE_HD V flushed(const V& value) {
  constexpr T step = sizeof(T) == 4 ? T(0x1p-30) : T(0x1p-200);
  return (value + step) - step;
}

/// `half_force` is added to the momentum: the velocity is that of the middle of a collision.
template <class T, class V>
YOKE_HD Moments<V> moments_of(const Populations<V>& f, const Triple<T>& half_force) {
  const V excess = flushed<T>(
      (((f[0] + (f[1] + f[2])) + ((f[3] + f[4]) + (f[5] + f[6]))) + ((f[7] + f[8]) + (f[9] + f[14]))) +
      (((f[10] + f[15]) + (f[11] + f[16])) + ((f[12] + f[17]) + (f[13] + f[18]))));
  const V xy = f[5] - f[6], x_y = f[7] - f[8], xz = f[10] - f[15], z_x = f[11] - f[16];
  const V yz = f[12] - f[17], z_y = f[13] - f[18];
  const V inverse = T(1) / (T(1) + excess);
  const auto speed = [&](const V& momentum, int axis) {
    return (flushed<T>(momentum) + half_force[static_cast<std::size_t>(axis)]) * inverse;
  };
  return {
      excess,
      {speed((f[1] - f[2]) + (xy + x_y) + (xz - z_x), 0), speed((f[3] - f[4]) + (xy - x_y) + (yz - z_y), 1),
       speed((f[9] - f[14]) + (xz + z_x) + (yz + z_y), 2)}};
}

/// Relaxes the populations toward equilibrium with these moments, a pair of opposite directions at a time.
template <class T, class V>
YOKE_HD void relax(Populations<V>& f, const Moments<V>& moments, const Fluid<T>& fluid) {
  const Triple<V>& u = moments.velocity;
  const T keep = T(1) - fluid.omega;
  const V density = fluid.omega * (T(1) + moments.excess);
  const V common = (fluid.omega * moments.excess - T(1.5) * density * dot(u, u)) - dot(u, fluid.scaled_force);
  each_direction([&]<int Q>() {
    constexpr T w = T(weight(Q));
    constexpr int back = opposite(Q);
    if constexpr (Q == 0) {
      f[0] = keep * f[0] + w * common;
    } else if constexpr (Q < back) {
      const V speed = along<Q>(u);
      const V odd = speed * (T(3 * weight(Q)) * density) + fluid.push[Q];
      const V even = w * common + (T(1.5) * speed) * (odd + fluid.push[Q]);
      f[Q] = keep * f[Q] + (even + odd);
      f[back] = keep * f[back] + (even - odd);
    }
  });
}

}  // namespace yoke::detail::lbm
