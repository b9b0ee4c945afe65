// The workloads of gravity, and the plain loops that they are held to.
#pragma once

#include <array>
#include <cmath>

#include "workloads/workload.hpp"
#include "yoke/jobs/nbody.hpp"

namespace yoke::bench {

/// The accelerations in a Plummer sphere of `rows` bodies. A cell is an interaction.
std::unique_ptr<Workload> reduced_gravity(const Setup& setup);
std::unique_ptr<Workload> basic_gravity(const Setup& setup);
std::unique_ptr<Workload> double_gravity(const Setup& setup);

/// The textbook's loops in three dimensions, with a constant of 1.
template <class T>
void plain_gravity(const Particles<T>& bodies, const Gravity& law, std::vector<T>& accelerations) {
  accelerations.assign(bodies.positions.size(), 0);
  const T *masses = bodies.masses.data(), *x = bodies.positions.data();
  T* a = accelerations.data();
  const auto softening_squared = static_cast<T>(law.softening * law.softening);
  const auto loop = [&]<bool IsReduced>() {
    for (Index i = 0, count = bodies.size(); i < count; ++i) {
      const T own[3] = {x[3 * i], x[3 * i + 1], x[3 * i + 2]}, mass = masses[i];
      T sum[3] = {};
      for (Index j = IsReduced ? i + 1 : 0; j < count; ++j) {
        if (j == i) continue;
        const T d[3] = {x[3 * j] - own[0], x[3 * j + 1] - own[1], x[3 * j + 2] - own[2]};
        const T square = d[0] * d[0] + d[1] * d[1] + d[2] * d[2] + softening_squared;
        const T weight = 1 / (square * std::sqrt(square)), pull = weight * masses[j], back = weight * mass;
        for (int k = 0; k < 3; ++k) sum[k] += pull * d[k];
        for (int k = 0; k < 3 && IsReduced; ++k) a[3 * j + k] -= back * d[k];
      }
      for (int k = 0; k < 3; ++k) a[3 * i + k] += sum[k];
    }
  };
  law.form == GravityForm::reduced ? loop.template operator()<true>() : loop.template operator()<false>();
}

/// One body's acceleration, from the definition.
struct ExactPull {
  template <class T>
  ExactPull(const Particles<T>& bodies, const Gravity& law, Index body) : dimensions(bodies.dimensions) {
    const ParticlesView<const T> all = bodies.view();
    for (Index other = 0; other < bodies.size(); ++other) {
      if (other == body) continue;
      std::array<double, 3> apart{};
      double square = law.softening * law.softening;
      for (int k = 0; k < dimensions; ++k) {
        const double part = double{all.positions(other, k)} - all.positions(body, k);
        apart.at(static_cast<std::size_t>(k)) = part;
        square += part * part;
      }
      const double pull = law.constant * all.masses.data[other] / square;
      for (std::size_t k = 0; k < 3; ++k) sum[k] += pull * apart[k] / std::sqrt(square);
      magnitudes += pull;
    }
  }

  /// Whether each component is within this part of the summed magnitudes. A NaN is not.
  template <class T>
  bool admits(const T* acceleration, double tolerance) const {
    for (int k = 0; k < dimensions; ++k) {
      if (!(std::abs(acceleration[k] - sum.at(static_cast<std::size_t>(k))) <= tolerance * magnitudes))
        return false;
    }
    return true;
  }

  int dimensions;
  std::array<long double, 3> sum{};
  double magnitudes = 0;
};

/// As docs/nbody.md states it.
template <class T>
inline constexpr double gravity_tolerance = sizeof(T) == 4 ? 1e-5 : 1e-13;

}  // namespace yoke::bench
