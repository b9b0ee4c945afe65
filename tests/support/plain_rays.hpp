// Ray casting with no walk: each ray is clipped against every cell, in doubles.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include "yoke/jobs/raycast.hpp"

namespace yoke::test {

struct Vec {
  double x, y, z;

  Vec operator+(Vec b) const { return {x + b.x, y + b.y, z + b.z}; }
  Vec operator-(Vec b) const { return {x - b.x, y - b.y, z - b.z}; }
  Vec operator*(double k) const { return {x * k, y * k, z * k}; }
  double dot(Vec b) const { return x * b.x + y * b.y + z * b.z; }
  Vec cross(Vec b) const { return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x}; }
};

struct PlainRay {
  Vec start, direction;
};

/// One that would graze a face passes right of it, or else below, as the job's do.
inline PlainRay plain_ray(const RaycastScene& scene, const OrbitCamera& camera, Index height, Index width,
                          Index row, Index column) {
  constexpr double degree = std::numbers::pi / 180;
  const double turn = camera.azimuth * degree, rise = camera.elevation * degree,
               half = camera.perspective / 2 * degree;
  const Vec to_eye{std::cos(rise) * std::cos(turn), std::cos(rise) * std::sin(turn), std::sin(rise)};
  const Vec right{-std::sin(turn), std::cos(turn), 0}, up = to_eye.cross(right);
  const Vec centre{scene.centre()[0], scene.centre()[1], scene.centre()[2]};
  const double side = 1 / std::cos(half) / camera.zoom / static_cast<double>(std::min(height, width));
  const double x = static_cast<double>(2 * column + 1 - width) * side + camera.pan[0] + 1e-8;
  const double y = static_cast<double>(height - 1 - 2 * row) * side + camera.pan[1] - 1e-11;
  const Vec offset = right * x + up * y, away = offset * std::sin(half) - to_eye;
  return {centre + offset * scene.radius(), away * (1 / std::sqrt(away.dot(away)))};
}

inline std::array<Vec, 4> corners_of(const TetMesh& mesh, std::size_t cell) {
  std::array<Vec, 4> corners;
  for (std::size_t k = 0; k < 4; ++k) {
    const double* point = mesh.points.data() + 3 * mesh.cells[4 * cell + k];
    corners[k] = {point[0], point[1], point[2]};
  }
  return corners;
}

inline double signed_volume(const TetMesh& mesh, std::size_t cell) {
  const auto [a, b, c, d] = corners_of(mesh, cell);
  return (b - a).cross(c - a).dot(d - a) / 6;
}

/// The part of a ray in one cell, on which the field is `value` + `slope` x distance.
struct Chord {
  double from, to, value, slope;
  std::size_t cell;

  double integral() const { return (to - from) * (value + slope * (from + to) / 2); }
};

/// From the front to the back.
inline std::vector<Chord> plain_chords(const TetMesh& mesh, const std::vector<double>& values, FieldOn on,
                                       const PlainRay& ray) {
  std::vector<Chord> chords;
  for (std::size_t cell = 0; cell < mesh.cells.size() / 4; ++cell) {
    const std::array<Vec, 4> at = corners_of(mesh, cell);
    Chord chord{-1e300, 1e300, 0, 0, cell};
    for (std::size_t k = 0; k < 4 && chord.from < chord.to; ++k) {
      const Vec base = at[(k + 1) % 4], normal = (at[(k + 2) % 4] - base).cross(at[(k + 3) % 4] - base);
      const double height = normal.dot(at[k] - base);
      const double weight = normal.dot(ray.start - base) / height, rate = normal.dot(ray.direction) / height;
      if (height == 0 || (rate == 0 && weight < 0)) chord.to = chord.from;
      if (rate > 0) chord.from = std::max(chord.from, -weight / rate);
      if (rate < 0) chord.to = std::min(chord.to, -weight / rate);
      const double value =
          values[on == FieldOn::cells ? cell : static_cast<std::size_t>(mesh.cells[4 * cell + k])];
      chord.value += weight * value;
      chord.slope += rate * value;
    }
    if (chord.from < chord.to) chords.push_back(chord);
  }
  std::ranges::sort(chords, {}, &Chord::from);
  return chords;
}

inline TransferPoint plain_transfer(const std::vector<TransferPoint>& points, double value) {
  const auto to = std::ranges::upper_bound(points, value, {}, &TransferPoint::value);
  if (to == points.begin() || to == points.end()) return to == points.end() ? points.back() : *to;
  const TransferPoint& from = to[-1];
  const double part = (value - from.value) / (to->value - from.value);
  return {value, std::lerp(from.red, to->red, part), std::lerp(from.green, to->green, part),
          std::lerp(from.blue, to->blue, part), std::lerp(from.extinction, to->extinction, part)};
}

/// Red, green and blue over the background, by so many small steps in each cell.
inline std::array<double, 3> plain_colour(const std::vector<Chord>& chords, const RaycastOptions& options,
                                          int steps) {
  Vec light{};
  double left = 1;
  for (const Chord& chord : chords) {
    const double length = (chord.to - chord.from) / steps;
    for (int k = 0; k < steps; ++k) {
      const TransferPoint at =
          plain_transfer(options.transfer, chord.value + chord.slope * (chord.from + (k + 0.5) * length));
      const double taken = -left * std::expm1(-options.opacity * at.extinction * length);
      light = light + Vec{at.red, at.green, at.blue} * taken;
      left -= taken;
    }
  }
  const auto [red, green, blue] = options.background;
  return {light.x + left * red, light.y + left * green, light.z + left * blue};
}

}  // namespace yoke::test
