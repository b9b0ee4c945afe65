// Every form of dither but the default, held to the plain reference.
#include <gmock/gmock.h>

#include "jobs/dither/small_palette.hpp"
#include "support/back_ends.hpp"
#include "support/plain_dither.hpp"

namespace yoke::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

/// Empty, thin, within the stencil's reach, either side of a strip's edge, and large enough for several
/// tiles.
const std::vector<Shape> small_shapes{{0, 0},    {0, 5},    {5, 0},    {1, 1},    {1, 2},   {2, 1},
                                      {2, 2},    {3, 3},    {3, 7},    {1, 700},  {300, 1}, {260, 2},
                                      {31, 33},  {32, 32},  {33, 31},  {34, 5},   {65, 63}, {127, 9},
                                      {128, 40}, {129, 97}, {130, 17}, {258, 601}};

struct Case {
  Shape shape;
  DitherOptions options;
  int count;  // of levels or colours
  Pixels grey{};
  Colours image{}, palette{};
  Pixels expected{};

  std::string name() const {
    return shape.name() + ", kernel " + std::to_string(static_cast<int>(options.kernel)) + ", " +
           std::to_string(count) + (palette.empty() ? " levels" : " colours") +
           (options.linear_light ? ", linear" : "");
  }
};

Case make_case(Shape shape, const DitherOptions& options, int count, bool in_colour) {
  Case made{shape, options, count};
  if (in_colour) {
    made.image = random_colours(shape.cells(), 1);
    for (std::size_t k = 3; k < made.image.size(); k += 7)
      made.image[k] = k % 2 == 0 ? Rgb{} : Rgb{255, 255, 255};
    made.palette = random_colours(count, static_cast<unsigned>(shape.rows));
    made.expected = plain_dither(made.image, shape, made.palette, options);
  } else {
    made.grey = random_values<std::uint8_t>(shape.cells(), 1, 0, 255);
    made.expected = plain_dither(made.grey, shape, count, options);
  }
  return made;
}

/// Plain and linear levels, and small and large palettes, on every shape with a full kernel, and with every
/// kernel on one shape.
std::vector<Case> make_cases(bool serpentine) {
  std::vector<Case> cases;
  const auto add = [&](Shape shape, DitherKernel kernel, std::size_t turn) {
    const int levels = std::array{3, 2, 4, 7, 16, 171, 255, 256}[turn % 8];
    const int many = shape.cells() > 20000 ? 9 : std::array{9, 16, 17, 100, 256}[turn % 5];
    cases.push_back(make_case(shape, {kernel, false, serpentine}, levels, false));
    cases.push_back(make_case(shape, {kernel, true, serpentine}, levels, false));
    cases.push_back(
        make_case(shape, {kernel, turn % 3 == 0, serpentine}, 8 - static_cast<int>(turn % 8), true));
    cases.push_back(make_case(shape, {kernel, turn % 2 == 0, serpentine}, many, true));
  };
  for (std::size_t turn = 0; const Shape shape : small_shapes) add(shape, DitherKernel::jarvis, turn++);
  for (std::size_t turn = 0; const PlainKernel& each : plain_kernels) add({37, 45}, each.kernel, turn++);
  return cases;
}

void check(const Context& context, Case& each, auto check_report) {
  Pixels output(each.expected.size(), 77);
  const auto target = as_matrix(output, each.shape);
  const DitherResult result =
      each.palette.empty()
          ? dither(context, as_matrix(each.grey, each.shape), target, each.count, each.options)
          : dither(context, as_matrix(each.image, each.shape), target, each.palette, each.options);
  SCOPED_TRACE(each.name());
  EXPECT_TRUE(same(output, each.expected, each.shape.columns));
  check_report(result.report);
}

class Diffusion : public OnEachBackEnd {
 protected:
  // The images are the left parts of wider ones.
  void check_in_buffers(const Context& on, const DitherOptions& options) const {
    const Shape shape{140, 201};
    const Index stride = shape.columns + 3;
    const Location location = has_accelerator() ? Location::gpu() : Location::host();
    const Case each = make_case(shape, options, 6, true);
    Colours image(static_cast<std::size_t>(shape.rows * stride));
    Pixels expected(image.size(), 77);
    const Buffer<std::uint8_t> output = placed(expected, location);
    for (Index y = 0; y < shape.rows; ++y) {
      std::copy_n(each.image.begin() + y * shape.columns, shape.columns, image.begin() + y * stride);
      std::copy_n(each.expected.begin() + y * shape.columns, shape.columns, expected.begin() + y * stride);
    }
    const Buffer<Rgb> input = placed(image, location);
    dither(on, {input.data(), shape.rows, shape.columns, stride, location},
           {output.data(), shape.rows, shape.columns, stride, location}, each.palette, options);
    EXPECT_TRUE(same(fetched(output), expected, stride));
  }
};
YOKE_ON_EACH_DEVICE_SET(Diffusion);

