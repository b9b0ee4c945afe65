// A scene: its checks, its copies on the GPUs, and the choice of device for each frame.
#include "yoke/jobs/raycast.hpp"

#include <fmt/core.h>

#include <map>
#include <numbers>
#include <numeric>

#include "jobs/arrays/choice.hpp"
#include "jobs/raycast/driver.hpp"

namespace yoke {
namespace {

using namespace detail;
using namespace detail::rays;

void check_sizes(TetMeshView mesh, View<const double> values, FieldOn field_on) {
  for (const RawArray& array : {raw_input(mesh.points), raw_input(mesh.cells), raw_input(values)})
    check_input("raycast", array);
  if (mesh.points.size % 3 != 0 || mesh.cells.size % 4 != 0) {
    throw Error(
        fmt::format("raycast: a point has 3 numbers and a cell 4, so they cannot have {} and {} in all",
                    mesh.points.size, mesh.cells.size));
  }
  if (mesh.point_count() > most_mesh_points || mesh.cell_count() > most_mesh_cells)
    throw Error(
        fmt::format("raycast: a mesh has at most {} points and {} cells", most_mesh_points, most_mesh_cells));
  const bool is_on_cells = field_on == FieldOn::cells;
  const Index needed = is_on_cells ? mesh.cell_count() : mesh.point_count();
  if (values.size != 0 && values.size != needed) {
    throw Error(fmt::format("raycast: the field has {} values, and the mesh {} {}", values.size, needed,
                            is_on_cells ? "cells" : "points"));
  }
}

PreparedMesh prepared(const Context& context, TetMeshView mesh, View<const double> values, FieldOn field_on) {
  check_sizes(mesh, values, field_on);
  Steps steps(context.on(Device::cpu), "raycast scene", "cells", mesh.cell_count(),
              home_of({raw_input(mesh.points), raw_input(mesh.cells), raw_input(values)}));
  const Location host = Location::host();
  PreparedMesh result = prepare({steps.placed(mesh.points, host), steps.placed(mesh.cells, host)},
                                steps.placed(values, host), field_on, steps.threads("prepare"));
  steps.finish();
  return result;
}

// Row by row, so that it does not depend on the threads.
double sum_of(const Context& context, MatrixView<const float> image, Report& report) {
  Matrix<float> fetched(image.location.is_host() ? 0 : image.rows, image.columns);
  if (!image.location.is_host()) {
    const Index row_bytes = image.columns * Index{sizeof(float)};
    copy_rows(
        context,
        {fetched.data(), image.data, row_bytes, image.rows, row_bytes, image.stride * Index{sizeof(float)}},
        Location::host(), image.location, report);
    image = fetched.view();
  }
  std::vector<double> sums(static_cast<std::size_t>(image.columns > 0 ? image.rows : 0));
  context.parallel().for_ranges(std::ssize(sums), 64, [&](Index first, Index end) {
    for (Index row = first; row < end; ++row)
      sums.begin()[row] = std::accumulate(&image(row, 0), &image(row, 0) + image.columns, 0.0);
  });
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

}  // namespace

class RaycastScene::State {
 public:
  State(const Context& context, PreparedMesh mesh) : own(std::move(mesh)), keeper_(context.unobserved()) {}

  template <class T>
  RaycastResult render(const Context& context, ImageView<T> image, const RaycastOptions& options) {
    const RawImage raw = checked_image("raycast", image);
    if (image.channels != 3 && image.channels != 4)
      throw Error(fmt::format("raycast: a picture has 3 or 4 channels, not {}", image.channels));
    Shot shot = picture_shot(own, options, raw.height, raw.width);
    shot.film.channels = image.channels;
    shot.film.has_floats = std::is_floating_point_v<T>;
    return take(context, shot, raw);
  }

