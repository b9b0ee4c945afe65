#include "workloads/raycast.hpp"

#include <gmock/gmock.h>

#include <numeric>

#include "support/arrays.hpp"
#include "support/faults.hpp"
#include "support/plain_rays.hpp"

namespace yoke::test {
namespace {

using bench::MeshAndField, bench::tunnelled_block;
using testing::Each, testing::ElementsAre, testing::HasSubstr;

const std::vector<TransferPoint> sunset{{0.5, 0, 0.2, 1, 0.1}, {1.5, 0.3, 1, 0.2, 0.6}, {3, 1, 0.1, 0, 1.5}};
const TetMesh corner{{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1}, {0, 1, 2, 3}};

Index tiles_of(Shape shape) { return ((shape.rows + 15) / 16) * ((shape.columns + 15) / 16); }

template <class T>
std::vector<T> picture(const Context& context, const RaycastScene& scene, Shape shape, int channels,
                       const RaycastOptions& options) {
  std::vector<T> pixels(static_cast<std::size_t>(shape.cells() * channels), T{99});
  scene.render(context, ImageView<T>(pixels.data(), shape.rows, shape.columns, channels), options);
  return pixels;
}

std::vector<float> x_ray(const Context& context, const RaycastScene& scene, Shape shape,
                         const OrbitCamera& camera = {}) {
  std::vector<float> pixels(static_cast<std::size_t>(shape.cells()), 99);
  scene.integrate(context, {pixels.data(), shape.rows, shape.columns}, camera);
  return pixels;
}

// Each cell gets points of its own, with its index times `step` added to the field.
MeshAndField taken_apart(const MeshAndField& whole, double step) {
  MeshAndField parts;
  for (std::int32_t k = 0; const std::int32_t point : whole.mesh.cells) {
    const auto first = whole.mesh.points.begin() + 3 * point;
    const int cell = k / 4;
    parts.mesh.points.insert(parts.mesh.points.end(), first, first + 3);
    parts.values.push_back(whole.values.begin()[point] + step * cell);
    parts.mesh.cells.push_back(k++);
  }
  return parts;
}

class Rays : public OnArrays {
 protected:
  // `expected(chords)` gives a pixel's samples.
  static void expect_plain(const std::vector<float>& found, const RaycastScene& scene,
                           const MeshAndField& given, FieldOn on, Shape shape, const OrbitCamera& camera,
                           double tolerance, const auto& expected) {
    auto sample = found.begin();
    for (Index k = 0; k < shape.cells(); ++k) {
      const PlainRay ray =
          plain_ray(scene, camera, shape.rows, shape.columns, k / shape.columns, k % shape.columns);
      for (const double level : expected(plain_chords(given.mesh, given.values, on, ray)))
        ASSERT_NEAR(*sample++, level, tolerance)
            << "pixel " << k << " of " << shape.name() << " from " << camera.azimuth;
    }
  }

  void expect_x_ray(const MeshAndField& given, Shape shape, const OrbitCamera& camera = {},
                    FieldOn on = FieldOn::points) const {
    const RaycastScene scene(context(), given.mesh, given.values, on);
    expect_plain(x_ray(context(), scene, shape, camera), scene, given, on, shape, camera, 1e-3,
                 [](const auto& chords) {
                   double sum = 0;
                   for (const Chord& chord : chords) sum += chord.integral();
                   return std::array{sum};
                 });
  }

  void expect_picture(const MeshAndField& given, Shape shape, const RaycastOptions& options,
                      FieldOn on = FieldOn::points, int steps = 32) const {
    const RaycastScene scene(context(), given.mesh, given.values, on);
    expect_plain(picture<float>(context(), scene, shape, 3, options), scene, given, on, shape, options.camera,
                 0.004, [&](const auto& chords) { return plain_colour(chords, options, steps); });
  }

