// The second step: following a ray from cell to cell, and what it gathers on the way.
#pragma once

#include "jobs/raycast/entries.hpp"
#include "jobs/raycast/light.hpp"

namespace yoke::detail::rays {

/// What is made of the rays, and where it goes.
struct Film {
  const Tone* tones = nullptr;  ///< None for an X-ray.
  float background[3]{};
  double integral_scale = 1;
  int channels = 1;
  bool has_floats = true;

  char* pixels = nullptr;
  Index row_bytes = 0;
  Index first_tile = -1;  ///< If not negative, the pixels lie tile after tile, from this one on.

  YOKE_HD int pixel_bytes() const { return has_floats ? 4 * channels : channels; }

  /// Null beyond the image's edge, unless whole tiles are kept.
  YOKE_HD char* pixel(const Lens& lens, const Tile& tile, int number) const {
    if (first_tile >= 0) return pixels + ((tile.index - first_tile) * tile_rays + number) * pixel_bytes();
    const int x = tile.left + number % tile_side, y = tile.top + number / tile_side;
    if (x >= lens.columns.pixels || y >= lens.rows.pixels) return nullptr;
    return pixels + y * row_bytes + Index{x} * pixel_bytes();
  }
};

/// A ray's sum for an X-ray. A tangled cell takes it backward, and so takes away what is covered twice.
struct Integrating {
  static constexpr bool has_tones = false;

  Sample last{};
  float sum = 0;

  YOKE_HD bool is_spent() const { return false; }
  YOKE_HD void enter(Sample at, const Tone* /*tones*/) { last = at; }

  YOKE_HD void go_to(Sample next, bool is_flat) {
    sum = yoke::fma(next.depth - last.depth, where(is_flat, next.value, last.value) + next.value, sum);
    last = next;
  }

  YOKE_HD void develop(const Film& film, char* pixel) const {
    *reinterpret_cast<float*>(pixel) = static_cast<float>(sum * film.integral_scale / 2);
  }
};

/// A ray's light. Where tangled cells take it backward, nothing counts until it has made that up.
struct Compositing {
  static constexpr bool has_tones = true;

  float reached = 0;
  Mark mark{};
  Light light{};

  YOKE_HD bool is_spent() const { return light.is_spent(); }
  YOKE_HD void enter(Sample at, const Tone* tones) {
    reached = at.depth;
    mark = mark_at(at.value, tones);
  }

  /// With no branch, so a stretch that is not thin is left to the caller. The tints are those at `next`.
  YOKE_HD Thick go_to(Sample next, bool is_flat, float stretch, const Tint& own, const Tint& integral) {
    const float length = yoke::max(next.depth - reached, 0.0F) * stretch;
    Mark from = mark;
    from.value = where(is_flat, next.value, from.value);
    mark = mark_at(next.value, own, integral);
    reached = yoke::max(reached, next.depth);
    const Tint mean = mean_between(from, mark, own);
    const float depth = mean.extinction * length;
    const bool is_thin = depth <= thin_depth;
    light.add(mean, where(is_thin, length * escaping_thin(depth), 0.0F));
    return {from.value, length, where(is_thin, 0.0F, depth)};
  }

  YOKE_HD void develop(const Film& film, char* pixel) const {
    const float alpha = 1 - light.transmittance;
    const auto put = [&](int channel, float level) {
      const float kept = level > 0 ? yoke::min(level, 1.0F) : 0.0F;
      if (film.has_floats) {
        reinterpret_cast<float*>(pixel)[channel] = kept;
      } else {
        reinterpret_cast<std::uint8_t*>(pixel)[channel] =
            static_cast<std::uint8_t>(yoke::fma(kept, 255.0F, 0.5F));
      }
    };
    const auto put_colour = [&](int channel, float own) {
      put(channel, film.channels == 3 ? yoke::fma(light.transmittance, film.background[channel], own)
                   : alpha > 0        ? own / alpha
                                      : 0);
    };
    put_colour(0, light.red);
    put_colour(1, light.green);
    put_colour(2, light.blue);
    if (film.channels == 4) put(3, alpha);
  }
};

/// The apex of the cell that a link leads to. A field on the cells takes the place of its value.
YOKE_HD void fetch_apex(const Frame& frame, Link link, Vertex& apex) {
  apex = frame.vertices[link.apex];
  if (frame.mesh.has_cell_values) apex.value = frame.lens.scaled(frame.mesh.cell_values[link.cell]);
}

/// Where the ray leaves the cell with that apex.
YOKE_HD Sample exit_sample(const Crossing& face, float closeness, bool is_flat, float apex_value) {
  const Sample sample = sample_at(face, closeness);
  return {sample.depth, where(is_flat, apex_value, sample.value)};
}

/// Takes a ray to an entry, and returns the way in.
template <class Gathering>
YOKE_HD Link enter(const Frame& frame, const Film& film, const Candidate& entry, const Ray& ray,
                   Crossing& face, Gathering& gathered) {
  const BoundaryFace& boundary = frame.mesh.faces[entry.face];
  face = crossing_of(frame.vertices, boundary, ray);
  gathered.enter(sample_at(face, frame.lens.closeness), film.tones);
  return boundary.inside;
}

/// One whole ray. Each cell costs 8 bytes of links, 16 of a vertex and 32 of the table.
template <class Gathering>
YOKE_HD void walk_ray(const Frame& frame, const Film& film, const Tile& tile, int number, FirstEntry first) {
  const Ray ray = ray_of(frame.lens, tile, number);
  const bool is_flat = frame.mesh.has_cell_values;
  Gathering gathered;
  for (Entry entry = entry_of(first); entry.place >= 0;
       entry = entry_after(frame, tile, number, ray, entry)) {
    Crossing face;
    Link link = enter(frame, film, tile.candidates[entry.place], ray, face, gathered);
    while (link.cell >= 0 && !gathered.is_spent()) {
      Vertex apex;
      fetch_apex(frame, link, apex);
      link = frame.mesh.links[4 * link.cell + cross_cell(face, corner_of(apex, link.apex, ray))];
      const Sample next = exit_sample(face, frame.lens.closeness, is_flat, apex.value);
      if constexpr (Gathering::has_tones) {
        const Tone tone = film.tones[tone_of(next.value)];
        const Thick thick = gathered.go_to(next, is_flat, ray.stretch, tone.own, tone.integral);
        if (thick.depth > 0) add_thick(gathered.light, thick, next.value, film.tones);
      } else {
        gathered.go_to(next, is_flat);
      }
    }
    if (gathered.is_spent()) break;
  }
  if (char* pixel = film.pixel(frame.lens, tile, number)) gathered.develop(film, pixel);
}

}  // namespace yoke::detail::rays
