// One view of a mesh: its projected points, and for each tile of rays the faces by which they may enter.
#pragma once

#include <cmath>

#include "jobs/arrays/relaxed.hpp"
#include "jobs/raycast/crossing.hpp"
#include "jobs/raycast/mesh.hpp"

namespace yoke::detail::rays {

inline constexpr int tile_side = 16, tile_rays = tile_side * tile_side;

/// The pixels along one side of the image.
struct Axis {
  int pixels;
  double first, step;  ///< On the grid.

  YOKE_HD int tiles() const { return (pixels + tile_side - 1) / tile_side; }
  YOKE_HD float at(int pixel) const {
    constexpr double limit = grid_limit;
    return static_cast<float>(rint(clamp(first + step * pixel, -limit, limit)));
  }
  /// At least those that lie from `low` to `high`. None if the first is after the last.
  YOKE_HD int first_from(float low) const {
    return static_cast<int>(clamp<double>(ceil((double{low} - 1 - first) / step), 0, pixels));
  }
  YOKE_HD int last_to(float high) const {
    return static_cast<int>(clamp<double>(floor((double{high} + 1 - first) / step), -1, pixels - 1));
  }
};

struct Direction {
  double x, y, z;

  YOKE_HD double dot(const Point& point) const { return x * point.x + y * point.y + z * point.z; }
};

struct Lens {
  Direction right, down, forward;
  double grid_scale;  ///< At the centre's depth.
  float closeness;    ///< 1 over the eye's distance from the centre.
  Axis columns, rows;
  double value_origin = 0, value_scale = 1;

  YOKE_HD Index tiles() const { return Index{columns.tiles()} * rows.tiles(); }

  /// In the units that the rays work in. A float holds it times any area on the grid.
  YOKE_HD float scaled(double value) const {
    return static_cast<float>(clamp((value - value_origin) * value_scale, -1e15, 1e15));
  }

  YOKE_HD Vertex project(const Point& point) const {
    const double depth = forward.dot(point), size = 1 / (1 + depth * closeness);
    return {static_cast<float>(rint(right.dot(point) * size * grid_scale)),
            static_cast<float>(rint(down.dot(point) * size * grid_scale)), static_cast<float>(depth * size),
            static_cast<float>(scaled(point.value) * size)};
  }
};

/// A face that looks toward the camera, in one tile's list. That is in rising order.
struct Candidate {
  float nearest;  ///< Of its vertices' depths.
  std::int32_t face;
  std::uint32_t lines;  ///< A bit for each column that it may cover, and above those one for each row.

  YOKE_HD bool operator<(const Candidate& other) const {
    return nearest < other.nearest || (nearest == other.nearest && face < other.face);
  }
};

/// In any one device's memory.
struct Frame {
  Mesh mesh;
  Lens lens;
  Vertex* vertices = nullptr;
  relaxed::Counter* bounds = nullptr;  ///< Of each tile's candidates, from 0 to their number.
  Candidate* candidates = nullptr;
};

/// The bits of a tile's lines that lie from `first` to `last` in the image.
YOKE_HD std::uint32_t lines_between(int first, int last, int tile) {
  const int low = yoke::max(first - tile * tile_side, 0),
            high = yoke::min(last - tile * tile_side, tile_side - 1);
  return (2U << high) - (1U << low);
}

/// Whether a box on the grid lies wholly outside an edge. Doubles hold the products exactly.
YOKE_HD bool is_outside(const Vertex& from, const Vertex& to, const float (&xs)[2], const float (&ys)[2]) {
  const double across = to.x - from.x, down = to.y - from.y;
  return across * (double{across > 0 ? ys[1] : ys[0]} - from.y) <
         down * (double{down > 0 ? xs[0] : xs[1]} - from.x);
}

/// Calls `add(tile, candidate)` for the tiles that a face may cover, or for a part of them.
template <class Add>
YOKE_HD void for_each_tile_of(const Frame& frame, Index index, int part, int parts, const Add& add) {
  const BoundaryFace& face = frame.mesh.faces[index];
  const Vertex a = frame.vertices[face.a], b = frame.vertices[face.b], c = frame.vertices[face.c];
  if (double{b.x - a.x} * double{c.y - a.y} <= double{b.y - a.y} * double{c.x - a.x}) return;
  const Axis &columns = frame.lens.columns, &rows = frame.lens.rows;
  const int left = columns.first_from(yoke::min(a.x, b.x, c.x)),
            right = columns.last_to(yoke::max(a.x, b.x, c.x));
  const int top = rows.first_from(yoke::min(a.y, b.y, c.y)), bottom = rows.last_to(yoke::max(a.y, b.y, c.y));
  if (left > right || top > bottom) return;
  const bool is_large = right - left > tile_side && bottom - top > tile_side;  // and perhaps a needle
  for (int y = top / tile_side + part; y <= bottom / tile_side; y += parts) {
    for (int x = left / tile_side; x <= right / tile_side; ++x) {
      if (is_large) {
        const float xs[]{columns.at(x * tile_side), columns.at((x + 1) * tile_side - 1)};
        const float ys[]{rows.at(y * tile_side), rows.at((y + 1) * tile_side - 1)};
        if (is_outside(a, b, xs, ys) || is_outside(b, c, xs, ys) || is_outside(c, a, xs, ys)) continue;
      }
      add(Index{y} * columns.tiles() + x,
          Candidate{yoke::min(a.depth, b.depth, c.depth), static_cast<std::int32_t>(index),
                    lines_between(left, right, x) | lines_between(top, bottom, y) << tile_side});
    }
  }
}

// The lists are made in three passes. The first counts each tile's candidates in the bound after it, a sum
// turns that into its start, and the third moves it on to its end.

YOKE_HD void count_face(const Frame& frame, Index face, int part = 0, int parts = 1) {
  for_each_tile_of(frame, face, part, parts, [&](Index tile, const Candidate& /*candidate*/) {
    relaxed::add(frame.bounds + tile + 1, 1);
  });
}

YOKE_HD void list_face(const Frame& frame, Candidate* lists, Index face, int part = 0, int parts = 1) {
  for_each_tile_of(frame, face, part, parts, [&](Index tile, const Candidate& candidate) {
    lists[relaxed::add(frame.bounds + tile + 1, 1)] = candidate;
  });
}

}  // namespace yoke::detail::rays