  const MeshAndField block_ = tunnelled_block(5);
};
YOKE_ON_EACH_DEVICE_SET(Rays);

TEST_P(Rays, IntegrateThroughTunnelsAtEverySize) {
  for (const Shape shape : {Shape{1, 1}, {1, 40}, {16, 16}, {17, 15}, {21, 33}})
    expect_x_ray(block_, shape, {.zoom = 1.2});
  expect_x_ray(block_, {18, 18}, {.azimuth = 200, .elevation = -70, .zoom = 40, .pan = {0.3, -0.2}});
  expect_x_ray(block_, {18, 18}, {.zoom = 0.2});
}

TEST_P(Rays, GatherLightFromFrontToBack) {
  expect_picture(block_, {19, 25}, {.transfer = sunset, .background = {0.2, 0.4, 1}});
  expect_picture(block_, {25, 19}, {.camera = {130, 10, 1.5, 70, {0.1, 0.2}}, .transfer = sunset});
  expect_picture(block_, {17, 17}, {.transfer = sunset, .opacity = 30}, FieldOn::points, 100);
}

TEST_P(Rays, LeaveNoCracksAlongEdgesOrThroughPoints) {
  const MeshAndField lattice = tunnelled_block(4, 0);
  const double radius = 2 * std::numbers::sqrt3;
  // Half a cube from one ray to the next, so that each runs in a face, and most of them along edges.
  for (const auto& [azimuth, elevation] : {std::pair{0.0, 0.0}, {90, 0}, {180, 0}, {-90, 90}, {0, -90}})
    expect_x_ray(lattice, {17, 17}, {azimuth, elevation, 4 * radius / 17});
  expect_x_ray(lattice, {17, 17}, {45, 0, 4 * std::numbers::sqrt2 * radius / 17});
  expect_picture(lattice, {17, 17}, {.camera = {90, 0, 4 * radius / 17}, .transfer = sunset},
                 FieldOn::points);
  const RaycastScene cube(context(), tunnelled_block(2, 0).mesh);
  const double along_diagonal = std::atan(1 / std::numbers::sqrt2) * 180 / std::numbers::pi;
  EXPECT_NEAR(x_ray(context(), cube, {1, 1}, {45, along_diagonal})[0], radius, 1e-5);
}

TEST_P(Rays, FadeByTheExponentialOfTheChord) {
  MeshAndField cube = tunnelled_block(2, 0);
  MeshAndField tangled = cube;
  for (auto point = tangled.mesh.points.begin(); point != tangled.mesh.points.end(); point += 3) {
    if (std::count(point, point + 3, 1) == 3) std::ranges::copy(std::array{1.9, 0.1, 0.8}, point);
  }
  const Shape shape{20, 20};
  for (const double sigma : {0.05, 0.7, 1.9}) {
    const RaycastOptions options{
        .camera = {.perspective = 40}, .transfer = {{0, 0, 0, 0, sigma}}, .background = {1, 1, 1}};
    for (const MeshAndField* given : {&cube, &tangled}) {
      const RaycastScene scene(context(), given->mesh, given->values);
      expect_plain(picture<float>(context(), scene, shape, 3, options), scene, cube, FieldOn::points, shape,
                   options.camera, 1e-4, [=](const auto& chords) {
                     const double left =
                         chords.empty() ? 1 : std::exp(-sigma * (chords.back().to - chords.front().from));
                     return std::array{left, left, left};
                   });
    }
  }
}

TEST_P(Rays, CountEachStretchOnceInATangledMesh) {
  MeshAndField tangled = tunnelled_block(5, 0.9);
  const MeshAndField straight = tunnelled_block(5, 0);
  // One linear field, so that all the layers of a fold agree on it.
  for (std::size_t k = 0; k < tangled.values.size(); ++k) tangled.values[k] = 2 + tangled.mesh.points[3 * k];
  const RaycastScene scene(context(), tangled.mesh, tangled.values);
  int inverted = 0;
  expect_plain(x_ray(context(), scene, {24, 24}), scene, tangled, FieldOn::points, {24, 24}, {}, 5e-3,
               [&](const auto& chords) {
                 double sum = 0;
                 for (const Chord& chord : chords) {
                   const bool is_inverted =
                       signed_volume(tangled.mesh, chord.cell) * signed_volume(straight.mesh, chord.cell) < 0;
                   sum += is_inverted ? -chord.integral() : chord.integral();
                   inverted += is_inverted;
                 }
                 return std::array{sum};
               });
  EXPECT_GT(inverted, 100);
}

TEST_P(Rays, EnterAgainAtEveryCellOfAFieldThatJumps) {
  const MeshAndField parts = taken_apart(block_, 1e-3);
  EXPECT_EQ(RaycastScene(context(), parts.mesh, parts.values).boundary_face_count(),
            std::ssize(parts.mesh.cells));
  expect_x_ray(parts, {18, 20});
  expect_picture(parts, {18, 20}, {.camera = {.perspective = 30}, .transfer = sunset});
}

TEST_P(Rays, TakeAFieldOnTheCells) {
  MeshAndField given{block_.mesh, {}};
  for (std::size_t cell = 0; cell < given.mesh.cells.size() / 4; ++cell)
    given.values.push_back(0.5 * static_cast<double>(cell % 7));
  expect_x_ray(given, {18, 20}, {}, FieldOn::cells);
  expect_picture(given, {18, 20}, {.transfer = sunset}, FieldOn::cells, 1);
}

TEST_P(Rays, FindANeedleInEveryTileThatItCrosses) {
  const TetMesh needle{{0, 0, 0, 9, 8, 7, 9, 8.6, 7, 9, 8, 7.5}, {0, 1, 2, 3}};
  for (const double azimuth : {-55, 140})
    expect_x_ray({needle, {1, 2, 3, 4}}, {90, 101}, {.azimuth = azimuth});
}

TEST_P(Rays, FindANarrowPeakInsideOneCell) {
  const std::vector<TransferPoint> shell{
      {0, 0, 0, 1, 2}, {0.48, 0, 1, 0, 0}, {0.5, 1, 0, 0, 60}, {0.52, 0, 1, 0, 0}, {1, 1, 1, 0, 3}};
  expect_picture({corner, {0, 1, 0.1, 0.9}}, {17, 17}, {.camera = {.azimuth = -10}, .transfer = shell},
                 FieldOn::points, 2000);
}

TEST_P(Rays, GiveTheSameBitsWhereverTheDataLie) {
  const Shape shape{70, 101};
  const RaycastOptions options{.camera = {.perspective = 30}, .opacity = 3};
  const MeshAndField given = tunnelled_block(9);
  const Context one({.device = Device::cpu, .threads = 1, .isa = Isa::baseline});
  const RaycastScene expected(one, given.mesh, given.values);
  for (const Location place : places()) {
    const RaycastScene scene(
        context(), {placed(given.mesh.points, place).view(), placed(given.mesh.cells, place).view()},
        placed(given.values, place).view());
    const Buffer<float> floats(context(), shape.cells() * 4, place);
    const RaycastResult result =
        scene.render(context(), {floats.data(), shape.rows, shape.columns, 4, place}, options);
    EXPECT_TRUE(same_bits(fetched(floats), picture<float>(one, expected, shape, 4, options)));
    for (const Report& report : {result.report, result.entry_report, result.walk_report})
      expect_devices(report, tiles_of(shape), tiles_of(shape));

    // A crop, whose last column must stay.
    const Buffer<float> wide =
        placed(std::vector<float>(static_cast<std::size_t>(shape.rows * (shape.columns + 1)), 7), place);
    std::vector<float> plain(static_cast<std::size_t>(wide.size()), 7);
    EXPECT_EQ(scene.integrate(context(), {wide.data(), shape.rows, shape.columns, shape.columns + 1, place})
                  .integral,
              expected.integrate(one, {plain.data(), shape.rows, shape.columns, shape.columns + 1}).integral);
    EXPECT_TRUE(same_bits(fetched(wide), plain));
    EXPECT_EQ(plain.back(), 7);
    EXPECT_TRUE(same_bits(picture<std::uint8_t>(context(), scene, shape, 3, options),
                          picture<std::uint8_t>(one, expected, shape, 3, options)));
  }
}

TEST_P(Rays, DrawNothingOfNothing) {
  for (const TetMesh& mesh : {TetMesh(), TetMesh{corner.points, {0, 1, 1, 2}}}) {
    const RaycastScene scene(context(), mesh);
    EXPECT_THAT(picture<std::uint8_t>(context(), scene, {20, 20}, 3, {.background = {1, 1, 1}}), Each(255));
    EXPECT_THAT(x_ray(context(), scene, {20, 20}), Each(0));
  }
  EXPECT_EQ(RaycastScene(context(), corner).integrate(context(), {nullptr, 0, 5}).integral, 0);
}

const Context& on_cpu() {
  static const Context context({.device = Device::cpu});
  return context;
}

TEST(Raycast, SumsToTheVolumeIntegralAtAnyPlaceAndScale) {
  for (const auto& [scale, shift] : {std::pair{1.0, 0.0}, {1e-9, 0}, {1, 1e9}, {1e20, -1e21}}) {
    MeshAndField given = tunnelled_block(5);
    double volume = 0, integral = 0;
    for (double& coordinate : given.mesh.points) coordinate = coordinate * scale + shift;
    for (std::size_t k = 0; k < given.mesh.cells.size(); ++k) {
      volume += std::abs(signed_volume(given.mesh, k / 4)) / 4;
      integral += std::abs(signed_volume(given.mesh, k / 4)) / 4 * given.values.begin()[given.mesh.cells[k]];
    }
    const RaycastScene scene(on_cpu(), given.mesh, given.values);
    Matrix<float> image(150, 150);
    EXPECT_NEAR(scene.volume() / volume, 1, 1e-9);
    EXPECT_NEAR(scene.integrate(on_cpu(), image).integral / integral, 1, 1e-3);
  }
}

TEST(Raycast, MendsRepeatedPointsAndCells) {
  const MeshAndField clean = tunnelled_block(4);
  MeshAndField untidy = taken_apart(clean, 0);
  untidy.mesh.cells.insert(untidy.mesh.cells.end(), {3, 1, 2, 0, 4, 4, 5, 6});
  untidy.mesh.points.insert(untidy.mesh.points.end(), {1e9, std::nan(""), 0});
  untidy.values.push_back(std::nan(""));
  const RaycastScene mended(on_cpu(), untidy.mesh, untidy.values),
      expected(on_cpu(), clean.mesh, clean.values);
  EXPECT_EQ(mended.cell_count(), expected.cell_count());
  EXPECT_EQ(mended.boundary_face_count(), expected.boundary_face_count());
  EXPECT_EQ(mended.range(), expected.range());
  EXPECT_EQ(x_ray(on_cpu(), mended, {30, 30}), x_ray(on_cpu(), expected, {30, 30}));
}

TEST(Raycast, DrawsEachOfThreeCellsOnOneFace) {
  TetMesh mesh = corner;
  mesh.points.insert(mesh.points.end(), {0, 0, -1, 0.2, 0.2, 0.5});
  mesh.cells.insert(mesh.cells.end(), {0, 1, 2, 4, 0, 1, 2, 5});
  Matrix<float> image(200, 200);
  EXPECT_NEAR(RaycastScene(on_cpu(), mesh).integrate(on_cpu(), image).integral, 2.5 / 6, 1e-3);
}

TEST(Raycast, EndsOnCellsJoinedAtRandom) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    const auto wholes = random_values<std::int32_t>(3 * 9, seed, -2, 2);
    const TetMesh mesh{{wholes.begin(), wholes.end()}, random_values<std::int32_t>(4 * 60, seed + 99, 0, 8)};
    const RaycastScene scene(on_cpu(), mesh);
    Matrix<float> image(101, 101);
    EXPECT_NEAR(scene.integrate(on_cpu(), image).integral, scene.volume(), 0.01 * scene.volume() + 0.02)
        << seed;
  }
}

