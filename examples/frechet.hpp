// The discrete Frechet distance of two curves: the shortest leash with which a dog and its owner can each
// walk one of them, from point to point and never back. From "Computing Discrete Fréchet Distance".
#pragma once

#include <cmath>
#include <vector>

#include "yoke/table/solve.hpp"

struct Point {
  float x, y;
};

struct Frechet {
  using Cell = float;  // the square of the leash
  using Reads = yoke::Reads<yoke::west, yoke::north_west, yoke::north>;

  YOKE_HD Cell border(yoke::Index i, yoke::Index j) const { return i + j == 0 ? 0 : yoke::highest<float>; }
  YOKE_HD Cell operator()(const auto& at, Point p, Point q) const {
    const float apart = (p.x - q.x) * (p.x - q.x) + (p.y - q.y) * (p.y - q.y);
    return yoke::max(apart, yoke::min(at.west(), at.north_west(), at.north()));
  }
};

inline float frechet_distance(const yoke::Context& context, const std::vector<Point>& p,
                              const std::vector<Point>& q) {
  return std::sqrt(yoke::solve(context, Frechet{}, yoke::rows(p), yoke::columns(q)).last);
}
