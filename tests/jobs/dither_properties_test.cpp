// What a dithered image must be like, whatever the arithmetic: the nearest colour, the mean, and no smears.
#include <gtest/gtest.h>

#include "jobs/dither/forms.hpp"
#include "support/plain_dither.hpp"

namespace yoke::test {
namespace {

namespace job = detail::dithering;

const Colours black_white_red{{0, 0, 0}, {255, 255, 255}, {255, 0, 0}};
// Dull, as a colour e-ink panel's are.
const Colours panel{{40, 35, 50},  {200, 205, 200}, {50, 100, 70}, {55, 65, 130},
                    {160, 55, 55}, {210, 190, 60},  {185, 105, 60}};

class DitherProperties : public testing::Test {
 protected:
  static constexpr Shape shape{192, 192};

  template <class Pixel>
  Pixels dithered(std::vector<Pixel> image, const auto& choices, const DitherOptions& options) const {
    Pixels output(image.size());
    dither(context_, as_matrix(image, shape), as_matrix(output, shape), choices, options);
    return output;
  }

  /// Of the square of pixels from (first, first) up to (end, end).
  static double mean(Pixels pixels, Index first, Index end, auto value) {
    double sum = 0;
    for (Index y = first; y < end; ++y) {
      for (Index x = first; x < end; ++x) sum += value(as_matrix(pixels, shape)(y, x));
    }
    return sum / static_cast<double>((end - first) * (end - first));
  }

  /// Atkinson's kernel drops a quarter of the error by design.
  static std::vector<DitherOptions> conserving_forms() {
    std::vector<DitherOptions> forms;
    for (const PlainKernel& each : plain_kernels) {
      if (each.kernel == DitherKernel::atkinson) continue;
      for (const bool linear : {false, true}) forms.push_back({each.kernel, linear, forms.size() % 3 == 0});
    }
    return forms;
  }

