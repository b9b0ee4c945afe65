#include "jobs/raycast/shot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

namespace yoke::detail::rays {
namespace {

constexpr Index most_side = 65536;
constexpr double grid_radius = 8e6;       // of the projected sphere: just inside the grid's limit
constexpr double most_extinction = 1e12;  // across the sphere, which leaves a float room for its integrals
constexpr double least_volume = 1e-9;     // so that rounding errors do not show in a flat mesh
constexpr double least_integral = 1e-33;  // of the largest value along the radius

// The extinction is for each cube root of the mesh's volume.
constexpr TransferPoint default_transfer[]{{0, 0.22, 0.25, 0.90, 0.7},
                                           {0.25, 0.10, 0.60, 0.95, 1.2},
                                           {0.5, 0.40, 0.90, 0.75, 2.2},
                                           {0.75, 1.00, 0.82, 0.20, 5},
                                           {1, 1.00, 0.25, 0.10, 10}};

void check_within(const char* name, double value, double least, double most) {
  if (std::isnan(value) || value < least || value > most)
    throw Error(fmt::format("raycast: {} is {}, and must be from {:g} to {:g}", name, value, least, most));
}

// Exact at right angles, so that a view along an axis is just that.
double sine(double degrees) {
  const double rest = std::fmod(degrees, 360);
  return std::fmod(rest, 180) == 0 ? 0 : std::sin(rest * (std::numbers::pi / 180));
}
double cosine(double degrees) { return sine(degrees + 90); }

Lens lens_of(const OrbitCamera& camera, Index height, Index width) {
  check_within("the azimuth", camera.azimuth, -1e9, 1e9);
  check_within("the elevation", camera.elevation, -1e9, 1e9);
  check_within("the zoom", camera.zoom, 1e-3, 1e4);
  check_within("the perspective", camera.perspective, 0, 120);
  for (const double pan : camera.pan) check_within("the pan", pan, -1000, 1000);
  if (std::max(height, width) > most_side)
    throw Error(
        fmt::format("raycast: an image's sides are at most {}, not {} and {}", most_side, width, height));

  const double across = sine(camera.azimuth), along = cosine(camera.azimuth);
  const double up = sine(camera.elevation), out = cosine(camera.elevation);
  const double grid_scale = grid_radius * cosine(camera.perspective / 2);
  const double step =
      2 * grid_radius / camera.zoom / static_cast<double>(std::max<Index>(std::min(height, width), 1));
  const auto axis = [&](Index pixels, double pan) {
    return Axis{static_cast<int>(pixels), pan * grid_scale - step * static_cast<double>(pixels - 1) / 2,
                step};
  };
  return {{-across, along, 0},
          {up * along, up * across, -out},
          {-out * along, -out * across, -up},
          grid_scale,
          static_cast<float>(sine(camera.perspective / 2)),
          axis(width, camera.pan[0]),
          axis(height, -camera.pan[1])};
}

void check_transfer(const std::vector<TransferPoint>& points) {
  for (const TransferPoint& point : points) {
    check_within("a value of the transfer function", point.value, -1e100, 1e100);
    for (const double level : {point.red, point.green, point.blue})
      check_within("a colour of the transfer function", level, 0, 1);
    check_within("an extinction of the transfer function", point.extinction, 0, 1e100);
  }
  const auto falling = std::ranges::adjacent_find(points, std::greater(), &TransferPoint::value);
  if (falling != points.end()) {
    throw Error(fmt::format("raycast: the transfer function's values must rise, and {} follows {}",
                            falling[1].value, falling[0].value));
  }
}

// The values at the table's ends. If they are the same, the field is taken to lie halfway.
std::array<double, 2> range_of(const PreparedMesh& mesh, const RaycastOptions& options) {
  if (!options.range) {
    if (options.transfer.empty()) return mesh.range;
    const double first = options.transfer.front().value, last = options.transfer.back().value;
    return {std::clamp(mesh.range[0], first, last), std::clamp(mesh.range[1], first, last)};
  }
  const auto [low, high] = *options.range;
  if (!options.transfer.empty()) throw Error("raycast: give a range or a transfer function, not both");
  for (const double end : {low, high}) check_within("an end of the range", end, -1e100, 1e100);
  if (low >= high) throw Error(fmt::format("raycast: the range must rise, and is from {} to {}", low, high));
  return {low, high};
}

// At a step, it is the side that `is_above` says.
TransferPoint point_at(std::span<const TransferPoint> points, double value, bool is_above) {
  const auto to = is_above ? std::ranges::upper_bound(points, value, {}, &TransferPoint::value)
                           : std::ranges::lower_bound(points, value, {}, &TransferPoint::value);
  if (to == points.begin() || to == points.end()) return to == points.end() ? points.back() : *to;
  const double part = (value - to[-1].value) / (to->value - to[-1].value);
  const auto mixed = [&](double TransferPoint::* member) {
    return std::lerp(to[-1].*member, (*to).*member, part);
  };
  return {value, mixed(&TransferPoint::red), mixed(&TransferPoint::green), mixed(&TransferPoint::blue),
          mixed(&TransferPoint::extinction)};
}

// A tone that has one of the points within its reach takes that point's value, so that a label looks just as
// its row says. The reach is a little over a half, since the rays round the field.
double value_of_tone(std::span<const TransferPoint> points, double low, double high, int tone) {
  const double value = std::lerp(low, high, tone / double{last_tone}),
               reach = 0.51 * (high - low) / last_tone;
  const auto first = std::ranges::lower_bound(points, value - reach, {}, &TransferPoint::value);
  const auto end = std::ranges::upper_bound(points, value + reach, {}, &TransferPoint::value);
  return end - first == 1 ? first->value : value;
}

// From `low` to `high`. `scale` takes the extinction to the unit sphere's measure.
std::vector<Tone> tones_of(std::span<const TransferPoint> points, double low, double high, double scale) {
  using Sums = std::array<double, 4>;
  const auto tint_of = [](const Sums& sums) {
    return Tint{static_cast<float>(sums[0]), static_cast<float>(sums[1]), static_cast<float>(sums[2]),
                static_cast<float>(sums[3])};
  };
  std::vector<Tone> tones;
  Sums integral{}, before{};
  for (int tone = 0; tone <= last_tone; ++tone) {
    const TransferPoint point = point_at(points, value_of_tone(points, low, high, tone), tone == last_tone);
    const double extinction = std::min(point.extinction * scale, most_extinction);
    const Sums own{point.red * extinction, point.green * extinction, point.blue * extinction, extinction};
    for (std::size_t k = 0; k < own.size() && tone > 0; ++k) integral[k] += (before[k] + own[k]) / 2;
    tones.push_back({tint_of(own), tint_of(integral)});
    before = own;
  }
  return tones;
}

}  // namespace

Shot picture_shot(const PreparedMesh& mesh, const RaycastOptions& options, Index height, Index width) {
  Shot shot{lens_of(options.camera, height, width)};
  check_transfer(options.transfer);
  check_within("the opacity", options.opacity, 0, 1e12);
  for (std::size_t channel = 0; channel < 3; ++channel) {
    check_within("a colour of the background", options.background[channel], 0, 1);
    shot.film.background[channel] = static_cast<float>(options.background[channel]);
  }
  const auto [low, high] = range_of(mesh, options);
  const double margin = high - low > 1e-300 ? 0 : std::max(std::abs(low) * 0x1p-20, 1e-300);
  shot.lens.value_origin = low - margin;
  shot.lens.value_scale = last_tone / (high - low + 2 * margin);
  shot.tones =
      options.transfer.empty()
          ? tones_of(default_transfer, 0, 1, options.opacity / std::cbrt(std::max(mesh.volume, least_volume)))
          : tones_of(options.transfer, low, high, options.opacity * mesh.radius);
  return shot;
}

Shot x_ray_shot(const PreparedMesh& mesh, const OrbitCamera& camera, Index height, Index width) {
  Shot shot{lens_of(camera, height, width)};
  if (camera.perspective != 0)
    throw Error("raycast: an integral needs parallel rays, so the perspective must be 0");
  const double largest = std::max({std::abs(mesh.range[0]), std::abs(mesh.range[1]), 1e-300});
  shot.lens.value_scale = 1 / largest;
  shot.film.integral_scale = largest * mesh.radius;
  if (mesh.range != std::array{0.0, 0.0} && shot.film.integral_scale < least_integral)
    throw Error("raycast: the integrals are too small for floats: scale the field or the mesh");
  return shot;
}

}  // namespace yoke::detail::rays
