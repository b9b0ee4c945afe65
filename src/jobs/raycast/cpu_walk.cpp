// The CPU's walk. A thread takes many rays through one cell each at a time. Plain loops fetch what they need,
// so that many cache misses overlap, and vector loops do the arithmetic. A lane whose ray has ended takes the
// next.
#include <algorithm>

#include "jobs/arrays/vectors.hpp"
#include "jobs/raycast/kernels.hpp"
#include "yoke/table/cpu/lanes.hpp"

namespace yoke::detail::rays {
namespace {

constexpr int lanes = 64;

template <class T>
using Lanes = cpu::Lanes<T, lanes>;

template <class Gathering>
class Walker {
 public:
  Walker(const Frame& frame, const Film& film, Interval tiles, const FirstEntry* entries)
      : frame_(frame), film_(film), tiles_(tiles), entries_(entries) {
    std::ranges::fill(is_flat_, frame.mesh.has_cell_values);
  }

  void run() {
    while (busy_ < lanes && start_ray(busy_)) ++busy_;
    while (busy_ > 0) {
      // Idle lanes fill up the last vector. They repeat an old step, whose result nobody reads.
      const int width = (busy_ + 15) & ~15;
      cross_cells(width);
      if constexpr (Gathering::has_tones) {
        fetch_tones();
        composite(width);
      }
      follow_links();
    }
  }

 private:
  struct Route {
    Tile tile;
    int number;
    Entry entry;
  };

  void cross_cells(int width) {
    const float closeness = frame_.lens.closeness;
    YOKE_LANES
    for (int lane = 0; lane < width; ++lane) {
      Crossing face = faces_.get(lane);
      const Corner apex = corner_of(apexes_[lane], links_[lane].apex, rays_.get(lane));
      sides_[lane] = 4 * links_[lane].cell + cross_cell(face, apex);
      faces_.set(lane, face);
      const Sample next = exit_sample(face, closeness, is_flat_[lane] != 0, apex.value);
      if constexpr (Gathering::has_tones) {
        samples_.set(lane, next);
        tones_[lane] = tone_of(next.value);
      } else {
        Gathering gathered = gathered_.get(lane);
        gathered.go_to(next, is_flat_[lane] != 0);
        gathered_.set(lane, gathered);
      }
    }
  }

  void fetch_tones() {
    for (int lane = 0; lane < busy_; ++lane) {
      __builtin_prefetch(frame_.mesh.links + sides_[lane]);
      const Tone& tone = film_.tones[tones_[lane]];
      own_[lane] = tone.own;
      integrals_[lane] = tone.integral;
    }
  }

  void composite(int width) {
    YOKE_LANES
    for (int lane = 0; lane < width; ++lane) {
      Gathering gathered = gathered_.get(lane);
      const Thick thick = gathered.go_to(samples_.get(lane), is_flat_[lane] != 0, rays_.get(lane).stretch,
                                         own_[lane], integrals_[lane]);
      gathered_.set(lane, gathered);
      thick_.set(lane, thick);
      needs_care_[lane] = where(where(gathered.is_spent(), 1.0F, thick.depth) > 0, -1, 0);
    }
  }

  // Backward, so that a lane that falls idle can take over the last, which has had its turn.
  void follow_links() {
    for (int lane = busy_ - 1; lane >= 0; --lane) {
      const Link link = frame_.mesh.links[sides_[lane]];
      if ((link.cell | needs_care_[lane]) >= 0) [[likely]] {
        aim(lane, link);
      } else if (!carry_on(lane, link) && !start_ray(lane)) {
        move(--busy_, lane);
      }
    }
  }

  void aim(int lane, Link link) {
    links_[lane] = link;
    fetch_apex(frame_, link, apexes_[lane]);
  }

  // Returns false once the ray has ended.
  bool carry_on(int lane, Link link) {
    Gathering gathered = gathered_.get(lane);
    if constexpr (Gathering::has_tones) {
      if (const Thick thick = thick_.get(lane); thick.depth > 0)
        add_thick(gathered.light, thick, gathered.mark.value, film_.tones);
    }
    Route& route = routes_[lane];
    if (!gathered.is_spent() && link.cell >= 0) {
      gathered_.set(lane, gathered);
      aim(lane, link);
      return true;
    }
    if (!gathered.is_spent()) {
      route.entry = entry_after(frame_, route.tile, route.number, rays_.get(lane), route.entry);
      if (route.entry.place >= 0) {
        start_stretch(lane, gathered);
        return true;
      }
    }
    gathered.develop(film_, film_.pixel(frame_.lens, route.tile, route.number));
    return false;
  }

  void start_stretch(int lane, Gathering gathered) {
    const Route& route = routes_[lane];
    Crossing face;
    aim(lane,
        enter(frame_, film_, route.tile.candidates[route.entry.place], rays_.get(lane), face, gathered));
    faces_.set(lane, face);
    gathered_.set(lane, gathered);
  }

  // Returns false if no ray is left that enters the mesh.
  bool start_ray(int lane) {
    while (next_ < tiles_.size() * tile_rays) {
      const auto number = static_cast<int>(next_ % tile_rays);
      if (number == 0) tile_ = tile_at(frame_, tiles_.first + next_ / tile_rays);
      const FirstEntry first = entries_[next_++];
      if (first >= 0) {
        routes_[lane] = {tile_, number, entry_of(first)};
        rays_.set(lane, ray_of(frame_.lens, tile_, number));
        start_stretch(lane, {});
        return true;
      }
      if (char* pixel = film_.pixel(frame_.lens, tile_, number)) Gathering().develop(film_, pixel);
    }
    return false;
  }

  void move(int from, int to) {
    routes_[to] = routes_[from];
    links_[to] = links_[from];
    apexes_[to] = apexes_[from];
    rays_.set(to, rays_.get(from));
    faces_.set(to, faces_.get(from));
    gathered_.set(to, gathered_.get(from));
  }

  const Frame frame_;
  const Film film_;
  const Interval tiles_;
  const FirstEntry* const entries_;
  Index next_ = 0;  // of all the tiles' rays
  Tile tile_{};
  int busy_ = 0;

  Route routes_[lanes]{};
  Lanes<Ray> rays_{};
  Lanes<Crossing> faces_{};
  Lanes<Gathering> gathered_{};
  Lanes<Sample> samples_{};
  Lanes<Thick> thick_{};
  alignas(64) Link links_[lanes]{};
  alignas(64) Vertex apexes_[lanes]{};
  alignas(64) Tint own_[lanes]{}, integrals_[lanes]{};
  alignas(64) std::int32_t sides_[lanes]{}, tones_[lanes]{}, needs_care_[lanes]{};
  alignas(64) std::int32_t is_flat_[lanes];  // all alike: g++ does not vectorise a select on a plain bool
};

}  // namespace

void walk(Isa isa, const Frame& frame, const Film& film, Interval tiles, const FirstEntry* entries) {
  if (film.tones != nullptr) {
    with_isa(isa, [&](auto /*isa*/) { Walker<Compositing>(frame, film, tiles, entries).run(); });
  } else {
    with_isa(isa, [&](auto /*isa*/) { Walker<Integrating>(frame, film, tiles, entries).run(); });
  }
}

}  // namespace yoke::detail::rays