 private:
  Context context_{{.device = Device::cpu}};
};

template <class Quantiser>
void expect_nearest_levels(bool linear) {
  for (int levels = 2; levels <= 256; ++levels) {
    const Quantiser quantiser(levels);
    const Pixels greys = plain_levels(levels);
    ASSERT_EQ(grey_levels(levels), greys);
    std::vector<Index> tones;
    for (const int grey : greys) tones.push_back(plain_tone(grey, linear));
    std::size_t k = 0;
    for (int wanted = -job::white / 2; wanted <= job::white * 3 / 2; ++wanted) {
      if (k + 1 < tones.size() && tones[k + 1] - wanted < wanted - tones[k]) ++k;
      const auto dot = quantiser(0, wanted);
      if (dot.output != greys[k] || dot.error != wanted - tones[k])
        FAIL() << levels << " levels, tone " << wanted;
    }
  }
}

TEST_F(DitherProperties, EveryToneGetsTheNearestLevel) {
  expect_nearest_levels<job::EvenLevels>(false);
  expect_nearest_levels<job::LinearLevels>(true);
}

TEST_F(DitherProperties, TheTableOfLightIsSrgbAndKeepsAllGreysApart) {
  for (std::size_t grey = 0; grey < 256; ++grey) {
    EXPECT_EQ(job::srgb_light[grey], plain_tone(static_cast<int>(grey), true));
    EXPECT_GE(grey == 0 ? 5 : job::srgb_light[grey] - job::srgb_light[grey - 1], 5);
  }
}

TEST_F(DitherProperties, TheColourIsTheNearestAndTheFirstOnATie) {
  Colours palette = random_colours(256, 3);
  palette[0] = {0, 0, 0};
  palette[1] = {255, 255, 255};
  for (const bool linear : {false, true}) {
    const job::Palette quantiser(palette, linear);
    const PlainTones<3> tones = plain_tones(palette, linear);
    for (const Rgb colour : random_colours(5000, 4))
      ASSERT_EQ(quantiser(colour, {}).output, plain_nearest(tones, plain_tones({colour}, linear)[0]));
  }
  const job::Palette tied(Colours{{0, 0, 0}, {12, 0, 0}, {10, 0, 0}, {10, 0, 0}, {99, 0, 0}}, false);
  EXPECT_EQ(tied({11, 0, 0}, {}).output, 1);
  EXPECT_EQ(tied({10, 0, 0}, {}).output, 2);
  // About the greatest distance there can be.
  EXPECT_EQ(
      job::Palette(black_white_red, false)({255, 255, 254}, {job::white, job::white, job::white}).output, 1);
}

TEST_F(DitherProperties, AnImageInThePaletteIsUnchanged) {
  const Pixels values = random_values<std::uint8_t>(shape.cells(), 5, 0, 255);
  const Colours palette = random_colours(256, 6);
  Colours image;
  for (const std::uint8_t index : values) image.push_back(palette[index]);
  for (const bool linear : {false, true}) {
    EXPECT_TRUE(same(dithered(values, 256, {.linear_light = linear}), values));
    EXPECT_TRUE(same(dithered(image, palette, {.linear_light = linear}), values));
  }
}

TEST_F(DitherProperties, GreyKeepsItsMean) {
  for (const DitherOptions& options : conserving_forms()) {
    const auto value = [&](int grey) { return plain_value(grey, options.linear_light); };
    for (const int levels : {2, 5, 16}) {
      for (const int grey : {0, 30, 128, 200, 250, 255}) {
        const Pixels output =
            dithered(Pixels(shape.cells(), static_cast<std::uint8_t>(grey)), levels, options);
        const double tolerance = grey == 0 || grey == 255 ? 0 : 0.003 / (levels - 1);
        EXPECT_NEAR(mean(output, 48, 176, value), value(grey), tolerance)
            << levels << " levels, grey " << grey;
      }
    }
  }
}

TEST_F(DitherProperties, AColourInTheGamutKeepsItsMean) {
  for (const DitherOptions& options : conserving_forms()) {
    for (const auto& [palette, colour] :
         {std::pair(black_white_red, Rgb{200, 90, 90}), std::pair(panel, Rgb{130, 130, 130}),
          std::pair(panel, Rgb{160, 130, 100})}) {
      const Pixels output = dithered(Colours(shape.cells(), colour), palette, options);
      for (const auto channel : {&Rgb::red, &Rgb::green, &Rgb::blue}) {
        const auto value = [&](std::size_t index) {
          return plain_value(palette[index].*channel, options.linear_light);
        };
        EXPECT_NEAR(mean(output, 48, 176, value), plain_value(colour.*channel, options.linear_light), 0.004);
      }
    }
  }
}

// Limiting each channel of the error by itself would make green black, and cyan white.
TEST_F(DitherProperties, AColourOutsideTheGamutTendsToTheClosestMixture) {
  for (const auto& [colour, closest] : {std::pair(Rgb{0, 255, 0}, 85), std::pair(Rgb{0, 255, 255}, 170)}) {
    const Pixels output = dithered(Colours(shape.cells(), colour), black_white_red, {});
    EXPECT_NEAR(mean(output, 48, 176, [](std::size_t index) { return black_white_red[index].green; }),
                closest, 35);
  }
}

TEST_F(DitherProperties, BlackOnWhiteStaysCleanOnADullPanel) {
  Pixels text(shape.cells(), 1);
  for (std::size_t k = 0; k < text.size(); k += 101) text[k] = 0;
  Colours image;
  for (const std::uint8_t index : text) image.push_back(black_white_red[index]);
  for (const DitherOptions& options : conserving_forms())
    EXPECT_TRUE(same(dithered(image, panel, options), text));
}

// The top and the left of the image are out of the gamut. Unchecked, their error would take as long to pay
// off as it took to run up, and tint the whole rest.
TEST_F(DitherProperties, ColoursOutsideTheGamutDoNotSmear) {
  constexpr Index border = 128, reach = 16;
  for (const DitherOptions& options : conserving_forms()) {
    for (const auto& [palette, inside] :
         {std::pair(black_white_red, Rgb{200, 120, 120}), std::pair(panel, Rgb{130, 130, 130})}) {
      for (const Rgb outside : {Rgb{0, 255, 255}, Rgb{0, 0, 255}, Rgb{0, 255, 0}, Rgb{255, 0, 255}}) {
        Colours image(shape.cells(), outside);
        for (Index y = border; y < shape.rows; ++y)
          std::fill_n(&as_matrix(image, shape)(y, border), shape.columns - border, inside);
        const Pixels output = dithered(image, palette, options);
        for (const auto channel : {&Rgb::red, &Rgb::green, &Rgb::blue}) {
          const auto value = [&](std::size_t index) {
            return plain_value(palette[index].*channel, options.linear_light);
          };
          EXPECT_NEAR(mean(output, border + reach, border + reach + 32, value),
                      plain_value(inside.*channel, options.linear_light), 0.02);
        }
      }
    }
  }
}

}  // namespace
}  // namespace yoke::test
