// Gravity in f32 on one core against the plain loop of the same form. Then the steps alone, with the bodies
// placed, on the CPU, the GPU and both.
//   cmake --build build --target bench_plain_nbody && build/bench/bench_plain_nbody [BODIES [GPU_SMS]]
#include <algorithm>

#include "jobs/arrays/vectors.hpp"
#include "pair_up.hpp"
#include "workloads/nbody.hpp"

namespace yoke::bench {
namespace {

constexpr Index race_bodies = 8192;
constexpr int runs = 5;
constexpr double run_seconds = 0.3;

void race(const Context& context, const char* name, const Gravity& law) {
  const Particles<float> bodies = plummer_sphere<float>(race_bodies, 1);
  std::vector<float> ours(bodies.positions.size()), plain;
  pair_up(
      std::to_string(race_bodies) + " bodies on one core, " + name,
      [&] { gravity(context, bodies.masses, bodies.view().positions, {ours.data(), race_bodies, 3}, law); },
      "the plain loop",
      [&] { detail::with_isa(context.isa(), [&](auto /*set*/) { plain_gravity(bodies, law, plain); }); },
      runs);
  for (Index body = 0; body < race_bodies; body += 31) {
    const ExactPull exact(bodies, law, body);
    for (const float* found : {ours.data(), plain.data()}) {
      if (!exact.admits(found + 3 * body, gravity_tolerance<float>)) throw Error("an acceleration is wrong");
    }
  }
}

// Interactions a second. The first run warms up, and shows how many steps fill a run.
double step_rate(const Context& context, const Particles<float>& start, const Gravity& law) {
  NbodyOptions options{.steps = 2, .time_step = 1e-4, .gravity = law};
  const auto interactions = static_cast<double>(start.size() * (start.size() - 1));
  Timing rates;
  for (int run = -1; run < runs; ++run) {
    Particles<float> bodies = start;
    const NbodyResult result = nbody(context, bodies.view(), options);
    if (!(std::abs(result.energy_drift) < 1e-3)) throw Error("the energy has drifted");
    const double seconds = result.step_seconds / static_cast<double>(options.steps);
    if (run >= 0) rates.add_value(interactions / seconds);
    options.steps = std::clamp<Index>(static_cast<Index>(run_seconds / seconds), 1, 1000);
  }
  std::printf("  %s: %.1f G interactions/s (%.1f to %.1f)\n",
              std::string(to_string(context.device())).c_str(), 1e-9 * rates.median(), 1e-9 * rates.least(),
              1e-9 * rates.most());
  return rates.median();
}

}  // namespace
}  // namespace yoke::bench

int main(int count, char** words) {
  using namespace yoke;
  return bench::run_races([&] {
    const Context all({.gpu_sms = count > 2 ? std::stoi(words[2]) : 0});
    const Context one_core({.device = Device::cpu, .threads = 1});
    const Index bodies = count > 1 ? std::stoll(words[1]) : all.gpu_problem() ? 16'384 : 262'144;
    const Particles<float> start = plummer_sphere<float>(bodies, 1);
    for (const auto& [name, form] :
         {std::pair("basic", GravityForm::basic), {"reduced", GravityForm::reduced}}) {
      const Gravity law{.softening = 0.01, .form = form};
      bench::race(one_core, name, law);
      std::printf("steps of %s bodies, %s\n", std::to_string(bodies).c_str(), name);
      const double cpu = bench::step_rate(all.on(Device::cpu), start, law);
      if (all.gpu_problem()) continue;
      const double gpu = bench::step_rate(all.on(Device::gpu), start, law);
      const double both = bench::step_rate(all.on(Device::hybrid), start, law);
      std::printf("  efficiency %.2f, gain %.2f\n", both / (cpu + gpu), 1 - std::max(cpu, gpu) / both);
    }
  });
}
