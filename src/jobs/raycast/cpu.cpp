// The CPU's lists of candidates, and its first step, which takes a row of a tile as a vector.
#include <algorithm>
#include <numeric>

#include "jobs/arrays/vectors.hpp"
#include "jobs/raycast/groups.hpp"
#include "jobs/raycast/kernels.hpp"

namespace yoke::detail::rays {
namespace {

void for_each_face(const Frame& frame, const Parallel& threads, const auto& visit) {
  threads.for_ranges(frame.mesh.face_count, 1024, [&](Index first, Index end) {
    for (Index face = first; face < end; ++face) visit(face);
  });
}

void find_in_tile(const Frame& frame, const Tile& tile, FirstEntry* __restrict entries) {
  std::fill_n(entries, tile_rays, no_entry);
  if (tile.size == 0) return;
  float least[tile_rays], xs[tile_side], ys[tile_side];
  std::ranges::fill(least, highest<float>);
  for (int k = 0; k < tile_side; ++k) {
    xs[k] = frame.lens.columns.at(tile.left + k);
    ys[k] = frame.lens.rows.at(tile.top + k);
  }
  for (int place = 0; place < tile.size; ++place) {
    const Candidate candidate = tile.candidates[place];
    const BoundaryFace& face = frame.mesh.faces[candidate.face];
    const Vertex vertices[]{frame.vertices[face.a], frame.vertices[face.b], frame.vertices[face.c]};
    for (std::uint32_t rows = candidate.lines >> tile_side; rows != 0; rows &= rows - 1) {
      const int row = std::countr_zero(rows);
#pragma GCC unroll 1  // or it is unrolled before it can be vectorised
      for (int k = 0; k < tile_side; ++k) {
        const float depth =
            entry_depth(crossing_of(vertices, {0, 1, 2, {}}, {xs[k], ys[row], 1}), candidate.nearest);
        consider(depth, place, least[row * tile_side + k], entries[row * tile_side + k]);
      }
    }
  }
  const int inside = frame.lens.columns.pixels - tile.left;
  for (int row = 0; row < tile_side && inside < tile_side; ++row)
    std::fill_n(entries + row * tile_side + inside, tile_side - inside, no_entry);
}

}  // namespace

Index count_candidates(const Frame& frame, const Parallel& threads) {
  for_each_index(threads, frame.mesh.point_count,
                 [&](Index point) { frame.vertices[point] = frame.lens.project(frame.mesh.points[point]); });
  relaxed::Counter* const last = frame.bounds + frame.lens.tiles();
  std::fill(frame.bounds, last + 1, 0);
  for_each_face(frame, threads, [&](Index face) { count_face(frame, face); });
  const relaxed::Counter in_last = *last;
  std::exclusive_scan(frame.bounds, last + 1, frame.bounds, relaxed::Counter{0});
  return static_cast<Index>(*last + in_last);
}

void list_candidates(const Frame& frame, const Parallel& threads) {
  for_each_face(frame, threads, [&](Index face) { list_face(frame, frame.candidates, face); });
  threads.for_ranges(frame.lens.tiles(), 32, [&](Index first, Index end) {
    for (Index tile = first; tile < end; ++tile)
      std::sort(frame.candidates + frame.bounds[tile], frame.candidates + frame.bounds[tile + 1]);
  });
}

void find_entries(Isa isa, const Frame& frame, Interval tiles, FirstEntry* entries) {
  with_isa(isa, [&](auto /*isa*/) {
    for (Index k = 0; k < tiles.size(); ++k)
      find_in_tile(frame, tile_at(frame, tiles.first + k), entries + k * tile_rays);
  });
}

}  // namespace yoke::detail::rays
