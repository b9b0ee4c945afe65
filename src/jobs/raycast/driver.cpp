// The two steps of "CPU and/or GPU: Revisiting the GPU Vs. CPU Myth": every ray finds its entry, and then
// every ray walks. Each is shared out on its own, and four bytes for each ray lie between them.
#include "jobs/raycast/driver.hpp"

#include "jobs/arrays/choice.hpp"
#include "jobs/raycast/kernels.hpp"

namespace yoke::detail::rays {
namespace {

constexpr double empty_tile_cost = 0.005;  // against one that has candidates

class Drawing {
 public:
  Drawing(Steps& steps, const Mesh& here, const Mesh& there, const Shot& shot, bool is_brief)
      : steps_(steps),
        shot_(shot),
        tiles_(shot.lens.tiles()),
        is_hybrid_(steps.uses_cpu() && steps.uses_gpu()),
        home_(steps.uses_cpu() ? Location::host() : steps.gpu()),
        here_{here, shot.lens},
        there_{there, shot.lens},
        manner_{.is_foreseeable = !is_hybrid_, .is_brief = is_brief, .only_gpu = steps.gpu()} {}

  RaycastResult run(const RawImage& image) {
    if (steps_.uses_gpu()) project_on_gpu();
    steps_.uses_cpu() ? list_on_cpu() : list_on_gpu();
    steps_.wait();
    const View<FirstEntry> entries = shared_array<FirstEntry>(tiles_ * tile_rays);
    RaycastResult result{{}, find_all_entries(entries), {}};

    Film film = shot_.film;
    const Index sample_bytes = image.samples.element_bytes, row_bytes = image.row_samples() * sample_bytes;
    const bool is_home = image.samples.location == home_;
    film.pixels = is_home ? static_cast<char*>(image.samples.data)
                          : steps_.allocate<char>(image.height * row_bytes, home_).data;
    film.row_bytes = is_home ? image.stride * sample_bytes : row_bytes;
    result.walk_report = walk_all(film, entries);

    Report report = as_preparation(result.entry_report);
    if (!is_home) {
      copy_rows(
          steps_.context(),
          {image.samples.data, film.pixels, row_bytes, image.height, image.stride * sample_bytes, row_bytes},
          image.samples.location, home_, report);
    }
    steps_.add(report += result.walk_report);
    result.report = steps_.finish();
    return result;
  }

 private:
  template <class T>
  View<T> shared_array(Index size) {
    return is_hybrid_ ? steps_.allocate_page_locked<T>(size) : steps_.allocate<T>(size, home_);
  }

  // Sizes are powers of two, so that the pools have them as the camera moves.
  static Index room_for(Index candidates) {
    return static_cast<Index>(std::bit_ceil(static_cast<std::uint64_t>(candidates)));
  }

  void project_on_gpu() {
    if (!shot_.tones.empty()) tones_there_ = steps_.placed<Tone>(shot_.tones, steps_.gpu()).data;
    there_.vertices = steps_.allocate<Vertex>(there_.mesh.point_count, steps_.gpu()).data;
    steps_.on_gpu(
        "raycast projection", there_.mesh.point_count,
        [&](Stream stream) { launch_projection(there_, stream); },
        [frame = there_] {
          for (Index k = 0; k < frame.mesh.point_count; ++k)
            frame.vertices[k] = frame.lens.project(frame.mesh.points[k]);
        });
  }

  void list_on_gpu() {
    const View<relaxed::Counter> bounds = steps_.zeros_on_gpu<relaxed::Counter>(tiles_ + 1);
    there_.bounds = bounds.data;
    Index* total = steps_.allocate<Index>(1, steps_.gpu()).data;
    steps_.on_gpu(
        "raycast counts", there_.mesh.face_count,
        [&](Stream stream) { launch_counting(there_, total, stream); },
        [frame = there_, total] { *total = count_candidates(frame, {}); });
    const Index room = room_for(steps_.fetch(total));
    there_.candidates = steps_.allocate<Candidate>(2 * room, steps_.gpu()).data;
    steps_.on_gpu(
        "raycast lists", there_.mesh.face_count,
        [&](Stream stream) { launch_listing(there_, there_.candidates + room, stream); },
        [frame = there_] { list_candidates(frame, {}); });
  }

  void list_on_cpu() {
    const Parallel threads = steps_.threads("raycast lists");
    const View<relaxed::Counter> bounds = shared_array<relaxed::Counter>(tiles_ + 1);
    here_.bounds = bounds.data;
    here_.vertices = steps_.allocate<Vertex>(here_.mesh.point_count, Location::host()).data;
    const Index total = count_candidates(here_, threads);
    here_.candidates = shared_array<Candidate>(room_for(total)).data;
    list_candidates(here_, threads);
    costs_.push_back(0);
    for (Index tile = 0; tile < tiles_; ++tile)
      costs_.push_back(costs_.back() + (bounds.data[tile + 1] > bounds.data[tile] ? 1 : empty_tile_cost));
    if (!is_hybrid_) return;
    there_.bounds = const_cast<relaxed::Counter*>(steps_.placed<relaxed::Counter>(bounds, steps_.gpu()).data);
    there_.candidates = steps_.allocate<Candidate>(room_for(total), steps_.gpu()).data;
    steps_.deliver<Candidate>({here_.candidates, total}, {there_.candidates, total, steps_.gpu()});
  }

