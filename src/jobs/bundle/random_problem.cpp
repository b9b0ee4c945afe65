// A made-up problem with the structure of a real one: most tracks are short, and seen by nearby cameras.
#include <fmt/core.h>

#include <algorithm>
#include <numbers>
#include <random>

#include "core/free_memory.hpp"
#include "jobs/bundle/cameras.hpp"
#include "yoke/jobs/bundle.hpp"

namespace yoke {
namespace detail::bundling {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;
constexpr double path_radius = 20, wall_radius = 8;
constexpr double seeing_part = 0.15;  // of the cameras, that could see a point

// The standard's distributions differ between libraries.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : bits_(seed) {}

  double unit() { return static_cast<double>(bits_() >> 11) * 0x1p-53; }
  double within(double reach) { return reach * (2 * unit() - 1); }
  Index below(Index count) { return static_cast<Index>(bits_() % static_cast<std::uint64_t>(count)); }
  Pair normal_pair(double deviation) {
    const double length = deviation * std::sqrt(-2 * std::log(1 - unit())), angle = full_turn * unit();
    return {length * std::cos(angle), length * std::sin(angle)};
  }

 private:
  std::mt19937_64 bits_;
};

void check(const RandomBundleOptions& options) {
  const auto [cameras, points, observations, noise, outliers, seed] = options;
  const Index most = highest<std::int32_t> - 2;
  if (cameras < 2 || points < 1 || std::max({cameras, points, observations}) > most) {
    throw Error(
        fmt::format("a random problem has at least 2 cameras and a point, and at most {} of anything", most));
  }
  if (observations < 2 * points || observations > cameras * points) {
    throw Error(fmt::format("{} cameras and {} points can have {} to {} observations, not {}", cameras,
                            points, 2 * points, cameras * points, observations));
  }
  if (!std::isfinite(noise + outliers) || noise < 0 || outliers < 0 || outliers > 1)
    throw Error("a random problem's noise must be at least 0, and its outliers from 0 to 1");
  if (const auto bytes = static_cast<double>(24 * observations + 28 * points + 200 * cameras);
      !fits_on_host(bytes))
    throw Error(fmt::format("the random problem would need {:.1f} GB of memory", bytes / 1e9));
}

// The building's axis is y, and a camera looks down its own z.
void add_camera(Dice& dice, double bearing, std::vector<double>& cameras) {
  double camera[camera_size] = {
      0, -bearing, 0, 0, 0, 0, 800 + dice.within(200), dice.within(0.05), dice.within(0.01)};
  const double glance[camera_size] = {dice.within(0.1), dice.within(0.1), dice.within(0.2)};
  move_camera(camera, glance, camera);
  const double radius = path_radius + dice.within(3);
  const Triple centre{radius * std::sin(bearing), dice.within(3), radius * std::cos(bearing)};
  const Triple shift = -1 * pose_of(camera).turn(centre);
  std::memcpy(camera + 3, &shift, sizeof shift);
  cameras.insert(cameras.end(), camera, camera + camera_size);
}

// Each has two, and the others go mostly to a few.
std::vector<std::int32_t> draw_lengths(Dice& dice, const RandomBundleOptions& options) {
  std::vector<std::int32_t> lengths(static_cast<std::size_t>(options.points), 2);
  Index open = options.points;  // those from here on are full
  for (Index left = options.observations - 2 * options.points; left > 0; --left) {
    const double place = dice.unit();
    std::int32_t& length =
        lengths.data()[static_cast<Index>(std::pow(place, 1.5) * static_cast<double>(open))];
    if (++length == options.cameras) std::swap(length, lengths.data()[--open]);
  }
  for (Index k = options.points - 1; k > 0; --k)
    std::swap(lengths.data()[k], lengths.data()[dice.below(k + 1)]);
  return lengths;
}

void add_track(Dice& dice, const RandomBundleOptions& options, const std::vector<Pose>& poses, Index length,
               BundleProblem& problem) {
  const auto cameras = static_cast<double>(options.cameras);
  const Index reach = std::clamp<Index>(static_cast<Index>(seeing_part * cameras), length, options.cameras);
  const Index first = dice.below(options.cameras);
  const double bearing =
      full_turn * (static_cast<double>(first) + static_cast<double>(reach - 1) / 2) / cameras +
      dice.within(0.3);
  const double radius = wall_radius + dice.within(3);
  const Triple point{radius * std::sin(bearing), dice.within(5), radius * std::cos(bearing)};
  const auto number = static_cast<std::int32_t>(problem.points.size() / 3);
  problem.points.insert(problem.points.end(), {point.x, point.y, point.z});
  for (Index k = 0; k < length; ++k) {  // one camera from each stretch of those that could see it
    const Index from = k * reach / length, to = (k + 1) * reach / length;
    const Index camera = (first + from + dice.below(to - from)) % options.cameras;
    const Pair error = dice.normal_pair(dice.unit() < options.outliers ? 40 : options.noise);
    const Pair pixel = Sight(poses.data()[camera], point, {0, 0}, {}).residual + error;
    problem.camera_indices.push_back(static_cast<std::int32_t>(camera));
    problem.point_indices.push_back(number);
    problem.pixels.insert(problem.pixels.end(), {pixel.x, pixel.y});
  }
}

void disturb(Dice& dice, BundleProblem& problem) {
  constexpr double reaches[camera_size] = {0.01, 0.01, 0.01, 0.2, 0.2, 0.2, 10, 0.01, 0.002};
  for (std::size_t k = 0; k < problem.cameras.size(); ++k)
    problem.cameras[k] += dice.within(reaches[k % camera_size]);
  for (double& coordinate : problem.points) coordinate += dice.within(0.2);
}

}  // namespace
}  // namespace detail::bundling

BundleProblem random_bundle_problem(const RandomBundleOptions& options) {
  using namespace detail::bundling;
  check(options);
  Dice dice(options.seed);
  BundleProblem problem;
  std::vector<Pose> poses;
  for (Index k = 0; k < options.cameras; ++k) {
    add_camera(dice, full_turn * static_cast<double>(k) / static_cast<double>(options.cameras),
               problem.cameras);
    poses.push_back(pose_of(problem.cameras.data() + k * camera_size));
  }
  const auto count = static_cast<std::size_t>(options.observations);
  problem.camera_indices.reserve(count);
  problem.point_indices.reserve(count);
  problem.pixels.reserve(2 * count);
  for (const Index length : draw_lengths(dice, options)) add_track(dice, options, poses, length, problem);
  disturb(dice, problem);
  return problem;
}

}  // namespace yoke
