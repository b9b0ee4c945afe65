// The lattice Boltzmann method as a textbook has it: collide, then push each population to its neighbour.
// It shares no code with the job, whose tests it serves too.
#pragma once

#include <optional>
#include <vector>

#include "yoke/jobs/lbm.hpp"

namespace yoke::bench {

/// The obstacles must be on the host.
template <class T>
class PlainLbm {
 public:
  using Triple = std::array<T, 3>;

  PlainLbm(const Flow& flow, const std::vector<T>& density, const std::vector<T>& velocity)
      : flow_(flow), collided_(density.size()), streamed_(density.size()) {
    std::size_t q = 0;
    for (int k = 0; k < 27; ++k) {
      const Triple way{T(k % 3 - 1), T(k / 3 % 3 - 1), T(k / 9 - 1)};  // NOLINT(bugprone-integer-division)
      if (dot(way, way) == 3) continue;
      ways_[q] = way;
      weights_[q++] = dot(way, way) == 0 ? T(1) / 3 : dot(way, way) == 1 ? T(1) / 18 : T(1) / 36;
    }
    for (std::size_t cell = 0; cell < density.size(); ++cell) {
      Triple u{};
      for (std::size_t a = 0; a < 3; ++a)
        u[a] = velocity[3 * cell + a] + T(flow.force[a]) / (2 * density[cell]);
      for (q = 0; q < 19; ++q) collided_[cell][q] = equilibrium(q, density[cell], u);
    }
  }

  void step() {
    std::size_t cell = 0;
    for (Index z = 0; z < flow_.size[2]; ++z) {
      for (Index y = 0; y < flow_.size[1]; ++y) {
        for (Index x = 0; x < flow_.size[0]; ++x, ++cell) {
          if (!is_solid(cell)) push(cell, {x, y, z});
        }
      }
    }
    for (cell = 0; cell < collided_.size(); ++cell) {
      if (!is_solid(cell)) collide(cell);
    }
  }

  void fill(std::vector<T>& density, std::vector<T>& velocity) const {
    for (std::size_t cell = 0; cell < collided_.size(); ++cell) {
      const auto [own, u] = is_solid(cell) ? std::pair<T, Triple>() : moments(collided_[cell], T(-0.5));
      density[cell] = own;
      for (std::size_t a = 0; a < 3; ++a) velocity[3 * cell + a] = u[a];
    }
  }

 private:
  using Cell = std::array<T, 19>;  // the opposite of q is 18 - q

  template <class Other>
  static T dot(const Triple& a, const Other& b) {
    return a[0] * T(b[0]) + a[1] * T(b[1]) + a[2] * T(b[2]);
  }
  bool is_solid(std::size_t cell) const {
    return flow_.obstacles.size > 0 && flow_.obstacles.data[cell] != 0;
  }

  T equilibrium(std::size_t q, T density, const Triple& u) const {
    const T along = dot(ways_[q], u);
    return weights_[q] * density * (1 + 3 * along + T(4.5) * along * along - T(1.5) * dot(u, u));
  }

  std::pair<T, Triple> moments(const Cell& f, T force_part) const {
    T density = 0;
    Triple u{};
    for (std::size_t q = 0; q < 19; ++q) {
      density += f[q];
      for (std::size_t a = 0; a < 3; ++a) u[a] += ways_[q][a] * f[q];
    }
    for (std::size_t a = 0; a < 3; ++a) u[a] = (u[a] + force_part * T(flow_.force[a])) / density;
    return {density, u};
  }

  // The fluid cell that lies this way, if there is one.
  std::optional<std::size_t> neighbour(std::array<Index, 3> place, const Triple& way) const {
    for (std::size_t a = 0; a < 3; ++a) {
      place[a] += static_cast<Index>(way[a]);
      if (place[a] >= 0 && place[a] < flow_.size[a]) continue;
      if (!flow_.periodic[a]) return std::nullopt;
      place[a] = place[a] < 0 ? flow_.size[a] - 1 : 0;
    }
    const auto cell =
        static_cast<std::size_t>((place[2] * flow_.size[1] + place[1]) * flow_.size[0] + place[0]);
    return is_solid(cell) ? std::nullopt : std::optional(cell);
  }

  void push(std::size_t cell, const std::array<Index, 3>& place) {
    for (std::size_t q = 0; q < 19; ++q) {
      const Triple& way = ways_[q];
      if (const auto other = neighbour(place, way)) {
        streamed_[*other][q] = collided_[cell][q];
        continue;
      }
      const bool meets_lid =
          way[1] > 0 && place[1] == flow_.size[1] - 1 && neighbour(place, {way[0], 0, way[2]});
      streamed_[cell][18 - q] = collided_[cell][q] - (meets_lid ? 6 * weights_[q] * dot(way, flow_.lid) : 0);
    }
  }

  void collide(std::size_t cell) {
    const T omega = T(1 / (3 * flow_.viscosity + 0.5));
    const Cell& f = streamed_[cell];
    const auto [density, u] = moments(f, T(0.5));
    for (std::size_t q = 0; q < 19; ++q) {
      const T pull = dot(ways_[q], flow_.force);
      const T forcing = weights_[q] * (3 * (pull - dot(u, flow_.force)) + 9 * dot(ways_[q], u) * pull);
      collided_[cell][q] = f[q] + omega * (equilibrium(q, density, u) - f[q]) + (1 - omega / 2) * forcing;
    }
  }

  Flow flow_;
  std::array<Triple, 19> ways_{};
  Cell weights_{};
  std::vector<Cell> collided_, streamed_;
};

}  // namespace yoke::bench
