// Shared work that is bound by arithmetic on both processors. An item follows 64 orbits of x² + c for its own
// number of steps. They are chaotic, so a wrong count or input changes the sum.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "workloads/workload.hpp"
#include "yoke/runtime/share.hpp"

namespace yoke::bench {

struct Orbits {
  static constexpr int count = 64;

  YOKE_HD void operator()(Index item, Slice<const int> steps, Slice<float> sums) const {
    float x[count];
    for (int k = 0; k < count; ++k) x[k] = static_cast<float>((static_cast<int>(item % 997) + k) % 997) / 997;
    for (int step = steps[item]; step > 0; --step) {
      for (float& each : x) each = yoke::fma(each, each, -1.9F);
    }
    float sum = 0;
    for (const float each : x) sum += each;
    sums[item] = sum;
  }
};

namespace {

YOKE_BENCH_CLONES void follow_orbits(Chunk chunk, Slice<const int> steps, Slice<float> sums) {
  for (Index item = chunk.first; item < chunk.end; ++item) Orbits()(item, steps, sums);
}

// `weight(place)` is an item's relative cost, by its place in the range, from 0 to 1.
std::vector<int> steps_of(const Setup& setup, double (*weight)(double)) {
  std::vector<double> weights(static_cast<std::size_t>(setup.rows));
  for (std::size_t k = 0; k < weights.size(); ++k)
    weights[k] = weight(static_cast<double>(k) / static_cast<double>(setup.rows));
  const double scale =
      static_cast<double>(setup.rows * setup.columns) / std::reduce(weights.begin(), weights.end());
  std::vector<int> steps(weights.size());
  std::ranges::transform(weights, steps.begin(),
                         [&](double each) { return static_cast<int>(std::lround(each * scale)); });
  return steps;
}

class SharedOrbits final : public Workload {
 public:
  SharedOrbits(const Setup& setup, double (*weight)(double))
      : setup_(setup),
        steps_(setup, steps_of(setup, weight)),
        sums_(setup, std::vector<float>(steps_.host().size())) {}

  Report run(const Context& context) override {
    Bodies<const int, float> bodies = each_item(Orbits{});
    bodies.cpu = follow_orbits;
    return share(context, {.name = "orbits", .items = setup_.rows},
                 uses(reads(steps_.view()), writes(sums_.view())), bodies);
  }

  void run_plain() override {
    const Interval all{0, setup_.rows};
    follow_orbits({all}, {all, steps_.host().data()}, {all, sums_.host().data()});
    sums_.push(setup_.context);
  }

  double take_answer() override {
    sums_.pull(setup_.context);
    const double answer = checksum(sums_.host());
    std::ranges::fill(sums_.host(), 0.0F);
    sums_.push(setup_.context);
    return answer;
  }

 private:
  Setup setup_;
  Placed<int> steps_;
  Placed<float> sums_;
};

}  // namespace

std::unique_ptr<Workload> even_orbits(const Setup& setup) {
  return std::make_unique<SharedOrbits>(setup, [](double /*place*/) { return 1.0; });
}

std::unique_ptr<Workload> rising_orbits(const Setup& setup) {
  return std::make_unique<SharedOrbits>(setup, [](double place) { return std::pow(100.0, place); });
}

// Of 64 patches, 8 are costly: some side by side, and one at the very end.
std::unique_ptr<Workload> patchy_orbits(const Setup& setup) {
  return std::make_unique<SharedOrbits>(setup, [](double place) {
    constexpr std::uint64_t costly = 0x8004'0060'0210'0808;
    return (costly >> static_cast<int>(place * 64) & 1) != 0 ? 100.0 : 1.0;
  });
}

}  // namespace yoke::bench