TEST(Raycast, ShowsEachLabelJustAsItsRowSays) {
  const std::vector<TransferPoint> labels{{-1e6, 0, 0, 0, 0}, {0, 0, 0, 0, 0},   {1, 1, 0, 0, 900},
                                          {2, 0, 0, 0, 0},    {3, 0, 1, 0, 900}, {7, 0, 0, 0, 0},
                                          {1e6, 0, 0, 1, 900}};
  MeshAndField given = tunnelled_block(5);
  given.values.clear();
  for (std::size_t cell = 0; cell < given.mesh.cells.size() / 4; ++cell)
    given.values.push_back(std::array{0, 2, 7}[cell % 3]);
  const RaycastScene scene(on_cpu(), given.mesh, given.values, FieldOn::cells);
  EXPECT_THAT(picture<float>(on_cpu(), scene, {24, 24}, 4, {.transfer = labels}), testing::Each(0));
}

TEST(Raycast, RefusesIntegralsThatFloatsWouldLose) {
  const std::vector<double> values(4, 1e-60);
  EXPECT_THAT(refusal([&] { x_ray(on_cpu(), RaycastScene(on_cpu(), corner, values), {4, 4}, {}); }),
              testing::HasSubstr("too small for floats"));
}

TEST(Raycast, HasColoursThatFollowTheRangeAndAnAlphaChannel) {
  const RaycastScene scene(on_cpu(), corner, std::vector{5.0, 5.0, 5.0, 5.0});
  const auto centre = [&](const RaycastOptions& options) {
    return picture<std::uint8_t>(on_cpu(), scene, {1, 1}, 4, options);
  };
  const OrbitCamera camera{.azimuth = 180, .elevation = 0, .pan = {0.3, -0.3}};
  EXPECT_THAT(centre({.camera = camera, .transfer = {{0, 1, 0.2, 0, 1}}}), ElementsAre(255, 51, 0, 103));
  const auto low = centre({.camera = camera, .range = {{5, 9}}}),
             high = centre({.camera = camera, .range = {{-9, 0}}});
  EXPECT_GT(low[2], 3 * low[0]);
  EXPECT_GT(high[0], 3 * high[2]);
  EXPECT_GT(high[3], low[3]);
  EXPECT_EQ(centre({.camera = camera}), centre({.camera = camera, .range = {{4, 6}}}));
}

