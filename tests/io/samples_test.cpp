// Images and numbers that keep their own types, written and read again.
#include <cmath>

#include "scratch.hpp"
#include "yoke/io/npy_writer.hpp"
#include "yoke/io/numbers.hpp"

namespace yoke::io::test {
namespace {

using Samples = Scratch;
using testing::HasSubstr;

template <class T>
Image<T> ramp(int channels) {
  Image<T> image(2, 3, channels);
  for (unsigned k = 1; T& sample : image.samples.elements()) sample = static_cast<T>(k++ * 2459 % 65536);
  return image;
}

TEST_F(Samples, ComeBackFromEachFormat) {
  const auto check = [&]<class T>(T /*zero*/, const std::string& name, int channels) {
    const Image<T> image = ramp<T>(channels);
    write_image<T>(path(name), image);
    const auto back = std::get<Image<T>>(read_image(path(name)));
    EXPECT_EQ(back.channels, channels) << name;
    EXPECT_EQ(rows_of(back.samples), rows_of(image.samples)) << name << channels;
  };
  for (int channels = 1; channels <= 4; ++channels) {
    for (const std::string name : {"a.png", "a.NPY", channels % 2 == 1 ? "a.pnm" : "a.png"}) {
      check(std::uint8_t{}, name, channels);
      check(std::uint16_t{}, name, channels);
    }
    check(float{}, "a.npy", channels);
  }
}

TEST_F(Samples, HaveTheirHighByteFirstInPnm) {
  const std::uint16_t pixels[] = {0x0102, 0xFFFF, 0x0304, 0xFFFF};
  const ImageView<const std::uint16_t> column(MatrixView(pixels, 2, 1, 2));
  write_image(path("a.pgm"), column);
  write_image(path("a.ppm"), column);
  EXPECT_EQ(content("a.pgm"), "P5\n1 2\n65535\n\1\2\3\4");
  EXPECT_EQ(content("a.ppm"), "P6\n1 2\n65535\n\1\2\1\2\1\2\3\4\3\4\3\4");
}

TEST_F(Samples, AreNotWrittenToAFormatThatWouldLoseSome) {
  EXPECT_THAT(failure([&] { write_image<float>(path("a.png"), ramp<float>(1)); }), HasSubstr("only a .npy"));
  const auto bytes = [&](const std::string& name, int channels) {
    return failure([&] { write_image<std::uint8_t>(path(name), ramp<std::uint8_t>(channels)); });
  };
  EXPECT_THAT(bytes("a.pgm", 3), HasSubstr("cannot hold colours"));
  EXPECT_THAT(bytes("a.ppm", 4), HasSubstr("cannot hold alpha"));
  EXPECT_THAT(bytes("a.jpg", 1), HasSubstr("must end in"));
  EXPECT_TRUE(listing().empty());
}

TEST_F(Samples, OfAListAreNoImage) {
  write_numbers<float>(path("a.npy"), std::vector<float>(5));
  EXPECT_THAT(failure([&] { read_image(path("a.npy")); }),
              HasSubstr("the shape (5), and not (height, width)"));
}

TEST_F(Samples, OfNumbersKeepTheirTypeInNpy) {
  const auto check = [&]<class T>(T /*zero*/) {
    const std::vector<T> values{std::numeric_limits<T>::lowest(), 1, std::numeric_limits<T>::max()};
    write_numbers<T>(path("a.npy"), values);
    EXPECT_EQ(rows_as<T>(read_typed_numbers(path("a.npy"))), (Table<T>{{values[0]}, {1}, {values[2]}}));
  };
  std::apply([&](auto... zeros) { (check(zeros), ...); },
             std::tuple<int, unsigned, Index, std::uint64_t, float, double>());
  write_image<std::uint16_t>(path("a.npy"), ramp<std::uint16_t>(3));
  EXPECT_EQ(rows_as<int>(read_typed_numbers(path("a.npy")))[1][8], 18 * 2459);
}

TEST_F(Samples, OfNumbersAreShortAndExactAsText) {
  const std::vector values{0.1, -1.7976931348623157e308, 3.0, -std::nan(""), -HUGE_VAL};
  write_numbers<double>(path("a.txt"), values);
  EXPECT_EQ(content("a.txt"), "0.1\n-1.7976931348623157e+308\n3.0\nnan\n-inf\n");
  const Table<double> back = rows_as<double>(read_typed_numbers(path("a.txt")));
  ASSERT_EQ(back.size(), 5U);
  EXPECT_EQ(back[1][0], values[1]);
  EXPECT_TRUE(std::isnan(back[3][0]));
}

}  // namespace
}  // namespace yoke::io::test
