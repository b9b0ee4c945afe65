// Where a ray crosses a face, and by which face it leaves a cell.
//
// Each frame snaps the projected vertices and the rays to one grid of whole numbers. The side of an edge on
// which a ray passes is then known exactly, and is the same for every cell round that edge. So a ray that
// pierces one face of a cell pierces exactly one other, whatever the cell's shape.
#pragma once

#include "yoke/core/math.hpp"

namespace yoke::detail::rays {

/// A float holds the difference of any two coordinates on the grid.
inline constexpr double grid_limit = 1 << 23;

/// A projected point: x to the right and y down, on the grid. In perspective, the other two have been divided
/// by the distance from the eye, and so are linear across the image.
struct alignas(16) Vertex {
  float x, y, depth, value;
};

struct Ray {
  float x, y;
  float stretch;  ///< Its length for each unit of depth.
};

/// A vertex as a ray sees it: the ray is at (0, 0).
struct Corner {
  float x, y, depth, value;
  std::int32_t point;
};

YOKE_HD Corner corner_of(const Vertex& vertex, std::int32_t point, const Ray& ray) {
  return {vertex.x - ray.x, vertex.y - ray.y, vertex.depth, vertex.value, point};
}

/// Twice the area between the ray and an edge, whose sign is exact: this is Kahan's determinant. The ray is
/// moved right by 2^-26 and down by 2^-52, which changes no whole area's sign and leaves it on no edge.
YOKE_HD float area(const Corner& from, const Corner& to) {
  constexpr float nudge = 0x1p-26F;
  const float product = from.y * to.x;
  const float whole = yoke::fma(from.x, to.y, -product) + yoke::fma(-from.y, to.x, product);
  return yoke::fma(yoke::fma(to.x - from.x, nudge, from.y - to.y), nudge, whole);
}

/// A face, and each corner's weight at the ray: the area of the edge opposite.
struct Crossing {
  Corner a, b, c;
  float a_weight, b_weight, c_weight;

  YOKE_HD bool is_pierced() const { return yoke::min(a_weight, b_weight, c_weight) > 0; }
  YOKE_HD float weight() const { return a_weight + b_weight + c_weight; }
  YOKE_HD float weighted(float of_a, float of_b, float of_c) const {
    return yoke::fma(a_weight, of_a, yoke::fma(b_weight, of_b, c_weight * of_c));
  }
};

YOKE_HD Crossing crossing_of(const Corner& a, const Corner& b, const Corner& c) {
  return {a, b, c, area(b, c), area(c, a), area(a, b)};
}

YOKE_HD Corner either(bool is_first, const Corner& first, const Corner& second) {
  return {where(is_first, first.x, second.x), where(is_first, first.y, second.y),
          where(is_first, first.depth, second.depth), where(is_first, first.value, second.value),
          where(is_first, first.point, second.point)};
}

/// Goes from a pierced face to the other of the cell whose fourth corner is `apex`. Returns which of the
/// cell's points, in rising order, lies opposite the new face.
YOKE_HD int cross_cell(Crossing& face, const Corner& apex) {
  const float to_a = area(apex, face.a), to_b = area(apex, face.b), to_c = area(apex, face.c);
  const bool drops_a = (to_b > 0) & (to_c < 0), drops_b = (to_c > 0) & (to_a < 0),
             drops_c = (to_a > 0) & (to_b < 0);
  const std::int32_t dropped = where(drops_a, face.a.point, where(drops_b, face.b.point, face.c.point));
  const int side = int{face.a.point < dropped} + int{face.b.point < dropped} + int{face.c.point < dropped} +
                   int{apex.point < dropped};
  face = {either(drops_a, apex, face.a),
          either(drops_b, apex, face.b),
          either(drops_c, apex, face.c),
          where(drops_b, to_c, where(drops_c, -to_b, face.a_weight)),
          where(drops_c, to_a, where(drops_a, -to_c, face.b_weight)),
          where(drops_a, to_b, where(drops_b, -to_a, face.c_weight))};
  return side;
}

/// A place on a ray, and the field there.
struct Sample {
  float depth, value;
};

/// `closeness` is 1 over the eye's distance from the centre.
YOKE_HD Sample sample_at(const Crossing& face, float closeness) {
  const float depth = face.weighted(face.a.depth, face.b.depth, face.c.depth);
  const float scale = 1 / yoke::fma(-closeness, depth, face.weight());
  return {depth * scale, face.weighted(face.a.value, face.b.value, face.c.value) * scale};
}

}  // namespace yoke::detail::rays