TEST(Raycast, TellsOfEachFaultOfADevice) {
  const MeshAndField given = tunnelled_block(3);
  const auto expected = x_ray(on_cpu(), RaycastScene(on_cpu(), given.mesh), {20, 20});
  for (const Device device : {Device::gpu, Device::hybrid}) {
    expect_error_at_each_fault(device, [&](const Context& context) {
      EXPECT_EQ(x_ray(context, RaycastScene(context, given.mesh), {20, 20}), expected);
    });
  }
}

TEST(Raycast, FinishesOnTheCpuAfterAFault) {
  const MeshAndField given = tunnelled_block(6);
  const auto expected = x_ray(on_cpu(), RaycastScene(on_cpu(), given.mesh), {128, 128});
  expect_recovery_from_each_fault({.threads = 1}, [&](const Context& context) {
    std::vector<float> pixels(expected.size());
    Report report = RaycastScene(context, given.mesh).integrate(context, {pixels.data(), 128, 128}).report;
    EXPECT_EQ(pixels, expected);
    return report;
  });
}

TEST(Raycast, RefusesAMeshThatMakesNoSense) {
  const auto why = [](const TetMesh& mesh, const std::vector<double>& values = {},
                      FieldOn on = FieldOn::points) {
    return refusal([&] { return RaycastScene(on_cpu(), mesh, values, on); });
  };
  EXPECT_THAT(why({corner.points, {0, 1, 2}}), HasSubstr("cannot have 12 and 3"));
  EXPECT_THAT(why({corner.points, {0, 1, 2, 3, 0, 1, 2, 4}}), HasSubstr("cell 1 has the point 4"));
  EXPECT_THAT(why({corner.points, {0, -1, 2, 3}}), HasSubstr("cell 0 has the point -1"));
  EXPECT_THAT(why({{0, 0, 0, 1, 0, 0, 0, std::nan(""), 0, 0, 0, 1}, corner.cells}),
              HasSubstr("of point 2 is nan"));
  EXPECT_THAT(why(corner, {1, 2}), HasSubstr("2 values, and the mesh 4 points"));
  EXPECT_THAT(why(corner, {1, HUGE_VAL, 3, 4}), HasSubstr("the field at point 1 is inf"));
  EXPECT_THAT(why(corner, {std::nan("")}, FieldOn::cells), HasSubstr("the field in cell 0 is nan"));
}

