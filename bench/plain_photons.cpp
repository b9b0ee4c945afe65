// Photon transport on one core and on the GPU, against the plain loop on one core: in the made-up skin of
// `yoke bench photons`, or in each run of the .mci files that are named.
//   cmake --build build --target bench_plain_photons && build/bench/bench_plain_photons
#include "workloads/plain_photons.hpp"

#include <numeric>

#include "jobs/arrays/vectors.hpp"
#include "pair_up.hpp"
#include "workloads/photons.hpp"
#include "yoke/io/mcml.hpp"
#include "yoke/jobs/photons.hpp"

namespace yoke::bench {
namespace {

constexpr Index plain_steps = 3'000'000;
constexpr int runs = 5;

// With the instruction set that the job has.
void follow(const Context& context, PlainPhotons& plain, Index photons) {
  detail::with_isa(context.isa(), [&](auto /*set*/) { plain.follow(photons); });
}

// yoke follows `times` as many photons as the plain loop.
void race(const Context& context, const char* where, const io::McmlRun& run, Index photons, Index times) {
  std::optional<PlainPhotons> plain;
  PhotonResult ours;
  const double ratio = pair_up(
      std::to_string(times * photons) + " on " + where,
      [&] { ours = transport_photons(context, run.tissue, {times * photons, 1, run.grid}); },
      std::to_string(photons) + " in the plain loop",
      [&] { follow(context, plain.emplace(run.tissue, run.grid), photons); }, runs);
  const auto count = static_cast<double>(photons);
  const double absorbed = std::reduce(plain->absorbed.begin(), plain->absorbed.end()) / count;
  if (std::abs(absorbed - ours.absorbed.value) > 3 / std::sqrt(count)) throw Error("the two disagree");
  std::printf("  %.1f times its rate\n", ratio * static_cast<double>(times));
}

void race_on_each(const Context& context, const io::McmlRun& run) {
  constexpr Index trial_photons = 2000;
  PlainPhotons trial(run.tissue, run.grid);
  trial.follow(trial_photons);
  std::printf("%s, with %.1f steps a photon\n", run.output_name.c_str(),
              static_cast<double>(trial.steps) / trial_photons);
  const Index photons = plain_steps * trial_photons / trial.steps + 1;
  race(context.on(Device::cpu), "one core", run, photons, 4);
  if (!context.gpu_problem()) race(context.on(Device::gpu), "the GPU", run, photons, 2000);
}

}  // namespace
}  // namespace yoke::bench

int main(int count, char** words) {
  namespace bench = yoke::bench;
  return bench::run_races([&] {
    const yoke::Context context({.threads = 1});
    if (count == 1) bench::race_on_each(context, {"skin", 1, bench::skin_grid, bench::skin()});
    for (int k = 1; k < count; ++k) {
      for (const yoke::io::McmlRun& run : yoke::io::read_mci(words[k]).runs)
        bench::race_on_each(context, run);
    }
  });
}
