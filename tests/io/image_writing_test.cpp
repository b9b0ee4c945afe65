// Writing black and white, grey and indexed images.
#include <random>

#include "scratch.hpp"
#include "yoke/io/image.hpp"

namespace yoke::io::test {
namespace {

using ImageWriting = Scratch;

// Two rows of three pixels, with a fourth column that the view leaves out.
constexpr std::uint8_t stored[] = {0, 1, 0, 0, 128, 0, 255, 9};
constexpr MatrixView<const std::uint8_t> pixels(stored, 2, 3, 4);

TEST_F(ImageWriting, PnmIsExact) {
  for (const char* name : {"a.pbm", "a.PNM", "a.pgm", "a.Ppm"}) write_bilevel_image(path(name), pixels);
  EXPECT_EQ(content("a.pbm"), "P4\n3 2\n\xA0\x40");
  EXPECT_EQ(content("a.PNM"), content("a.pbm"));
  EXPECT_EQ(content("a.pgm"), "P5\n3 2\n255\n\0\xFF\0\xFF\0\xFF"s);
  EXPECT_EQ(content("a.Ppm"), "P6\n3 2\n255\n\0\0\0\xFF\xFF\xFF\0\0\0\xFF\xFF\xFF\0\0\0\xFF\xFF\xFF"s);
}

TEST_F(ImageWriting, DashIsPbmOnStandardOutput) {
  ::testing::internal::CaptureStdout();
  write_bilevel_image("-", pixels);
  EXPECT_EQ(::testing::internal::GetCapturedStdout(), "P4\n3 2\n\xA0\x40");
}

TEST_F(ImageWriting, PngIsOneBitGrey) {
  write_bilevel_image(path("a.png"), pixels);
  EXPECT_EQ(content("a.png").substr(12, 14), "IHDR\0\0\0\3\0\0\0\2\1\0"s);
}

TEST_F(ImageWriting, EveryFormatReadsBackAtWidthsAroundAByte) {
  std::mt19937 random(1);
  for (const Index width : {1, 7, 8, 9, 16, 1001}) {
    Matrix<std::uint8_t> image(5, width);
    for (std::uint8_t& pixel : image.elements())
      pixel = static_cast<std::uint8_t>(random() % 2 << random() % 8);
    Table<std::uint8_t> expected = rows_of(image);
    for (auto& row : expected) std::ranges::replace_if(row, std::identity(), std::uint8_t{255});
    for (const char* name : {"a.png", "a.pbm", "a.pgm", "a.ppm"}) {
      write_bilevel_image(path(name), image);
      EXPECT_EQ(rows_of(read_grey_image(path(name))), expected) << name << ", width " << width;
    }
  }
}

TEST_F(ImageWriting, APaletteTakesTheFewestBitsAndReadsBack) {
  std::mt19937 random(1);
  for (const auto& [count, depth] :
       {std::pair(1U, 1), {2, 1}, {3, 2}, {4, 2}, {5, 4}, {16, 4}, {17, 8}, {256, 8}}) {
    std::vector<Rgb> palette(count);
    for (unsigned k = 0; k < count; ++k) palette[k] = {std::uint8_t(k), std::uint8_t(random()), 7};
    for (const Index width : {1, 3, 8, 13}) {
      Matrix<std::uint8_t> indices(3, width);
      for (std::uint8_t& index : indices.elements()) index = static_cast<std::uint8_t>(random() % count);
      for (const char* name : {"a.png", "a.ppm", "a.pnm"}) {
        write_indexed_image(path(name), indices, palette);
        const Matrix<Rgb> found = read_colour_image(path(name));
        EXPECT_TRUE(std::ranges::equal(found.elements(), indices.elements(), {}, {},
                                       [&](std::size_t k) { return palette[k]; }))
            << name << ", " << count << " colours, width " << width;
      }
      EXPECT_EQ(content("a.png").substr(24, 2), std::string({static_cast<char>(depth), 3}));
    }
  }
}

TEST_F(ImageWriting, GreysGoInTheNarrowestFormat) {
  constexpr std::uint8_t row[] = {0, 1, 1};
  const auto written = [&](const char* name, const std::vector<Rgb>& palette) {
    write_indexed_image(path(name), {row, 1, 3}, palette);
    return content(name);
  };
  const std::vector<Rgb> four{{0, 0, 0}, {85, 85, 85}, {170, 170, 170}, {255, 255, 255}};
  EXPECT_EQ(written("a.png", four).substr(24, 2), "\2\0"s);
  EXPECT_EQ(rows_of(read_grey_image(path("a.png"))), (Table<std::uint8_t>{{0, 85, 85}}));
  EXPECT_EQ(written("a.pnm", four), "P5\n3 1\n255\n\0\x55\x55"s);
  EXPECT_EQ(written("a.pnm", {four[3], four[0]}), "P4\n3 1\n\x60");
  EXPECT_EQ(written("a.png", {four[3], four[0]}).substr(24, 2), "\1\3");
}

TEST_F(ImageWriting, RefusesWhatAFormatCannotHold) {
  const std::vector<Rgb> greys{{0, 0, 0}, {9, 9, 9}}, colours{{0, 0, 0}, {255, 0, 0}};
  EXPECT_EQ(failure([&] { check_image_output(path("a.pbm"), greys); }),
            "a.pbm: a PBM image holds only black and white; use .png or .pgm");
  EXPECT_EQ(failure([&] { check_image_output(path("a.pgm"), colours); }),
            "a.pgm: a PGM image cannot hold colours; use .png or .ppm");
  EXPECT_EQ(failure([&] { write_indexed_image(path("a.png"), pixels, {}); }),
            "a.png: a palette has 1 to 256 colours, not 0");
  EXPECT_EQ(failure([&] { write_indexed_image(path("a.png"), pixels, colours); }),
            "a.png: a pixel has index 255, but the palette has 2 colours");
  EXPECT_THAT(listing(), ::testing::IsEmpty());
}

TEST_F(ImageWriting, RefusesBeforeMakingAFile) {
  EXPECT_NO_THROW(check_image_output(path("a.PNG")));
  EXPECT_EQ(failure([&] { check_image_output(path("a.jpg")); }),
            "a.jpg: the name of an output image must end in .png, .pbm, .pgm, .ppm or .pnm");
  EXPECT_EQ(failure([&] { write_bilevel_image(path("a.png"), {stored, 0, 3}); }),
            "a.png: an image cannot have 3 x 0 pixels");
  EXPECT_EQ(failure([&] { write_bilevel_image(path("a.png"), {stored, 2, 3, Location::gpu()}); }),
            "a.png: the pixels to write must be in host memory");
  EXPECT_THAT(listing(), ::testing::IsEmpty());
}

}  // namespace
}  // namespace yoke::io::test
