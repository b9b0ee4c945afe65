// The tissue and the tallies as the kernels see them.
#pragma once

#include "jobs/arrays/relaxed.hpp"
#include "jobs/photons/draws.hpp"
#include "yoke/runtime/work.hpp"

namespace yoke::detail::photons {

/// Weights are integers, so that a deposit takes from a photon just what it gives to a tally, and sums do not
/// depend on their order.
inline constexpr std::int32_t unit_weight = 1 << 30;

struct alignas(16) Medium {
  float thickness;
  float free_path;  ///< Infinite in a clear layer.
  float absorbed_part;
  float anisotropy;
  float top_bin;               ///< The depth of its top, in bins.
  float ratio_up, ratio_down;  ///< Its refractive index over its neighbour's.
};

/// All tallies are slots of one array: these, then one for each layer, and then the rings. A square takes two
/// slots, for its low and its high 32 bits.
enum Slot : int {
  diffuse_squares = 0,
  transmitted_squares = 2,
  absorbed_squares = 4,
  unfinished_weight = 6,
  first_layer_slot = 7,
};

struct Scene {
  std::uint64_t seed;
  Word max_steps;
  int layers, first_layer;
  std::int32_t first_weight;
  int depths, radii, angles;
  float per_depth, per_radius, per_angle;

  /// A ring has its depths, its angles upward, and its angles downward.
  YOKE_HD int ring_slots() const { return depths + 2 * angles; }
  /// The last ring, which has all beyond it, comes first. So the busiest slots are the lowest.
  YOKE_HD int ring_start(int ring) const {
    return first_layer_slot + layers + where(ring == radii - 1, 0, ring + 1) * ring_slots();
  }
  YOKE_HD int slots() const { return first_layer_slot + layers + radii * ring_slots(); }
};

/// 128 bits, which any thread may add to. A photon adds less than 2^32 to a slot.
struct Sum {
  relaxed::Counter low, high;

  YOKE_HD void add(relaxed::Counter amount) {
    if (relaxed::add(&low, amount) > ~amount) carry();
  }
  YOKE_HD void carry() { relaxed::add(&high, 1); }

  void add(const Sum& other) {
    if (other.low > 0) add(other.low);
    if (other.high > 0) relaxed::add(&high, other.high);
  }

  double value() const { return 0x1p64 * static_cast<double>(high) + static_cast<double>(low); }
};

/// In cuda.cu. It adds to `sums`, which are on the GPU as the media are.
void launch_photons(const Scene& scene, const Medium* media, Interval numbers, Sum* sums, int processors,
                    Stream stream);

}  // namespace yoke::detail::photons
