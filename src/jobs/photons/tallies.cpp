// Scales the sums as MCML does.
#include <cmath>
#include <numbers>

#include "jobs/photons/model.hpp"

namespace yoke::detail::photons {
namespace {

using std::numbers::pi;

class Scaler {
 public:
  Scaler(const PhotonOptions& options, const Scene& scene, std::span<const Sum> sums)
      : grid_(options.grid), scene_(scene), sums_(sums), photons_(static_cast<double>(options.photons)) {}

  /// Of the launched weight.
  double part_in(int slot) const {
    return sums_[static_cast<std::size_t>(slot)].value() / unit_weight / photons_;
  }

  AbsorbedLight absorbed(int layers) const {
    AbsorbedLight light;
    double total = 0;
    for (int layer = 0; layer < layers; ++layer)
      total += light.by_layer.emplace_back(part_in(first_layer_slot + layer));
    static_cast<PhotonFraction&>(light) = fraction(total, absorbed_squares);
    light.by_depth.resize(static_cast<std::size_t>(grid_.depths));
    light.by_radius_and_depth = {grid_.radii, grid_.depths};
    for (int ring = 0; ring < scene_.radii; ++ring) {
      for (int depth = 0; depth < scene_.depths; ++depth) {
        const double density = part_in(scene_.ring_start(ring) + depth) / grid_.depth_step;
        light.by_depth[static_cast<std::size_t>(depth)] += density;
        light.by_radius_and_depth(ring, depth) = density / area_of(ring);
      }
    }
    return light;
  }

  /// Its angles start at `offset` in each ring.
  EscapedLight escaped(int offset, Slot squares) const {
    EscapedLight light;
    light.by_radius.resize(static_cast<std::size_t>(grid_.radii));
    light.by_radius_and_angle = {grid_.radii, grid_.angles};
    const double width = pi / 2 / static_cast<double>(grid_.angles);
    double total = 0;
    for (int bin = 0; bin < scene_.angles; ++bin) {
      const double angle = (bin + 0.5) * width;
      const double projected = 2 * pi * std::sin(2 * angle) * std::sin(width / 2);
      double in_bin = 0;
      for (int ring = 0; ring < scene_.radii; ++ring) {
        const double part = part_in(scene_.ring_start(ring) + offset + bin);
        in_bin += part;
        light.by_radius[static_cast<std::size_t>(ring)] += part / area_of(ring);
        light.by_radius_and_angle(ring, bin) = part / (area_of(ring) * projected);
      }
      light.by_angle.push_back(in_bin / (2 * pi * std::sin(angle) * width));
      total += in_bin;
    }
    static_cast<PhotonFraction&>(light) = fraction(total, squares);
    return light;
  }

 private:
  double area_of(int ring) const { return 2 * pi * (ring + 0.5) * grid_.radius_step * grid_.radius_step; }

  PhotonFraction fraction(double mean, Slot squares) const {
    if (photons_ == 1) return {mean, std::nan("")};
    const double mean_square = (part_in(squares) + 0x1p32 * part_in(squares + 1)) / unit_weight;
    return {mean, std::sqrt(std::max(mean_square - mean * mean, 0.0) / (photons_ - 1))};
  }

  const PhotonGrid& grid_;
  const Scene& scene_;
  std::span<const Sum> sums_;
  double photons_;
};

}  // namespace

PhotonTallies tallies_of(const Tissue& tissue, const PhotonOptions& options, const Model& model,
                         std::span<const Sum> sums) {
  const Scene& scene = model.scene;
  const Scaler scaler(options, scene, sums);
  return {options.photons,
          model.specular,
          scaler.escaped(scene.depths, diffuse_squares),
          scaler.absorbed(static_cast<int>(tissue.layers.size())),
          scaler.escaped(scene.depths + scene.angles, transmitted_squares),
          scaler.part_in(unfinished_weight)};
}

}  // namespace yoke::detail::photons
