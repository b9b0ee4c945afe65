// What happens to one body between two sums of forces, on both processors.
#pragma once

#include "jobs/nbody/passes.hpp"

namespace yoke::detail::gravitation {

/// The sums of two devices: the first has those before `first_end`, and the second those from `second_start`.
struct Totals {
  const double *first, *second;
  Index first_end, second_start;
  Index stride;

  YOKE_HD double of(Index body, int component) const {
    const Index place = component * stride + body;
    return (body < first_end ? first[place] : 0) + (body >= second_start ? second[place] : 0);
  }
};

/// What went wrong, as a number that is least for what happened first.
using Fault = unsigned long long;
inline constexpr Fault no_fault = ~Fault{0};
enum class Cause { too_far, too_close };

YOKE_HD Fault fault_of(Index step, Cause cause, Index body, Index count) {
  const Index order = (2 * step + static_cast<int>(cause)) * count + body;
  return static_cast<Fault>(order);
}

/// The half kicks on the two sides of a step's end are rounded apart, so that stopping there changes nothing.
struct Move {
  Totals totals;
  Index step;    ///< Whose positions the totals are for.
  bool closes;   ///< That step, by half a kick.
  bool opens;    ///< The next, by half a kick and a drift.
  double kick;   ///< From a total to half a step's change in velocity.
  double drift;  ///< From a velocity to a step's change in scaled position.
};

/// A NaN is not.
template <class T>
YOKE_HD bool is_within(T value, T limit) {
  return value > -limit && value < limit;
}

template <class T>
YOKE_HD Fault move_body(const Field<T>& field, const Move& move, Index body) {
  Fault fault = no_fault;
  for (int axis = 0; axis < field.dimensions; ++axis) {
    const double change = move.kick * move.totals.of(body, axis);
    T &velocity = field.velocities(axis)[body], &position = field.positions(axis)[body];
    if (move.closes) velocity = static_cast<T>(velocity + change);
    if (move.opens) {
      velocity = static_cast<T>(velocity + change);
      position = static_cast<T>(position + move.drift * velocity);
    }
    if (!is_within(change, highest<double>)) {
      fault = yoke::min(fault, fault_of(move.step, Cause::too_close, body, field.count));
    } else if (!is_within(position, reach<T>) || !is_within(velocity, highest<T>)) {
      fault = yoke::min(fault, fault_of(move.step + (move.opens ? 1 : 0), Cause::too_far, body, field.count));
    }
  }
  return fault;
}

}  // namespace yoke::detail::gravitation
