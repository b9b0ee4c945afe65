// One step of a photon, on both processors: the model of Wang, Jacques and Zheng, "MCML: Monte Carlo modeling
// of light transport in multi-layered tissues". Every operation is one that IEEE 754 rounds exactly, so all
// devices agree to the bit. A `tally` is called with a slot and a Word to add to it.
#pragma once

#include <numbers>

#include "jobs/photons/scene.hpp"

namespace yoke::detail::photons {

inline constexpr std::int32_t roulette_weight = unit_weight / 10'000;
inline constexpr std::int32_t roulette_odds = 10;
/// Stands for any greater length, so that no position becomes infinite.
inline constexpr float farthest = 1e20F;
inline constexpr float right_angle = std::numbers::pi_v<float> / 2;

struct Ray {
  float x, y, z;  ///< z is below the top of its own layer, so that a thin layer is resolved at any depth.
  float ux, uy, uz;
};

struct Photon {
  Ray ray;
  Draws counter;
  int layer;
  std::int32_t weight;
  Word absorbed, absorbed_elsewhere;  ///< In all, and before it entered this layer.

  YOKE_HD Word steps() const { return counter.c; }
};

YOKE_HD Photon launched(const Scene& scene, Index number) {
  return {{0, 0, 0, 0, 0, 1}, first_counter(number), scene.first_layer, scene.first_weight, 0, 0};
}

YOKE_HD float root(float x) { return __builtin_sqrtf(x); }
YOKE_HD float magnitude(float x) { return __builtin_fabsf(x); }
YOKE_HD float length(float x, float y) { return root(yoke::fma(x, x, y * y)); }

/// Given in the order of rising powers.
template <class... Rest>
YOKE_HD float polynomial(float x, float first, Rest... rest) {
  if constexpr (sizeof...(Rest) == 0) {
    return first;
  } else {
    return yoke::fma(polynomial(x, rest...), x, first);
  }
}

/// The last bin takes what is beyond it. `place` is above -1.
YOKE_HD int bin_of(float place, int bins) {
  const auto last = static_cast<float>(bins - 1);
  return static_cast<int>(where(place < last, place, last));
}

YOKE_HD int ring_of(const Scene& scene, const Ray& ray) {
  return scene.ring_start(bin_of(length(ray.x, ray.y) * scene.per_radius, scene.radii));
}

YOKE_HD int depth_slot(const Scene& scene, const Ray& ray, float top_bin) {
  return ring_of(scene, ray) + bin_of(yoke::fma(ray.z, scene.per_depth, top_bin), scene.depths);
}

/// From 0 to a right angle. The series is that of the arctangent, for half the difference from 45 degrees.
YOKE_HD float angle_of(float sine, float cosine) {
  const float t = (sine - cosine) / (std::numbers::sqrt2_v<float> + sine + cosine);
  const float series =
      polynomial(t * t, 1, -1.F / 3, 1.F / 5, -1.F / 7, 1.F / 9, -1.F / 11, 1.F / 13, -1.F / 15);
  return yoke::max(yoke::fma(2 * t, series, right_angle / 2), 0.F);
}

YOKE_HD Ray moved(Ray ray, float path) {
  return {yoke::fma(path, ray.ux, ray.x),
          yoke::fma(path, ray.uy, ray.y),
          yoke::fma(path, ray.uz, ray.z),
          ray.ux,
          ray.uy,
          ray.uz};
}

/// To the next interaction, if the layer went on for ever. Free paths have no memory, so a photon that meets
/// a boundary first just draws again.
YOKE_HD Ray hopped(const Ray& ray, float free_path, const Draws& draws) {
  return moved(ray, -yoke::log(draws.for_path()) * free_path);
}

YOKE_HD bool is_inside(const Ray& ray, float thickness) { return (ray.z >= 0) & (ray.z <= thickness); }

/// It is rounded up as often as its fraction says, so that the smallest deposits have no bias.
YOKE_HD std::int32_t deposit_of(std::int32_t weight, float absorbed_part, const Draws& draws) {
  const float exact = static_cast<float>(weight) * absorbed_part;
  const auto whole = static_cast<std::int32_t>(exact);
  return yoke::min(whole + where(draws.for_rounding() < exact - static_cast<float>(whole), 1, 0), weight);
}

/// 1 less the cosine of a deflection by Henyey and Greenstein's law. In this form nothing cancels, at any g.
YOKE_HD float versine_of(float g, float u) {
  const float ratio = (1 - g) / yoke::fma(2 * g, u, 1 - g);
  return yoke::min(2 * ratio * ratio * (1 - u) * yoke::fma(g, u, 1), 2.F);
}

/// Draws a direction about the z axis, and turns it by the rotation that takes the nearer pole to the ray.
YOKE_HD Ray scattered(const Ray& ray, float g, const Draws& draws) {
  const float versine = versine_of(g, draws.for_deflection());
  const float cosine = 1 - versine, sine = root(versine * (2 - versine));
  const float azimuth = (draws.for_azimuth() - 0.5F) * right_angle, square = azimuth * azimuth;
  const float along = polynomial(square, 1, -1.F / 2, 1.F / 24, -1.F / 720, 1.F / 40320);
  const float across = azimuth * polynomial(square, 1, -1.F / 6, 1.F / 120, -1.F / 5040, 1.F / 362880);
  const float radius = where(draws.reverses_azimuth(), -sine, sine);
  const float vx = radius * where(draws.mirrors_azimuth(), across, along);
  const float vy = radius * where(draws.mirrors_azimuth(), along, across);

  const float overlap = yoke::fma(ray.ux, vx, ray.uy * vy);
  const float kept = cosine - overlap / (1 + magnitude(ray.uz));
  const float ux = yoke::fma(kept, ray.ux, vx), uy = yoke::fma(kept, ray.uy, vy);
  const float uz = yoke::fma(cosine, ray.uz, where(ray.uz < 0, overlap, -overlap));
  // A step of Newton's keeps the length at 1 through any number of turns.
  const float scale = yoke::fma(-0.5F, yoke::fma(ux, ux, yoke::fma(uy, uy, uz * uz)), 1.5F);
  return {ray.x, ray.y, ray.z, scale * ux, scale * uy, scale * uz};
}

/// Fresnel's equations for unpolarised light, with the cosines on the two sides, and their fractions cleared.
YOKE_HD bool is_reflected(float ratio, float before, float after, float fate) {
  const float s_sum = yoke::fma(ratio, before, after), p_sum = yoke::fma(ratio, after, before);
  const float s = yoke::fma(ratio, before, -after) * p_sum, p = yoke::fma(ratio, after, -before) * s_sum;
  const float both = s_sum * p_sum;
  return 2 * fate * both * both < yoke::fma(s, s, p * p);
}

/// Takes a ray to the boundary ahead, where it is reflected or refracted. Returns whether it went through.
YOKE_HD bool meet_boundary(Ray& ray, const Medium& medium, float fate) {
  const bool is_down = ray.uz > 0;
  const float boundary = where(is_down, medium.thickness, 0.F), path = (boundary - ray.z) / ray.uz;
  ray = moved(ray, where(magnitude(path) < farthest, path, farthest));
  ray.z = boundary;
  const float ratio = where(is_down, medium.ratio_down, medium.ratio_up);
  if (ratio == 1) return true;
  const float before = magnitude(ray.uz);
  const float square = yoke::fma(ratio * before, ratio * before, (1 - ratio) * (1 + ratio));
  const float after = root(yoke::max(square, 0.F));
  if (square <= 0 || is_reflected(ratio, before, after, fate)) {
    ray.uz = -ray.uz;
    return false;
  }
  ray = {ray.x, ray.y, ray.z, ratio * ray.ux, ratio * ray.uy, where(is_down, after, -after)};
  return true;
}

YOKE_MAY_CALL_HOST
template <class Tally>
YOKE_HD void add_square(Tally& tally, int slot, Word amount) {
  const std::uint64_t square = std::uint64_t{amount} * amount;
  tally(slot, static_cast<Word>(square));
  tally(slot + 1, static_cast<Word>(square >> 32));
}

/// Most steps are an interaction and no more. The others need `settle`.
YOKE_HD bool is_eventful(const Scene& scene, bool has_interacted, std::int32_t weight, Word steps) {
  return !has_interacted | (weight < roulette_weight) | (steps == scene.max_steps);
}

/// The rest of an eventful step: a boundary or the roulette, and perhaps the end. Returns whether it goes on.
YOKE_MAY_CALL_HOST
template <class Tally>
YOKE_HD bool settle(const Scene& scene, const Medium* media, Photon& photon, bool has_interacted, float fate,
                    Tally& tally) {
  Ray& ray = photon.ray;
  const int layer = photon.layer;
  if (has_interacted) {
    if (photon.weight < roulette_weight)
      photon.weight = where(fate * roulette_odds < 1, photon.weight * roulette_odds, 0);
  } else if (meet_boundary(ray, media[layer], fate)) {
    photon.layer += where(ray.uz > 0, 1, -1);
  }
  const bool has_escaped = photon.layer < 0 || photon.layer == scene.layers;
  const bool goes_on = !has_escaped && photon.weight > 0 && photon.steps() < scene.max_steps;
  if (photon.layer != layer || !goes_on) {
    tally(first_layer_slot + layer, photon.absorbed - photon.absorbed_elsewhere);
    photon.absorbed_elsewhere = photon.absorbed;
  }
  if (goes_on) {
    if (photon.layer != layer) ray.z = where(photon.layer > layer, 0.F, media[photon.layer].thickness);
    return true;
  }

  const auto weight = static_cast<Word>(photon.weight);
  add_square(tally, absorbed_squares, photon.absorbed);
  if (has_escaped) {
    const bool is_up = photon.layer < 0;
    const float angle = angle_of(length(ray.ux, ray.uy), magnitude(ray.uz));
    const int first = ring_of(scene, ray) + scene.depths + where(is_up, 0, scene.angles);
    tally(first + bin_of(angle * scene.per_angle, scene.angles), weight);
    add_square(tally, where(is_up, diffuse_squares, transmitted_squares), weight);
  } else {
    tally(unfinished_weight, weight);
  }
  return false;
}

/// Returns whether the photon goes on. The CPU's lanes do the same with no branch before `settle`.
YOKE_MAY_CALL_HOST
template <class Tally>
YOKE_HD bool step(const Scene& scene, const Medium* media, Photon& photon, Tally& tally) {
  const Medium medium = media[photon.layer];
  const Draws draws = philox(photon.counter, scene.seed);
  ++photon.counter.c;
  const Ray ahead = hopped(photon.ray, medium.free_path, draws);
  const bool interacts = is_inside(ahead, medium.thickness);
  if (interacts) {
    const std::int32_t deposit = deposit_of(photon.weight, medium.absorbed_part, draws);
    tally(depth_slot(scene, ahead, medium.top_bin), static_cast<Word>(deposit));
    photon.weight -= deposit;
    photon.absorbed += static_cast<Word>(deposit);
    photon.ray = scattered(ahead, medium.anisotropy, draws);
  }
  return !is_eventful(scene, interacts, photon.weight, photon.steps()) ||
         settle(scene, media, photon, interacts, draws.for_fate(), tally);
}

}  // namespace yoke::detail::photons