  const Frame& frame_for(const Chunk& chunk) const { return chunk.location.is_host() ? here_ : there_; }

  // An item is a row of a tile. `share` takes 128 items to fill a multiprocessor, and that holds for rows.
  static Interval tiles_of(const Chunk& chunk) { return {chunk.first / tile_side, chunk.end / tile_side}; }

  template <class... Elements>
  Report share_tiles(const Context& context, const char* name, const Uses<Elements...>& arrays,
                     std::type_identity_t<Bodies<Elements...>> bodies) const {
    Work work{name, tiles_ * tile_side, tile_side};
    if (!costs_.empty()) work.cost_before = [this](Index row) { return costs_.begin()[row / tile_side]; };
    Report report = share(context, work, manner_, arrays, std::move(bodies));
    for (DeviceReport& part : report.devices) part.work /= tile_side;
    return report;
  }

  Report find_all_entries(View<FirstEntry> entries) const {
    const Context& context = steps_.context();
    const auto on_cpu = [&](Chunk chunk, Slice<FirstEntry> own) {
      find_entries(context.isa(), frame_for(chunk), tiles_of(chunk), own.data);
    };
    const auto on_gpu = [&](Chunk chunk, Slice<FirstEntry> own) {
      launch_entries(there_, tiles_of(chunk), own.data, chunk.stream);
    };
    return share_tiles(context.for_part(0, 0.05), "raycast entries", uses(writes(entries, tile_side)),
                       {on_cpu, on_gpu});
  }

  // One device writes straight into the image. Two write whole tiles, since a chunk travels in one piece.
  Report walk_all(const Film& film, View<const FirstEntry> entries) {
    const Context& context = steps_.context();
    const Index line_bytes = Index{tile_side} * film.pixel_bytes();
    const View<char> tiled = is_hybrid_ ? shared_array<char>(tiles_ * tile_side * line_bytes) : View<char>();
    const auto film_for = [&](const Chunk& chunk, char* tiles) {
      Film own = film;
      if (!shot_.tones.empty()) own.tones = chunk.location.is_host() ? shot_.tones.data() : tones_there_;
      if (!is_hybrid_) return own;
      own.pixels = tiles;
      own.first_tile = tiles_of(chunk).first;
      return own;
    };
    const auto on_cpu = [&](Chunk chunk, Slice<const FirstEntry> own, Slice<char> out) {
      walk(context.isa(), frame_for(chunk), film_for(chunk, out.data), tiles_of(chunk), own.data);
    };
    const auto on_gpu = [&](Chunk chunk, Slice<const FirstEntry> own, Slice<char> out) {
      launch_walk(there_, film_for(chunk, out.data), tiles_of(chunk), own.data, chunk.stream);
    };
    Report report =
        share_tiles(context.for_part(0.05, 1), "raycast walk",
                    uses(reads(entries, tile_side), erased_use(Access::write, raw_input(tiled), line_bytes)),
                    {on_cpu, on_gpu});
    if (is_hybrid_) arrange(tiled.data, film);
    return report;
  }

  void arrange(const char* tiled, const Film& film) {
    const Axis& columns = shot_.lens.columns;
    const Index line_bytes = Index{tile_side} * film.pixel_bytes(),
                row_bytes = Index{columns.pixels} * film.pixel_bytes();
    steps_.threads("raycast image")
        .for_ranges(shot_.lens.rows.pixels, tile_side, [&](Index first, Index end) {
          for (Index left = 0; left < row_bytes; left += line_bytes) {
            const char* tile = tiled + first * columns.tiles() * line_bytes + left * tile_side;
            Copy{film.pixels + first * film.row_bytes + left,
                 tile,
                 std::min(line_bytes, row_bytes - left),
                 end - first,
                 film.row_bytes,
                 line_bytes}
                .run();
          }
        });
  }

  Steps& steps_;
  const Shot& shot_;
  const Index tiles_;
  const bool is_hybrid_;
  const Location home_;  // of what the steps write
  Frame here_, there_;
  const Manner manner_;  // only a rough cost is known of a tile, which matters between unlike devices
  const Tone* tones_there_ = nullptr;
  std::vector<double> costs_;  // of the tiles before each, if the CPU has the lists
};

}  // namespace

RaycastResult draw(Steps& steps, const Mesh& here, const Mesh& there, const Shot& shot, const RawImage& image,
                   bool is_brief) {
  return Drawing(steps, here, there, shot, is_brief).run(image);
}

}  // namespace yoke::detail::rays
