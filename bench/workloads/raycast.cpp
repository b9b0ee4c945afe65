#include "workloads/raycast.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "jobs/raycast/kernels.hpp"
#include "jobs/raycast/shot.hpp"
#include "workloads/large.hpp"

namespace yoke::bench {
namespace {

namespace rays = detail::rays;
using Place = std::array<Index, 3>;

std::vector<Index> shuffled(Index count, unsigned seed) {
  std::vector<Index> order(static_cast<std::size_t>(count));
  std::iota(order.begin(), order.end(), 0);
  for (std::size_t k = order.size(); k > 1; --k)
    std::swap(order[k - 1], order[scrambled(k + (std::uint64_t{seed} << 32)) % k]);
  return order;
}

Place place_of(Index number, Index side) {
  return {number % side, number / side % side, number / side / side};
}

bool is_in_tunnel(const Place& cube, Index side) {
  const auto is_near_axis = [=](Index a, Index b) {
    return std::hypot(2 * a + 1 - side, 2 * b + 1 - side) < 0.36 * static_cast<double>(side);
  };
  return side > 2 &&
         (is_near_axis(cube[0], cube[1]) || is_near_axis(cube[1], cube[2]) || is_near_axis(cube[2], cube[0]));
}

// Waves, whose crests stand out as separate clouds.
double field_at(const double* point, Index side) {
  const double scale = 9 / static_cast<double>(side), x = point[0] * scale, y = point[1] * scale,
               z = point[2] * scale;
  return std::exp(std::sin(x) * std::cos(y) + std::sin(y) * std::cos(z) + std::sin(z) * std::cos(x));
}

Index side_for(const Setup& setup) {
  constexpr double full_side = 61, full_pixels = 1 << 20;
  const double part = std::min(static_cast<double>(setup.rows * setup.columns) / full_pixels, 1.0);
  return std::max<Index>(std::lround(full_side * part), 3);
}

template <class T>
class Raycast final : public Workload {
 public:
  explicit Raycast(const Setup& setup)
      : setup_(setup),
        block_(tunnelled_block(side_for(setup))),

        pixels_(setup, std::vector<T>(static_cast<std::size_t>(setup.rows * setup.columns * channels))) {}

  Index most_plain_cells() const override { return Index{1} << 22; }

  Report run(const Context& on) override {
    const RaycastScene& scene =
        scenes_.try_emplace(&on.runtime(), on, block_.mesh, block_.values).first->second;
    if constexpr (is_integral) {
      return scene.integrate(on, pixels_.matrix(setup_)).report;
    } else {
      const View<T> all = pixels_.view();
      return scene.render(on, {all.data, setup_.rows, setup_.columns, channels, all.location}).report;
    }
  }

  // One ray after another, from a prepared mesh.
  void run_plain() override {
    if (!prepared_)
      prepared_ = rays::prepare(block_.mesh, block_.values, FieldOn::points, setup_.context.parallel());
    rays::Shot shot = is_integral ? rays::x_ray_shot(*prepared_, {}, setup_.rows, setup_.columns)
                                  : rays::picture_shot(*prepared_, {}, setup_.rows, setup_.columns);
    shot.film.tones = shot.tones.data();
    shot.film.channels = channels;
    shot.film.has_floats = is_integral;
    shot.film.pixels = reinterpret_cast<char*>(pixels_.host().data());
    shot.film.row_bytes = setup_.columns * shot.film.pixel_bytes();
    std::vector<rays::Vertex> vertices(static_cast<std::size_t>(prepared_->mesh.point_count));
    std::vector<detail::relaxed::Counter> bounds(static_cast<std::size_t>(shot.lens.tiles() + 1));
    rays::Frame frame{prepared_->mesh, shot.lens, vertices.data(), bounds.data()};
    std::vector<rays::Candidate> candidates(static_cast<std::size_t>(rays::count_candidates(frame, {})));
    frame.candidates = candidates.data();
    rays::list_candidates(frame, {});
    cast_each_ray(frame, shot.film);
    pixels_.hold();
  }

  double take_answer() override { return take_digest(setup_.context, pixels_); }

 private:
  static constexpr bool is_integral = std::is_same_v<T, float>;
  static constexpr int channels = is_integral ? 1 : 3;

  YOKE_BENCH_CLONES static void cast_each_ray(const rays::Frame& frame, const rays::Film& film) {
    using Gathering = std::conditional_t<is_integral, rays::Integrating, rays::Compositing>;
    for (Index k = 0; k < frame.lens.tiles(); ++k) {
      const rays::Tile tile = rays::tile_at(frame, k);
      for (int ray = 0; ray < rays::tile_rays; ++ray)
        rays::walk_ray<Gathering>(frame, film, tile, ray, rays::first_entry(frame, tile, ray));
    }
  }

  Setup setup_;
  MeshAndField block_;
  std::map<const void*, RaycastScene> scenes_;  // by context, since `auto` runs in one of its own
  Placed<T> pixels_;
  std::optional<rays::PreparedMesh> prepared_;
};

}  // namespace

MeshAndField tunnelled_block(Index side, double jitter, unsigned seed) {
  const Index row = side + 1;
  const std::vector<Index> numbers = shuffled(row * row * row, seed);
  MeshAndField block{{std::vector<double>(3 * numbers.size()), {}}, std::vector<double>(numbers.size())};
  std::uint64_t draw = std::uint64_t{seed} << 40;
  for (Index k = 0; const Index number : numbers) {
    double* point = block.mesh.points.data() + 3 * number;
    std::ranges::transform(place_of(k++, row), point, [&](Index whole) {
      return static_cast<double>(whole) +
             jitter * (static_cast<double>(scrambled(++draw) >> 11) * 0x1p-52 - 1);
    });
    block.values.begin()[number] = field_at(point, side);
  }
  // Each cell is one way along the edges from a cube's first corner to its last.
  for (const Index cube : shuffled(side * side * side, seed + 1)) {
    const Place place = place_of(cube, side);
    if (is_in_tunnel(place, side)) continue;
    const Index first = place[0] + row * (place[1] + row * place[2]);
    Place steps{1, row, row * row};
    do {
      for (const Index offset : {Index{0}, steps[0], steps[0] + steps[1], steps[0] + steps[1] + steps[2]})
        block.mesh.cells.push_back(static_cast<std::int32_t>(numbers.begin()[first + offset]));
    } while (std::ranges::next_permutation(steps).found);
  }
  return block;
}

std::unique_ptr<Workload> raycast_picture(const Setup& setup) {
  return std::make_unique<Raycast<std::uint8_t>>(setup);
}
std::unique_ptr<Workload> raycast_integral(const Setup& setup) {
  return std::make_unique<Raycast<float>>(setup);
}

}  // namespace yoke::bench