TEST(Raycast, RefusesOptionsThatMakeNoSense) {
  const RaycastScene scene(on_cpu(), corner);
  const auto why = [&](const RaycastOptions& options, Shape shape = {1, 1}, int channels = 3) {
    return refusal([&] { picture<float>(on_cpu(), scene, shape, channels, options); });
  };
  EXPECT_THAT(why({}, {1, 1}, 1), HasSubstr("3 or 4 channels, not 1"));
  EXPECT_THAT(why({}, {1, 65537}), HasSubstr("at most 65536"));
  EXPECT_THAT(why({.camera = {.zoom = 0}}), HasSubstr("the zoom is 0"));
  EXPECT_THAT(why({.camera = {.azimuth = std::nan("")}}), HasSubstr("the azimuth is nan"));
  EXPECT_THAT(why({.transfer = {{2}, {1}}}), HasSubstr("1 follows 2"));
  EXPECT_THAT(why({.transfer = {{0, 255}}}), HasSubstr("a colour of the transfer function is 255"));
  EXPECT_THAT(why({.transfer = sunset, .range = {{0, 1}}}), HasSubstr("not both"));
  EXPECT_THAT(why({.range = {{1, 1}}}), HasSubstr("must rise"));
  EXPECT_THAT(why({.opacity = -1}), HasSubstr("the opacity is -1"));
  EXPECT_THAT(refusal([&] { x_ray(on_cpu(), scene, {1, 1}, {.perspective = 30}); }),
              HasSubstr("parallel rays"));
  EXPECT_THAT(refusal([&] { x_ray(Context(), scene, {1, 1}); }), HasSubstr("another context"));
}

}  // namespace
}  // namespace yoke::test
