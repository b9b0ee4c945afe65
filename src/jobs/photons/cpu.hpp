// Photons on one CPU thread.
#pragma once

#include <vector>

#include "jobs/photons/physics.hpp"
#include "yoke/runtime/context.hpp"

namespace yoke::detail::photons {

/// One thread's part of the sums. It keeps the low 64 bits, and passes on a carry at once.
class OwnTally {
 public:
  OwnTally(Sum* sums, int slots) : sums_(sums), lows_(static_cast<std::size_t>(slots)) {}

  void operator()(int slot, std::uint64_t amount) {
    const std::uint64_t low = lows_[static_cast<std::size_t>(slot)] += amount;
    if (low < amount) [[unlikely]]
      sums_[slot].carry();
  }

  /// Once, when no other thread uses these sums.
  void hand_over(Interval slots) const;

 private:
  Sum* sums_;
  std::vector<std::uint64_t> lows_;
};

/// Photons that take their steps side by side. One that ends makes room for the next, and those that are on
/// their way at the end of a chunk wait for the following one, so the vectors stay full.
class Lanes {
 public:
  Lanes(const Scene& scene, const Medium* media, Sum* sums, Isa isa)
      : scene_(scene), media_(media), isa_(isa), tally_(sums, scene.slots()) {}

  /// Launches all of these. It throws what `check` does, which it calls every millisecond or so.
  void launch(Interval numbers, const std::function<void()>& check) {
    for (run(numbers, false); !numbers.empty(); run(numbers, false)) check();
  }
  /// Follows those that are left to their ends, likewise.
  void drain(const std::function<void()>& check) {
    for (Interval none; live_ > 0; run(none, true)) check();
  }

  const OwnTally& tally() const { return tally_; }

 private:
  static constexpr int width = 64;
  template <class T>
  using Row = T[width];

  void run(Interval& numbers, bool drains);
  template <class Set>
  void draw(int lanes);
  void hop(int lanes);
  void drop(int lanes);
  void spin(int lanes);
  void settle_all(Interval& numbers);
  Ray ray_in(int lane) const;
  Draws draws_in(int lane) const;
  Photon photon_in(int lane) const;
  void put(int lane, const Photon& photon);

  struct alignas(64) Rows {
    Row<float> x, y, z, ux, uy, uz;
    Row<Word> number_low, number_high, steps, absorbed, absorbed_elsewhere;
    Row<std::int32_t> layer, weight;
    Row<float> thickness, free_path, absorbed_part, anisotropy, top_bin;  // of its layer: gathers are slow
    Row<Word> a, b, c, d;                                                 // the step's draws
    Row<std::int32_t> slot, deposit, has_interacted, is_eventful;         // and its outcome
  };

  Rows rows_{};
  Scene scene_;
  const Medium* media_;
  Isa isa_;
  OwnTally tally_;
  int live_ = 0;  // the first lanes
};

/// One photon after another, with no vectors: what a test device runs.
void follow_each(const Scene& scene, const Medium* media, Interval numbers, Sum* sums);

}  // namespace yoke::detail::photons