TEST(PlainDiffusion, KnownAnswers) {
  // Sierra Lite. 100 is black, and 100 + 50 white, with -105. Below, 100 + 25 - 26.25 is black, and
  // 100 - 26.25 + 49.4 too. Backward, 100 - 26.25 is black, and then 100 + 25 - 26.25 + 36.9 white.
  const Pixels grey(4, 100);
  EXPECT_EQ(plain_dither(grey, {2, 2}, 2, {DitherKernel::sierra_lite}), (Pixels{0, 255, 0, 0}));
  EXPECT_EQ(plain_dither(grey, {2, 2}, 2, {DitherKernel::sierra_lite, false, true}),
            (Pixels{0, 255, 255, 0}));
  // Half of white's light lies between 187 and 188.
  EXPECT_EQ(plain_dither(Pixels{187}, {1, 1}, 2, {.linear_light = true}), Pixels{0});
  EXPECT_EQ(plain_dither(Pixels{188}, {1, 1}, 2, {.linear_light = true}), Pixels{255});
}

// Images seldom meet either: distances that differ by one or not at all, and every size of error.
TEST(SmallPalette, AgreesWithTheFullSearch) {
  using namespace detail::dithering;
  const Colours dark{{1, 0, 0},  {0, 0, 0}, {0, 1, 1}, {12, 0, 1},
                     {13, 1, 0}, {1, 1, 1}, {0, 0, 0}, {2, 0, 13}};
  const Colours bright{{255, 255, 255}, {255, 0, 0}, {0, 0, 0}};
  for (const Colours& colours : {dark, bright}) {
    const SmallPalette small(colours, true);
    const Palette full(colours, true);
    const auto agree = [&](Rgb pixel, const Tones& carried) {
      const auto [error, index] = small(pixel, carried);
      return pack(error) == full(pixel, carried).error && index == full(pixel, carried).output;
    };
    for (int k = 0; k < 80 * 80 * 80; ++k)
      ASSERT_TRUE(agree({1, 0, 0}, {k % 80 - 9, k / 80 % 80 - 9, k / 6400 - 9})) << k;
    for (int k = -white; k <= white; ++k) {
      ASSERT_TRUE(agree({0, 255, 255}, {-white, k, white})) << k;
      ASSERT_TRUE(agree({0, 255, 0}, {k, k, -k})) << k;
    }
  }
}

TEST_P(Diffusion, EveryFormAndShape) {
  static std::vector<Case> cases = make_cases(false);
  for (Case& each : cases)
    check(context(), each,
          [&](const Report& report) { expect_forced_devices(report, each.shape.cells(), each.shape.rows); });
}

TEST_P(Diffusion, InSeveralBands) {
  static Case each = make_case({700, 1301}, {DitherKernel::stucki}, 4, true);
  check(context(), each, [](const Report&) {});
}

TEST_P(Diffusion, InBuffers) { check_in_buffers(context(), {DitherKernel::stucki}); }

TEST_P(Diffusion, SerpentineTakesAnyMemoryButNoForcedGpu) {
  const DitherOptions options{.serpentine = true};
  check_in_buffers(context().on(Device::automatic), options);
  if (!has_accelerator()) return;
  EXPECT_THAT([&] { check_in_buffers(context(), options); },
              ThrowsMessage<DeviceError>(HasSubstr("one CPU thread")));
}

TEST(Serpentine, EveryFormAndShape) {
  const Context context;
  std::vector<Case> cases = make_cases(true);
  cases.push_back(make_case({9, 9}, {.serpentine = true}, 2, false));
  for (Case& each : cases) {
    check(context, each, [&](const Report& report) {
      EXPECT_THAT(report.reason, HasSubstr("one CPU thread"));
      EXPECT_EQ(report.work_on(DeviceKind::cpu), each.shape.cells());
    });
  }
}

TEST(Serpentine, StopsWhenAsked) {
  Case each = make_case({2, 2}, {.serpentine = true}, 2, false);
  std::stop_source stop;
  stop.request_stop();
  EXPECT_THROW(check(Context().with_stop(stop.get_token()), each, [](const Report&) {}), Cancelled);
}

TEST(DiffusionArguments, AreChecked) {
  const Context context;
  Pixels grey(6), output(6);
  Colours image(6);
  const auto in = as_matrix(grey, {2, 3});
  const auto out = as_matrix(output, {2, 3});
  const auto refused = [](const char* text) { return ThrowsMessage<Error>(HasSubstr(text)); };
  EXPECT_THAT([&] { dither(context, in, out, 1); }, refused("2 to 256 levels, not 1"));
  EXPECT_THAT([&] { dither(context, in, out, 257); }, refused("2 to 256 levels, not 257"));
  EXPECT_THAT([&] { dither(context, as_matrix(image, {2, 3}), out, Colours()); }, refused("colours, not 0"));
  EXPECT_THAT([&] { dither(context, as_matrix(image, {2, 3}), out, Colours(257)); },
              refused("colours, not 257"));
  EXPECT_THAT([&] { dither(context, as_matrix(image, {3, 2}), out, Colours(2)); }, refused("2 x 3 pixels"));
  EXPECT_THAT([&] { dither(context, in, {nullptr, 2, 3}, 2, {.serpentine = true}); },
              refused("null pointer"));
  EXPECT_THAT([&] { dither(context.with_schedule(Schedule::fronts), in, out, 4); }, refused("fronts"));
}

}  // namespace
}  // namespace yoke::test
