// The first step: by which boundary faces a ray enters the mesh.
#pragma once

#include "jobs/raycast/frame.hpp"

namespace yoke::detail::rays {

/// A tile's rays are numbered row by row.
struct Tile {
  Index index;
  int left, top;
  const Candidate* candidates;
  int size;
};

YOKE_HD Tile tile_at(const Frame& frame, Index index) {
  const int across = frame.lens.columns.tiles(), number = static_cast<int>(index);
  return {index, number % across * tile_side, number / across * tile_side,
          frame.candidates + frame.bounds[index],
          static_cast<int>(frame.bounds[index + 1] - frame.bounds[index])};
}

YOKE_HD Ray ray_of(const Lens& lens, const Tile& tile, int number) {
  const float x = lens.columns.at(tile.left + number % tile_side),
              y = lens.rows.at(tile.top + number / tile_side);
  const auto slope = static_cast<float>(lens.closeness / lens.grid_scale);
  return {x, y, sqrtf(yoke::fma(yoke::fma(x, x, y * y), slope * slope, 1.0F))};
}

YOKE_HD bool may_cover(const Candidate& candidate, int number) {
  const std::uint32_t lines = 1U << number % tile_side | 1U << (tile_side + number / tile_side);
  return (candidate.lines & lines) == lines;
}

YOKE_HD Crossing crossing_of(const Vertex* vertices, const BoundaryFace& face, const Ray& ray) {
  return crossing_of(corner_of(vertices[face.a], face.a, ray), corner_of(vertices[face.b], face.b, ray),
                     corner_of(vertices[face.c], face.c, ray));
}

/// What puts a ray's entries in order. It is infinite for a face that the ray misses.
YOKE_HD float entry_depth(const Crossing& face, float nearest) {
  const float depth = face.weighted(face.a.depth, face.b.depth, face.c.depth) / face.weight();
  return where(face.is_pierced(), yoke::max(depth, nearest), highest<float>);
}

/// All that goes from the first step to the second, for each ray: twice the place in its tile's list of the
/// first face that it enters, plus 1 if there are more. Negative if there is none.
using FirstEntry = std::int32_t;
inline constexpr FirstEntry no_entry = -1;

/// Takes in a tile's candidates, in their order.
YOKE_HD void consider(float depth, int place, float& least, FirstEntry& first) {
  const FirstEntry has_more = first >= 0;
  first = where(depth < least, 2 * place + has_more, where(depth < highest<float>, first | 1, first));
  least = yoke::min(least, depth);
}

YOKE_HD FirstEntry first_entry(const Frame& frame, const Tile& tile, int number) {
  const Ray ray = ray_of(frame.lens, tile, number);
  float least = highest<float>;
  FirstEntry first = no_entry;
  for (int place = 0; place < tile.size; ++place) {
    const Candidate candidate = tile.candidates[place];
    if (!may_cover(candidate, number)) continue;
    const Crossing face = crossing_of(frame.vertices, frame.mesh.faces[candidate.face], ray);
    consider(entry_depth(face, candidate.nearest), place, least, first);
  }
  return first;
}

/// One of a ray's entries.
struct Entry {
  int place;   ///< In the tile's list. Negative if the ray has no more.
  int resume;  ///< No later entry comes before this place. Negative if there is none.
};

YOKE_HD Entry entry_of(FirstEntry first) { return {first >> 1, (first & 1) - 1}; }

/// The list's order lets each search go on where the last one found something, and end early. So a ray that
/// enters a thousand times still reads the list only a few times over.
YOKE_HD Entry entry_after(const Frame& frame, const Tile& tile, int number, const Ray& ray, Entry last) {
  Entry next{-1, -1};
  if (last.resume < 0) return next;
  const auto depth_at = [&](int place) {
    const Candidate& candidate = tile.candidates[place];
    return entry_depth(crossing_of(frame.vertices, frame.mesh.faces[candidate.face], ray), candidate.nearest);
  };
  const float passed = depth_at(last.place);
  float least = highest<float>;
  for (int place = last.resume; place < tile.size && tile.candidates[place].nearest < least; ++place) {
    if (place == last.place || !may_cover(tile.candidates[place], number)) continue;
    const float depth = depth_at(place);
    if (depth == highest<float> || depth < passed || (depth == passed && place < last.place)) continue;
    if (next.resume < 0) next.resume = place;
    if (depth < least) next.place = place;
    least = yoke::min(least, depth);
  }
  return next;
}

}  // namespace yoke::detail::rays
