// Bundle adjustment by its definition: derivatives by finite differences, and all the equations at once.
#pragma once

#include <array>
#include <cmath>
#include <vector>

#include "jobs/bundle/cameras.hpp"
#include "yoke/jobs/bundle.hpp"

namespace yoke::test {

using Pixel = std::array<double, 2>;

/// By Rodrigues's formula.
inline Pixel plain_projection(const double* camera, const double* point) {
  const double angle = std::hypot(camera[0], camera[1], camera[2]);
  double axis[3] = {}, local[3];
  for (int k = 0; k < 3 && angle > 0; ++k) axis[k] = camera[k] / angle;
  const double along = axis[0] * point[0] + axis[1] * point[1] + axis[2] * point[2];
  for (int k = 0; k < 3; ++k) {
    const int a = (k + 1) % 3, b = (k + 2) % 3;
    local[k] = point[k] * std::cos(angle) + (axis[a] * point[b] - axis[b] * point[a]) * std::sin(angle) +
               axis[k] * along * (1 - std::cos(angle)) + camera[3 + k];
  }
  const double x = -local[0] / local[2], y = -local[1] / local[2], square = x * x + y * y;
  const double scale = camera[6] * (1 + camera[7] * square + camera[8] * square * square);
  return {scale * x, scale * y};
}

/// By number `which` of the camera's step, or from 9 on by the point.
inline Pixel plain_derivative(const double* camera, const double* point, int which) {
  constexpr double h = 1e-6;
  const auto at = [&](double distance) {
    double step[12] = {}, moved[12];
    step[which] = distance;
    detail::bundling::move_camera(camera, step, moved);
    for (int k = 0; k < 3; ++k) moved[9 + k] = point[k] + step[9 + k];
    return plain_projection(moved, moved + 9);
  };
  const Pixel ahead = at(h), behind = at(-h);
  return {(ahead[0] - behind[0]) / (2 * h), (ahead[1] - behind[1]) / (2 * h)};
}

struct PlainSight {
  PlainSight(const BundleProblem& problem, std::size_t k)
      : camera(problem.cameras.data() + Index{9} * problem.camera_indices[k]),
        point(problem.points.data() + Index{3} * problem.point_indices[k]),
        error(plain_projection(camera, point)) {
    error = {error[0] - problem.pixels[2 * k], error[1] - problem.pixels[2 * k + 1]};
  }
  double length() const { return std::hypot(error[0], error[1]); }

  const double *camera, *point;
  Pixel error;
};

inline double plain_cost(const BundleProblem& problem, std::optional<double> huber = {}) {
  double cost = 0;
  for (std::size_t k = 0; k < problem.camera_indices.size(); ++k) {
    const double length = PlainSight(problem, k).length();
    cost += huber && length > *huber ? *huber * length - *huber * *huber / 2 : length * length / 2;
  }
  return cost;
}

/// One damped step, by Gaussian elimination.
inline BundleProblem plain_step(BundleProblem problem, double damping, std::optional<double> huber = {}) {
  const std::size_t first_point = problem.cameras.size(), size = first_point + problem.points.size();
  std::vector rows(size, std::vector<double>(size + 1));
  for (std::size_t k = 0; k < problem.camera_indices.size(); ++k) {
    const PlainSight sight(problem, k);
    const double weight = huber ? std::min(1.0, *huber / sight.length()) : 1;
    std::vector<std::pair<std::size_t, Pixel>> columns{{size, {-sight.error[0], -sight.error[1]}}};
    for (int n = 0; n < 12; ++n) {
      const Index column = n < 9 ? 9 * problem.camera_indices[k] + n
                                 : static_cast<Index>(first_point) + 3 * problem.point_indices[k] + n - 9;
      columns.emplace_back(column, plain_derivative(sight.camera, sight.point, n));
    }
    for (const auto& [i, a] : columns) {
      for (const auto& [j, b] : columns) {
        if (i < size) rows[i][j] += weight * (a[0] * b[0] + a[1] * b[1]);
      }
    }
  }
  for (std::size_t i = 0; i < size; ++i) rows[i][i] += damping * std::max(rows[i][i], 1e-6);
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t other = 0; other < size; ++other) {
      const double factor = other == i ? 0 : rows[other][i] / rows[i][i];
      for (std::size_t j = i; j <= size; ++j) rows[other][j] -= factor * rows[i][j];
    }
  }
  std::vector<double> step(size);
  for (std::size_t i = 0; i < size; ++i) step[i] = rows[i][size] / rows[i][i];
  for (std::size_t i = 0; i < first_point; i += 9)
    detail::bundling::move_camera(&problem.cameras[i], &step[i], &problem.cameras[i]);
  for (std::size_t i = first_point; i < size; ++i) problem.points[i - first_point] += step[i];
  return problem;
}

}  // namespace yoke::test
