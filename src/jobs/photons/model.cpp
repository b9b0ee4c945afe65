#include "jobs/photons/model.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/tissue_checks.hpp"
#include "jobs/photons/physics.hpp"

namespace yoke::detail::photons {
namespace {

constexpr Index most_steps = 100'000'000;

void check(const Tissue& given, const PhotonOptions& options) {
  std::string place;
  try {
    tissue::check_count("the number of photons", options.photons, tissue::most_photons);
    tissue::check_count("max_steps", options.max_steps, most_steps);
    tissue::check_steps(options.grid);
    tissue::check_bins(options.grid);
    tissue::check_count("the number of layers", std::ssize(given.layers), tissue::most_layers);
    place = "above the tissue, ";
    tissue::check_index(given.index_above);
    place = "below the tissue, ";
    tissue::check_index(given.index_below);
    for (std::size_t k = 0; k < given.layers.size(); ++k) {
      place = fmt::format("in layers[{}], ", k);
      tissue::check_layer(given.layers[k]);
    }
  } catch (const Error& error) {
    throw Error("transport_photons: " + place + error.what());
  }
}

double attenuation(const TissueLayer& layer) { return layer.absorption + layer.scattering; }

double head_on_reflectance(double from, double to) {
  const double amplitude = (from - to) / (from + to);
  return amplitude * amplitude;
}

// With all the reflections inside a clear first layer.
double specular_of(double above, const std::vector<TissueLayer>& layers) {
  const double first = head_on_reflectance(above, layers[0].refractive_index);
  if (attenuation(layers[0]) > 0) return first;
  const double second = head_on_reflectance(layers[0].refractive_index, layers[1].refractive_index);
  return first + (1 - first) * (1 - first) * second / (1 - first * second);
}

float length_of(double length) { return static_cast<float>(std::min<double>(length, farthest)); }

std::vector<Medium> media_of(const Tissue& given, const std::vector<TissueLayer>& layers, double depth_step) {
  std::vector<Medium> media;
  double top = 0;
  for (std::size_t k = 0; k < layers.size(); ++k) {
    const TissueLayer& layer = layers[k];
    const double above = k == 0 ? given.index_above : layers[k - 1].refractive_index;
    const double below = k + 1 == layers.size() ? given.index_below : layers[k + 1].refractive_index;
    const double total = attenuation(layer);
    const bool is_clear = total * farthest < 1;
    media.push_back({length_of(layer.thickness), is_clear ? highest<float> : length_of(1 / total),
                     is_clear ? 0 : static_cast<float>(layer.absorption / total),
                     static_cast<float>(layer.anisotropy), length_of(top / depth_step),
                     static_cast<float>(layer.refractive_index / above),
                     static_cast<float>(layer.refractive_index / below)});
    top += layer.thickness;
  }
  return media;
}

}  // namespace

Model model_of(const Tissue& tissue, const PhotonOptions& options) {
  check(tissue, options);
  // Photons start below a clear first layer, so there must be something there.
  std::vector<TissueLayer> layers = tissue.layers;
  const bool starts_clear = attenuation(layers[0]) == 0;
  if (starts_clear && layers.size() == 1) layers.push_back({.refractive_index = tissue.index_below});

  const PhotonGrid& grid = options.grid;
  const double specular = specular_of(tissue.index_above, layers);
  const Scene scene{.seed = options.seed,
                    .max_steps = static_cast<Word>(options.max_steps),
                    .layers = static_cast<int>(layers.size()),
                    .first_layer = starts_clear ? 1 : 0,
                    .first_weight = static_cast<std::int32_t>(std::lround((1 - specular) * unit_weight)),
                    .depths = static_cast<int>(grid.depths),
                    .radii = static_cast<int>(grid.radii),
                    .angles = static_cast<int>(grid.angles),
                    .per_depth = static_cast<float>(1 / grid.depth_step),
                    .per_radius = static_cast<float>(1 / grid.radius_step),
                    .per_angle = static_cast<float>(2 * static_cast<double>(grid.angles) / std::numbers::pi)};
  return {scene, media_of(tissue, layers, grid.depth_step), specular};
}

// A layer holds a photon for a path of a few times its thickness, or for as long as a random walk that has
// `life` steps takes to come back. Less light reaches each layer, by the decay of diffusion theory.
Lives expected_lives(const Tissue& tissue, Index max_steps) {
  const auto most = static_cast<double>(max_steps);
  const double fading = std::log(double{unit_weight} / roulette_weight);
  double steps = 0, light = 1, longest = 0;
  for (const TissueLayer& layer : tissue.layers) {
    steps += 2 * light;
    const double total = attenuation(layer), thickness = length_of(layer.thickness);
    if (total == 0) continue;
    const double life = layer.absorption > 0 ? std::min(fading * total / layer.absorption, most) : most;
    const double trapping = std::max(1.0, std::pow(layer.refractive_index / tissue.index_above, 2));
    const double walk = std::sqrt(life / std::max(1 - layer.anisotropy, 1 / life));
    steps += light * std::min(life, trapping * std::min(2 * total * thickness, 3 * walk));
    light *= std::exp(-thickness * total / walk);
    longest = std::max(longest, life);
  }
  longest = std::min(longest + 2 * static_cast<double>(tissue.layers.size()), most);
  const double mean = std::min(steps, longest);
  return {mean, std::min(longest, 10 * mean + mean * mean / 20)};
}

}  // namespace yoke::detail::photons
