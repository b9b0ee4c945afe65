// The loops over lanes vectorise only with -fno-math-errno, because of their square roots.
#include "jobs/photons/cpu.hpp"

#include "jobs/arrays/vectors.hpp"

namespace yoke::detail::photons {
namespace {

// The whole products of the low halves. Compilers do not find these instructions by themselves.
template <class Set>
using Wides = Vector<std::uint64_t, 4 * Set::lanes>;

void multiply(Wides<Baseline>& wides, Word factor) { wides = (wides & 0xffff'ffff) * factor; }

#ifdef __x86_64__
YOKE_AVX2 void multiply(Wides<Avx2>& wides, Word factor) {
  wides = Wides<Avx2>(_mm256_mul_epu32(__m256i(wides), _mm256_set1_epi64x(factor)));
}
YOKE_AVX512 void multiply(Wides<Avx512>& wides, Word factor) {
  wides = Wides<Avx512>(_mm512_maskz_mul_epu32(0xff, __m512i(wides), _mm512_set1_epi64(factor)));
}
#endif

}  // namespace

void OwnTally::hand_over(Interval slots) const {
  for (Index slot = slots.first; slot < slots.end; ++slot) {
    const std::uint64_t amount = lows_[static_cast<std::size_t>(slot)];
    sums_[slot].low += amount;
    if (sums_[slot].low < amount) ++sums_[slot].high;
  }
}

inline Ray Lanes::ray_in(int lane) const {
  const Rows& r = rows_;
  return {r.x[lane], r.y[lane], r.z[lane], r.ux[lane], r.uy[lane], r.uz[lane]};
}

inline Draws Lanes::draws_in(int lane) const {
  return {rows_.a[lane], rows_.b[lane], rows_.c[lane], rows_.d[lane]};
}

inline Photon Lanes::photon_in(int lane) const {
  const Rows& r = rows_;
  return {ray_in(lane),     {r.number_low[lane], r.number_high[lane], r.steps[lane], 0},
          r.layer[lane],    r.weight[lane],
          r.absorbed[lane], r.absorbed_elsewhere[lane]};
}

inline void Lanes::put(int lane, const Photon& photon) {
  Rows& r = rows_;
  const Ray& ray = photon.ray;
  r.x[lane] = ray.x, r.y[lane] = ray.y, r.z[lane] = ray.z;
  r.ux[lane] = ray.ux, r.uy[lane] = ray.uy, r.uz[lane] = ray.uz;
  r.number_low[lane] = photon.counter.a, r.number_high[lane] = photon.counter.b,
  r.steps[lane] = photon.steps();
  r.layer[lane] = photon.layer, r.weight[lane] = photon.weight;
  r.absorbed[lane] = photon.absorbed, r.absorbed_elsewhere[lane] = photon.absorbed_elsewhere;
  const Medium& medium = media_[photon.layer];
  r.thickness[lane] = medium.thickness, r.free_path[lane] = medium.free_path,
  r.top_bin[lane] = medium.top_bin;
  r.absorbed_part[lane] = medium.absorbed_part, r.anisotropy[lane] = medium.anisotropy;
}

// Two neighbouring lanes lie in each 64 bits, and the even and the odd ones go through the rounds apart.
template <class Set>
void Lanes::draw(int lanes) {
  Rows& r = rows_;
  const auto product = [](Wides<Set>& wides, Word factor) { multiply(wides, factor); };
  const auto join = [](Word* to, const Wides<Set>& even, const Wides<Set>& odd) {
    store(to, (even & 0xffff'ffff) | odd << 32);
  };
  for (int k = 0; k < lanes; k += Set::lanes) {
    Wides<Set> a, b, c, d{};
    load(a, r.number_low + k), load(b, r.number_high + k), load(c, r.steps + k);
    Wides<Set> odd_a = a >> 32, odd_b = b >> 32, odd_c = c >> 32, odd_d{};
    philox_rounds(a, b, c, d, scene_.seed, product);
    philox_rounds(odd_a, odd_b, odd_c, odd_d, scene_.seed, product);
    join(r.a + k, a, odd_a), join(r.b + k, b, odd_b), join(r.c + k, c, odd_c), join(r.d + k, d, odd_d);
  }
}

inline void Lanes::hop(int lanes) {
  Rows& r = rows_;
  for (int k = 0; k < lanes; ++k) {
    const Ray ray = ray_in(k), ahead = hopped(ray, r.free_path[k], draws_in(k));
    const bool interacts = is_inside(ahead, r.thickness[k]);
    r.x[k] = where(interacts, ahead.x, ray.x);
    r.y[k] = where(interacts, ahead.y, ray.y);
    r.z[k] = where(interacts, ahead.z, ray.z);
    r.has_interacted[k] = interacts;
  }
}

inline void Lanes::drop(int lanes) {
  Rows& r = rows_;
  const Scene scene = scene_;
  for (int k = 0; k < lanes; ++k) {
    const std::int32_t deposit =
        r.has_interacted[k] * deposit_of(r.weight[k], r.absorbed_part[k], draws_in(k));
    r.slot[k] = depth_slot(scene, ray_in(k), r.top_bin[k]);
    r.deposit[k] = deposit;
    r.weight[k] -= deposit;
    r.absorbed[k] += static_cast<Word>(deposit);
    r.is_eventful[k] = is_eventful(scene, r.has_interacted[k] != 0, r.weight[k], ++r.steps[k]);
  }
}

inline void Lanes::spin(int lanes) {
  Rows& r = rows_;
  for (int k = 0; k < lanes; ++k) {
    const Ray ray = ray_in(k), turned = scattered(ray, r.anisotropy[k], draws_in(k));
    const bool interacts = r.has_interacted[k] != 0;
    r.ux[k] = where(interacts, turned.ux, ray.ux);
    r.uy[k] = where(interacts, turned.uy, ray.uy);
    r.uz[k] = where(interacts, turned.uz, ray.uz);
  }
}

inline void Lanes::settle_all(Interval& numbers) {
  const Rows& r = rows_;
  int eventful[width], count = 0;
  for (int k = 0; k < live_; ++k) {
    tally_(r.slot[k], static_cast<Word>(r.deposit[k]));
    eventful[count] = k;
    count += r.is_eventful[k];
  }
  // From the last, so that a lane which fills a gap has been settled.
  while (count > 0) {
    const int k = eventful[--count];
    Photon photon = photon_in(k);
    if (!settle(scene_, media_, photon, r.has_interacted[k] != 0, draws_in(k).for_fate(), tally_))
      photon = numbers.empty() ? photon_in(--live_) : launched(scene_, numbers.first++);
    put(k, photon);
  }
}

void Lanes::run(Interval& numbers, bool drains) {
  constexpr int most_rounds = 4096;
  with_isa(isa_, [&]<class Set>(Set /*set*/) {
    while (live_ < width && !numbers.empty()) put(live_++, launched(scene_, numbers.first++));
    for (int round = 0; round < most_rounds && (drains ? live_ > 0 : !numbers.empty()); ++round) {
      const auto lanes = static_cast<int>(round_up(live_, Set::lanes));  // the spare ones are never tallied
      draw<Set>(lanes);
      hop(lanes);
      drop(lanes);
      spin(lanes);
      settle_all(numbers);
    }
  });
}

void follow_each(const Scene& scene, const Medium* media, Interval numbers, Sum* sums) {
  const auto tally = [sums](int slot, Word amount) { sums[slot].add(amount); };
  for (Index number = numbers.first; number < numbers.end; ++number) {
    for (Photon photon = launched(scene, number); step(scene, media, photon, tally);) {
    }
  }
}

}  // namespace yoke::detail::photons
