#include "jobs/nbody/units.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace yoke::detail::gravitation {
namespace {

template <class T>
constexpr const char* type_name = sizeof(T) == 4 ? "float32" : "float64";
template <class T>
constexpr const char* remedy = sizeof(T) == 4 ? "use float64" : "use other units";
// Of the greatest mass. The pull of a lesser one could be lost.
template <class T>
constexpr double least_mass = sizeof(T) == 4 ? 0x1p-110 : 0x1p-900;

// The greatest magnitude.
template <class T>
T checked(const char* job, const char* what, const std::vector<T>& values, int each) {
  T greatest = 0;
  for (std::size_t k = 0; k < values.size(); ++k) {
    if (!std::isfinite(values[k]))
      throw Error(fmt::format("{}: the {} of body {} has {}", job, what, Index(k) / each, values[k]));
    greatest = std::max(greatest, std::abs(values[k]));
  }
  return greatest;
}

long double power_above(long double value) { return value > 0 ? std::ldexp(2.0L, std::ilogb(value)) : 1; }

template <class T>
bool fits(long double magnitude) {
  return magnitude == 0 ||
         (magnitude >= std::numeric_limits<T>::min() && magnitude <= std::numeric_limits<T>::max());
}

}  // namespace

template <class T>
Units<T>::Units(const char* job, const Particles<T>& bodies, const Gravity& law, double time_step)
    : job_(job), law_(law), time_step_(time_step) {
  const T heaviest = checked(job, "mass", bodies.masses, 1);
  const long double farthest = checked(job, "position", bodies.positions, bodies.dimensions);
  const long double fastest = checked(job, "velocity", bodies.velocities, bodies.dimensions);
  mass_ = power_above(heaviest);
  length_ = power_above(std::max<long double>({farthest, law.softening, fastest * std::abs(time_step)}));
  for (Index body = 0; body < bodies.size(); ++body) {
    const T mass = bodies.masses.data()[body];
    if (mass < 0) throw Error(fmt::format("{}: body {} has the negative mass {}", job, body, mass));
    if (mass > 0 && mass < least_mass<T> * mass_) {
      throw Error(fmt::format("{}: the mass of body {}, {}, is too small beside {} for {}; make it 0{}", job,
                              body, mass, heaviest, type_name<T>, sizeof(T) == 4 ? ", or use float64" : ""));
    }
  }
  const auto softening = static_cast<T>(law.softening / length_);
  field_ = {.count = bodies.size(),
            // An odd multiple keeps the planes apart in the cache.
            .stride = (divide_up(bodies.size(), column_unit) | 1) * column_unit,
            .dimensions = bodies.dimensions,
            .softening_squared = softening * softening};
}

template <class T>
void Units<T>::pack(const Particles<T>& bodies, const Field<T>& field) const {
  const long double per_mass = 1 / mass_, per_length = 1 / length_;
  for (int plane = 0; plane <= 2 * field.dimensions; ++plane) {
    T* values = field.planes + plane * field.stride;
    std::fill(values + field.count, values + field.stride, plane == 1 ? far<T> : 0);
  }
  for (Index body = 0; body < field.count; ++body) {
    field.masses()[body] = static_cast<T>(bodies.masses.data()[body] * per_mass);
    for (int axis = 0; axis < field.dimensions; ++axis) {
      const auto place = static_cast<std::size_t>(body * field.dimensions + axis);
      field.positions(axis)[body] = static_cast<T>(bodies.positions[place] * per_length);
      field.velocities(axis)[body] = bodies.velocities.empty() ? 0 : bodies.velocities[place];
    }
  }
}

template <class T>
void Units<T>::unpack(const Field<T>& field, Particles<T>& bodies) const {
  for (Index body = 0; body < field.count; ++body) {
    for (int axis = 0; axis < field.dimensions; ++axis) {
      const auto place = static_cast<std::size_t>(body * field.dimensions + axis);
      bodies.positions[place] = static_cast<T>(field.positions(axis)[body] * length_);
      bodies.velocities[place] = field.velocities(axis)[body];
      if (!std::isfinite(bodies.positions[place])) refuse_range(fmt::format("the position of body {}", body));
    }
  }
}

