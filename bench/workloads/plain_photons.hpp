// Photon transport as textbooks have it: one photon after another, in doubles, with the standard library's
// functions and a cheap generator. It shares no code with the job, for which it is the baseline and the
// check.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <vector>

#include "yoke/core/tissue.hpp"

namespace yoke::bench {

class PlainPhotons {
 public:
  /// Sums of weights, by radius and then by depth or angle.
  std::vector<double> absorbed, diffuse, transmitted;
  double specular = 0;
  Index steps = 0;

  /// A clear first layer must have another below it.
  PlainPhotons(const Tissue& tissue, const PhotonGrid& grid)
      : absorbed(static_cast<std::size_t>(grid.radii * grid.depths)),
        diffuse(static_cast<std::size_t>(grid.radii * grid.angles)),
        transmitted(diffuse),
        grid_(grid),
        layers_(tissue.layers) {
    layers_.insert(layers_.begin(), {.refractive_index = tissue.index_above, .thickness = 0});
    layers_.push_back({.refractive_index = tissue.index_below});
    for (const TissueLayer& layer : layers_) tops_.push_back(tops_.back() + layer.thickness);
    double cosine = 1;
    specular = reflectance(tissue.index_above, layers_[1].refractive_index, 1, cosine);
    if (layers_[1].absorption + layers_[1].scattering > 0) return;
    const double second = reflectance(layers_[1].refractive_index, layers_[2].refractive_index, 1, cosine);
    specular += (1 - specular) * (1 - specular) * second / (1 - specular * second);
    first_layer_ = 2;
  }

  void follow(Index photons) {
    for (Index k = 0; k < photons; ++k) {
      Packet packet{.z = tops_[first_layer_], .weight = 1 - specular, .layer = first_layer_};
      for (; packet.weight > 0; ++steps) step(packet);
    }
  }

 private:
  struct Packet {
    double x = 0, y = 0, z = 0, ux = 0, uy = 0, uz = 1, weight = 0;
    double left = 0;  // of a free path that a boundary has cut short, in mean free paths
    std::size_t layer = 0;
  };

  // Between 0 and 1, from Knuth's 64-bit linear congruence.
  double random() {
    state_ = state_ * 6364136223846793005U + 1442695040888963407U;
    return (static_cast<double>(static_cast<std::int64_t>(state_ >> 12)) + 0.5) * 0x1p-52;
  }

  static double reflectance(double from, double to, double cosine, double& refracted) {
    refracted = cosine;
    if (from == to) return 0;
    const double sine = from / to * std::sqrt(std::max(1 - cosine * cosine, 0.0));
    if (sine >= 1) return 1;
    refracted = std::sqrt(1 - sine * sine);
    const double s = (from * cosine - to * refracted) / (from * cosine + to * refracted);
    const double p = (to * cosine - from * refracted) / (to * cosine + from * refracted);
    return (s * s + p * p) / 2;
  }

  static Index bin(double place, Index bins) {
    return static_cast<Index>(std::min(place, static_cast<double>(bins - 1)));
  }
  Index ring(const Packet& p) const {
    return bin(std::sqrt(p.x * p.x + p.y * p.y) / grid_.radius_step, grid_.radii);
  }

  void step(Packet& p) {
    const TissueLayer& layer = layers_[p.layer];
    const double total = layer.absorption + layer.scattering;
    const double room = p.uz != 0 ? (tops_[p.layer + (p.uz > 0 ? 1 : 0)] - p.z) / p.uz : 1e300;
    if (p.left == 0) p.left = -std::log(random());
    const bool hits = p.left > room * total;
    const double path = hits ? room : p.left / total;
    p.left = hits ? p.left - room * total : 0;
    p.x += path * p.ux, p.y += path * p.uy, p.z += path * p.uz;
    if (hits) return cross(p);

    const double deposit = p.weight * layer.absorption / total;
    absorbed[static_cast<std::size_t>(ring(p) * grid_.depths + bin(p.z / grid_.depth_step, grid_.depths))] +=
        deposit;
    p.weight -= deposit;
    spin(p, layer.anisotropy);
    if (p.weight < 1e-4) p.weight = random() < 0.1 ? 10 * p.weight : 0;
  }

  void spin(Packet& p, double g) {
    const double u = random(), fraction = (1 - g * g) / (1 - g + 2 * g * u);
    const double cosine =
        g == 0 ? 2 * u - 1 : std::clamp((1 + g * g - fraction * fraction) / (2 * g), -1.0, 1.0);
    const double sine = std::sqrt(1 - cosine * cosine), turn = random();
    const double along = std::cos(2 * std::numbers::pi * turn);
    const double across = std::copysign(std::sqrt(1 - along * along), 0.5 - turn);
    if (std::abs(p.uz) > 1 - 1e-12) {
      p.ux = sine * along, p.uy = sine * across, p.uz *= cosine;
      return;
    }
    const double level = std::sqrt(1 - p.uz * p.uz), scale = sine / level, ux = p.ux;
    p.ux = scale * (ux * p.uz * along - p.uy * across) + ux * cosine;
    p.uy = scale * (p.uy * p.uz * along + ux * across) + p.uy * cosine;
    p.uz = p.uz * cosine - sine * along * level;
  }

  void cross(Packet& p) {
    const std::size_t next = p.uz > 0 ? p.layer + 1 : p.layer - 1;
    const double from = layers_[p.layer].refractive_index, to = layers_[next].refractive_index;
    double refracted = 0;
    if (random() < reflectance(from, to, std::abs(p.uz), refracted)) {
      p.uz = -p.uz;
    } else if (next == 0 || next + 1 == layers_.size()) {
      const double angle = std::acos(std::min(refracted, 1.0)) / (std::numbers::pi / 2);
      const Index slot =
          ring(p) * grid_.angles + bin(angle * static_cast<double>(grid_.angles), grid_.angles);
      (next == 0 ? diffuse : transmitted)[static_cast<std::size_t>(slot)] += p.weight;
      p.weight = 0;
    } else {
      p.ux *= from / to, p.uy *= from / to, p.uz = std::copysign(refracted, p.uz);
      p.layer = next;
    }
  }

  PhotonGrid grid_;
  std::vector<TissueLayer> layers_;  // with what is above and below
  std::vector<double> tops_{0};
  std::size_t first_layer_ = 1;
  std::uint64_t state_ = 1;
};

}  // namespace yoke::bench
