// Plummer's sphere, by inversion for the radius and by rejection for the speed. It uses only exactly rounded
// operations, and a generator that the standard defines.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <random>

#include "jobs/nbody/passes.hpp"
#include "yoke/jobs/nbody.hpp"

namespace yoke {
namespace {

constexpr double kept_mass = 0.999;                        // the rest would lie very far out
constexpr double core_radius = 3 * std::numbers::pi / 16;  // which makes the energy -1/4

class Sampler {
 public:
  explicit Sampler(std::uint64_t seed) : engine_(seed) {}

  // The mass within r is u³, where u is r / sqrt(1 + r²). So u is the greatest of three uniform numbers.
  double radius() {
    for (;;) {
      const double u = std::max({uniform(), uniform(), uniform()});
      if (u * u * u < kept_mass) return u / std::sqrt(1 - u * u);
    }
  }

  // Its part q of the escape speed has the density q² (1 - q²)^3.5, which is under 0.1.
  double speed(double radius) {
    for (;;) {
      const double q = uniform(), rest = 1 - q * q;
      if (0.1 * uniform() < q * q * rest * rest * rest * std::sqrt(rest))
        return q * std::sqrt(2 / std::sqrt(1 + radius * radius));
    }
  }

  void add_vector(double length, std::vector<double>& values) {
    for (;;) {
      const std::array way{2 * uniform() - 1, 2 * uniform() - 1, 2 * uniform() - 1};
      const double square = way[0] * way[0] + way[1] * way[1] + way[2] * way[2];
      if (square == 0 || square > 1) continue;
      for (const double part : way) values.push_back(length * part / std::sqrt(square));
      return;
    }
  }

 private:
  double uniform() { return static_cast<double>(engine_() >> 11) * 0x1p-53; }

  std::mt19937_64 engine_;
};

template <class T>
std::vector<T> centred(const std::vector<double>& values, double count) {
  std::array<double, 3> sums{};
  for (std::size_t k = 0; k < values.size(); ++k) sums[k % 3] += values[k];
  std::vector<T> result(values.size());
  for (std::size_t k = 0; k < values.size(); ++k) result[k] = static_cast<T>(values[k] - sums[k % 3] / count);
  return result;
}

}  // namespace

template <class T>
Particles<T> plummer_sphere(Index count, std::uint64_t seed) {
  using detail::gravitation::most_bodies;
  if (count < 0 || count > most_bodies)
    throw Error(fmt::format("plummer_sphere: there can be 0 to {} bodies, not {}", most_bodies, count));
  Sampler sampler(seed);
  std::vector<double> positions, velocities;
  for (Index body = 0; body < count; ++body) {
    const double radius = sampler.radius();
    sampler.add_vector(radius * core_radius, positions);
    sampler.add_vector(sampler.speed(radius) / std::sqrt(core_radius), velocities);
  }
  const auto all = static_cast<double>(std::max<Index>(count, 1));
  return {3, std::vector<T>(static_cast<std::size_t>(count), static_cast<T>(1 / all)),
          centred<T>(positions, all), centred<T>(velocities, all)};
}

template Particles<float> plummer_sphere(Index, std::uint64_t);
template Particles<double> plummer_sphere(Index, std::uint64_t);

}  // namespace yoke