template <class T>
Move Units<T>::move() const {
  const long double kick = mass_ / (length_ * length_) * law_.constant * time_step_ / 2;
  const long double drift = time_step_ / length_;
  if (!fits<T>(std::abs(kick)) || !fits<double>(std::abs(drift))) refuse_range("a step's change in velocity");
  Move move{};
  move.kick = static_cast<double>(kick);
  move.drift = static_cast<double>(drift);
  return move;
}

template <class T>
std::vector<T> Units<T>::accelerations(const Totals& totals) const {
  const long double factor = mass_ / (length_ * length_) * law_.constant;
  std::vector<T> values;
  values.reserve(static_cast<std::size_t>(field_.count * field_.dimensions));
  for (Index body = 0; body < field_.count; ++body) {
    long double greatest = 0;
    for (int axis = 0; axis < field_.dimensions; ++axis) {
      const long double value = factor * totals.of(body, axis);
      greatest = std::max(greatest, std::abs(value));
      values.push_back(static_cast<T>(value));
    }
    if (!fits<T>(greatest)) refuse_range(fmt::format("the acceleration of body {}, {:.3g},", body, greatest));
  }
  return values;
}

template <class T>
NbodyEnergy Units<T>::energy(const Particles<T>& bodies, const Totals& potentials) const {
  long double kinetic = 0, potential = 0;
  for (Index body = 0; body < field_.count; ++body) {
    const long double mass = bodies.masses.data()[body];
    for (int axis = 0; axis < field_.dimensions; ++axis) {
      const long double speed = bodies.velocities.data()[body * field_.dimensions + axis];
      kinetic += mass * speed * speed / 2;
    }
    potential -= mass * potentials.of(body, 0);
  }
  potential *= mass_ / length_ * law_.constant;
  if (!fits<double>(kinetic) || !fits<double>(-potential)) return {std::nan(""), std::nan("")};
  return {static_cast<double>(kinetic), static_cast<double>(potential)};
}

template <class T>
void Units<T>::refuse(Fault fault, const Particles<T>& bodies) const {
  const Index body = static_cast<Index>(fault) % field_.count,
              event = static_cast<Index>(fault) / field_.count;
  if (static_cast<Cause>(event % 2) == Cause::too_far) {
    throw Error(
        fmt::format("{}: in step {}, body {} flew too far or too fast for {}; use a shorter time step, "
                    "or more softening",
                    job_, event / 2, body, type_name<T>));
  }
  const char* advice = law_.softening > 0 ? "use more softening" : "use softening";
  if (event / 2 > 0) {
    throw Error(fmt::format("{}: in step {}, body {} came too close to another for {}; {}", job_, event / 2,
                            body, type_name<T>, advice));
  }
  std::pair nearest(std::numeric_limits<long double>::infinity(), body);
  for (Index other = 0; other < field_.count; ++other) {
    const T *a = bodies.positions.data() + body * field_.dimensions,
            *b = bodies.positions.data() + other * field_.dimensions;
    long double square = 0;
    for (int axis = 0; axis < field_.dimensions; ++axis)
      square += std::pow(static_cast<long double>(a[axis]) - b[axis], 2);
    if (other != body) nearest = std::min(nearest, {square, other});
  }
  if (nearest.first == 0)
    throw Error(
        fmt::format("{}: bodies {} and {} are at the same place; {}", job_, body, nearest.second, advice));
  throw Error(fmt::format(
      "{}: bodies {} and {} are {:.3g} apart, which is too close for {} in a system of size {:.3g}; {}", job_,
      body, nearest.second, std::sqrt(nearest.first), type_name<T>, length_, advice));
}

template <class T>
void Units<T>::refuse_range(const std::string& what) const {
  throw Error(fmt::format("{}: {} is out of the range of {}; {}", job_, what, type_name<T>, remedy<T>));
}

template class Units<float>;
template class Units<double>;

}  // namespace yoke::detail::gravitation