  RaycastResult take(const Context& context, const Shot& shot, const RawImage& image) {
    if (&context.runtime() != &keeper_.runtime())
      throw Error("raycast: the scene was made with another context");
    double one_off_seconds = 0;
    Costs costs = costs_of(shot, image);
    costs.one_off_seconds = &one_off_seconds;
    RaycastResult result;
    result.report = run_on_best_device(context, costs, {image.samples}, [&](const Context& on) {
      Steps steps(on, "raycast", "tiles", shot.lens.tiles(), image.samples.location);
      if (image.pixels() == 0) return steps.finish();
      const Stopwatch stopwatch;
      const Mesh there = steps.uses_gpu() ? mesh_on_gpu(steps) : Mesh();
      one_off_seconds = stopwatch.seconds();
      result = draw(steps, own.mesh, there, shot, image, is_brief(on, costs));
      return result.report;
    });
    result.entry_report.reason = result.walk_report.reason = result.report.reason;
    return result;
  }

  const PreparedMesh own;

 private:
  Costs costs_of(const Shot& shot, const RawImage& image) const {
    const auto pixels = static_cast<double>(image.pixels());
    const double in_sphere = std::numbers::pi / (shot.pixel_side() * shot.pixel_side());
    constexpr double ray_crossings = 6;  // what starting and ending a ray is worth
    const double crossings = (own.shadows / std::numbers::pi + ray_crossings) * std::min(pixels, in_sphere);
    const double others = 2 * pixels + static_cast<double>(own.mesh.point_count + 16 * own.mesh.face_count);
    const double work = (shot.tones.empty() ? 0.6 : 1) * crossings + others;
    // Frames of one size may differ a hundredfold in work, so the name tells a little of that.
    return {fmt::format("raycast {}, 2^{} a ray", shot.tones.empty() ? "integral" : "picture",
                        std::bit_width(static_cast<std::uint64_t>(work / (pixels + 1)))),
            image.pixels(),
            9e-9 * work,
            1.4e-9 * work,
            0,
            image.samples.bytes(),
            false,
            0.05};
  }

  // It goes there with its first frame.
  Mesh mesh_on_gpu(Steps& steps) {
    const std::scoped_lock lock(mutex_);
    std::shared_ptr<void>& held = copies_[steps.gpu().gpu_index()];
    if (!held) {
      std::shared_ptr<void> copy = steps.device().allocate(own.mesh.bytes());
      Report report;
      copy_rows(steps.context(), {copy.get(), own.block.get(), own.mesh.bytes()}, steps.gpu(),
                Location::host(), report);
      steps.add(report);
      held = std::move(copy);
    }
    return own.mesh.in(held.get());
  }

  const Context keeper_;  // of the devices that hold the copies
  std::mutex mutex_;
  std::map<int, std::shared_ptr<void>> copies_;  // by GPU
};

RaycastScene::RaycastScene(const Context& context, TetMeshView mesh, View<const double> values,
                           FieldOn field_on)
    : state_(std::make_shared<State>(context, prepared(context, mesh, values, field_on))) {}

Index RaycastScene::cell_count() const { return state_->own.mesh.cell_count; }
Index RaycastScene::boundary_face_count() const { return state_->own.mesh.face_count; }
double RaycastScene::volume() const { return state_->own.volume * radius() * radius() * radius(); }
std::array<double, 3> RaycastScene::centre() const { return state_->own.centre; }
double RaycastScene::radius() const { return state_->own.radius; }
std::array<double, 2> RaycastScene::range() const { return state_->own.range; }

RaycastResult RaycastScene::render(const Context& context, ImageView<std::uint8_t> image,
                                   const RaycastOptions& options) const {
  return state_->render(context, image, options);
}

RaycastResult RaycastScene::render(const Context& context, ImageView<float> image,
                                   const RaycastOptions& options) const {
  return state_->render(context, image, options);
}

RaycastIntegral RaycastScene::integrate(const Context& context, MatrixView<float> image,
                                        const OrbitCamera& camera) const {
  const Stopwatch stopwatch;
  const RawImage raw = checked_image("raycast", ImageView<float>(image));
  const Shot shot = x_ray_shot(state_->own, camera, raw.height, raw.width);
  const double side = shot.pixel_side() * radius();
  RaycastIntegral result{state_->take(context, shot, raw), side * side};
  result.integral = sum_of(context, image, result.report) * result.pixel_area;
  result.report.seconds = stopwatch.seconds();
  return result;
}

}  // namespace yoke
