// One turn of the camera round a million cells at 1024 x 1024, on each device, with the time of each step.
//   cmake --build build --target bench_raycast_turn && build/bench/bench_raycast_turn [MULTIPROCESSORS]
#include <fmt/core.h>

#include "pair_up.hpp"
#include "workloads/raycast.hpp"
#include "yoke/jobs/raycast.hpp"

namespace yoke::bench {
namespace {

constexpr Index block_side = 61, image_side = 1024;
constexpr int frames = 12, warm_up_frames = 4, scenes = 3;

std::string milliseconds(const Timing& timing) {
  return fmt::format("{:.2f} ms ({:.2f} to {:.2f})", 1e3 * timing.median(), 1e3 * timing.least(),
                     1e3 * timing.most());
}

// Returns a checksum of all frames.
double turn(const std::string& name, const Context& context, const MeshAndField& block) {
  Timing making, whole, entries, walk;
  std::optional<RaycastScene> scene;
  for (int k = 0; k < scenes; ++k) making.add([&] { scene.emplace(context, block.mesh, block.values); });
  const Buffer<std::uint8_t> pixels(context, 3 * image_side * image_side, Location::host());
  std::vector<double> checksums;
  for (int k = -warm_up_frames; k < frames; ++k) {
    const RaycastResult result =
        scene->render(context, ImageView<std::uint8_t>(pixels.data(), image_side, image_side, 3),
                      {.camera = {.azimuth = OrbitCamera().azimuth + 360.0 * k / frames}});
    if (k < 0) continue;
    whole.add_value(result.report.seconds);
    entries.add_value(result.entry_report.seconds);
    walk.add_value(result.walk_report.seconds);
    checksums.push_back(checksum(std::vector(pixels.data(), pixels.data() + pixels.size())));
  }
  fmt::print("{}: a frame {}, entries {:.2f}, walk {:.2f}; the scene of {} cells {}\n", name,
             milliseconds(whole), 1e3 * entries.median(), 1e3 * walk.median(), scene->cell_count(),
             milliseconds(making));
  return checksum(checksums);
}

void run(int processors) {
  const MeshAndField block = tunnelled_block(block_side);
  const Context context({.gpu_sms = processors});
  const double expected = turn("cpu", context.on(Device::cpu), block);
  if (processors == 0)
    require_answer(turn("one thread", Context({.device = Device::cpu, .threads = 1}), block), expected,
                   "one thread");
  if (context.gpu_problem()) return;
  for (const Device device : {Device::gpu, Device::hybrid}) {
    const std::string name(to_string(device));
    require_answer(turn(name, context.on(device), block), expected, name);
  }
}

}  // namespace
}  // namespace yoke::bench

int main(int count, char** words) {
  return yoke::bench::run_races([&] { yoke::bench::run(count > 1 ? std::stoi(words[1]) : 0); });
}
