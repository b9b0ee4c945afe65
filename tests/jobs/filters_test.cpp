#include "yoke/jobs/filters.hpp"

#include "support/arrays.hpp"
#include "support/faults.hpp"
#include "workloads/plain_filters.hpp"

namespace yoke::test {
namespace {

using testing::ElementsAre, testing::HasSubstr;

// Empty, smaller than a window, and either side of a GPU's tile and a thread's patch.
const std::vector<Shape> image_shapes{{0, 0}, {0, 3}, {3, 0},   {1, 1},    {1, 9},
                                      {9, 1}, {2, 2}, {31, 33}, {33, 129}, {5, 1153}};

template <class T>
constexpr double white = std::is_integral_v<T> ? std::numeric_limits<T>::max() : 1;

Matrix<float> random_kernel(Index rows, Index columns) {
  Matrix<float> kernel(rows, columns);
  std::ranges::transform(random_values<float>(rows * columns, 4, -60, 100), kernel.data(),
                         [&](float weight) { return weight / static_cast<float>(20 * rows * columns); });
  return kernel;
}

template <class T>
std::vector<T> random_samples(Index count) {
  std::vector<T> samples;
  for (const double level : random_values<double>(count, 5, 0, 65535))
    samples.push_back(static_cast<T>(level / 65535 * white<T>));
  return samples;
}

void for_each_sample(const auto& visit) {
  visit(std::uint8_t{});
  visit(std::uint16_t{});
  visit(float{});
}

class Filters : public OnArrays {
 protected:
  // Near the definition, and the same to the bit as on one thread.
  template <class T>
  void expect_filter(Shape shape, int channels, const auto& filter, const auto& plain) const {
    SCOPED_TRACE(testing::Message() << shape.name() << " x " << channels << " of " << typeid(T).name());
    const std::vector<T> in = random_samples<T>(shape.cells() * channels);
    std::vector<T> out(in.size()), alone(in.size());
    const ImageView image(in.data(), shape.rows, shape.columns, channels);
    const auto into = [&](std::vector<T>& samples) {
      return ImageView(samples.data(), shape.rows, shape.columns, channels);
    };
    expect_devices(filter(context(), image, into(out)), shape.cells(), shape.rows);
    filter(one_thread_, image, into(alone));
    EXPECT_TRUE(same_bits(out, alone));
    const double tolerance = (std::is_integral_v<T> ? 0.5 : 0) + 1e-5 * white<T>;
    const Index step = 1 + std::ssize(in) / 700;
    for (Index k = std::ssize(in) - 1; k >= 0; k -= step) {
      const Index pixel = k / channels;
      ASSERT_NEAR(out[static_cast<std::size_t>(k)],
                  plain(image, pixel / shape.columns, pixel % shape.columns, static_cast<int>(k % channels)),
                  tolerance)
          << "at " << k;
    }
  }

  template <class T>
  void expect_convolution(Shape shape, int channels, const Matrix<float>& kernel,
                          bool separable = false) const {
    expect_filter<T>(
        shape, channels,
        [&](const Context& on, auto image, auto output) {
          ConvolveResult result = convolve(on, image, output, kernel);
          EXPECT_EQ(result.separable, separable);
          return std::move(result.report);
        },
        [&](auto image, Index y, Index x, int channel) {
          return bench::plain_convolution(image, kernel, y, x, channel);
        });
  }

  template <class T>
  void expect_bilateral(Shape shape, int channels, Index radius) const {
    const double range = 0.15 * white<T> * channels;
    expect_filter<T>(
        shape, channels,
        [&](const Context& on, auto image, auto output) {
          return bilateral(on, image, output, {4, range, radius}).report;
        },
        [&](auto image, Index y, Index x, int channel) {
          return bench::plain_bilateral(image, radius, 4, range, y, x, channel);
        });
  }

 private:
  Context one_thread_{{.device = Device::cpu, .threads = 1}};
};
YOKE_ON_EACH_DEVICE_SET(Filters);

TEST_P(Filters, ConvolveImagesOfAnyShape) {
  for_each_sample([&]<class T>(T /*zero*/) {
    for (int channels = 0; const Shape shape : image_shapes) {
      expect_convolution<T>(shape, 1 + channels++ % 4, random_kernel(5, 7));
      expect_convolution<T>(shape, 1 + channels % 4, blur_kernel(1.5), true);
    }
  });
}

TEST_P(Filters, ConvolveWithKernelsOfAnyShape) {
  for (const Shape sides :
       {Shape{1, 1}, {1, 3}, {3, 1}, {3, 3}, {13, 9}, {15, 15}, {17, 17}, {1, 33}, {35, 19}})
    expect_convolution<float>({40, 140}, 1, random_kernel(sides.rows, sides.columns));
  expect_convolution<std::uint8_t>({70, 330}, 3, blur_kernel(7), true);
  expect_convolution<std::uint8_t>({20, 20}, 3, sharpen_kernel());
}

TEST_P(Filters, SmoothImagesOfAnyShape) {
  for_each_sample([&]<class T>(T /*zero*/) {
    for (int channels = 0; const Shape shape : image_shapes)
      expect_bilateral<T>(shape, 1 + channels++ % 4, 2);
    for (const Index radius : {0, 7, 9}) {
      expect_bilateral<T>({34, 66}, 1, radius);
      expect_bilateral<T>({9, 34}, 3, radius);
    }
  });
}

TEST_P(Filters, StreamAnImageLargerThanTheDevice) {
  expect_convolution<float>({1100, 500}, 2, random_kernel(3, 3));
}

TEST_P(Filters, TakeCropsInAnyMemoryAndLeaveTheRest) {
  constexpr Index side = 60;
  const std::vector<std::uint8_t> in = random_samples<std::uint8_t>(side * side * 3);
  const auto crop = [](auto* data, Index first, Location place) {
    using T = std::remove_pointer_t<decltype(data)>;
    return ImageView<T>(MatrixView(data + first, 41, 37 * 3, side * 3, place), 3);
  };
  std::vector<std::uint8_t> expected(in.size(), 7);
  const Matrix<float> kernel = blur_kernel(2);
  convolve(Context({.device = Device::cpu}), crop(in.data(), 555, Location::host()),
           crop(expected.data(), 6, Location::host()), kernel);
  EXPECT_GE(std::ranges::count(expected, 7), side * side * 3 - 41 * 37 * 3);
  for (const Location from : places()) {
    for (const Location to : places()) {
      const Buffer<std::uint8_t> source = placed(in, from),
                                 target = placed(std::vector<std::uint8_t>(in.size(), 7), to);
      convolve(context(), crop(source.data(), 555, from), crop(target.data(), 6, to), kernel);
      EXPECT_TRUE(same(fetched(target), expected));
    }
  }
}

TEST(Convolve, TurnsItsKernelMirrorsAndClamps) {
  const std::uint8_t in[] = {10, 200, 31};
  std::vector<std::uint8_t> out(3);
  const auto with = [&](std::vector<float> weights) {
    convolve(Context(), ImageView(in, 1, 3), ImageView(out.data(), 1, 3), {weights.data(), 1, 3});
    return out;
  };
  EXPECT_THAT(with({1, 0, 0}), ElementsAre(200, 31, 200));
  EXPECT_THAT(with({0, 2, -0.5}), ElementsAre(0, 255, 0));
  EXPECT_THAT(with({0, 0.25, 0}), ElementsAre(2, 50, 8));
}

TEST(Convolve, FactorsOnlyAKernelThatIsAProduct) {
  Matrix<float> kernel(9, 11), in(4, 4, 1), out(4, 4);
  for (Index y = 0; y < 9; ++y) {
    for (Index x = 0; x < 11; ++x) kernel(y, x) = static_cast<float>((y - 3) * (x * x - 7));
  }
  EXPECT_TRUE(convolve(Context(), in, out, kernel).separable);
  kernel(3, 3) = 0.1F;
  EXPECT_FALSE(convolve(Context(), in, out, kernel).separable);
  EXPECT_FALSE(convolve(Context(), in, out, Matrix<float>(9, 9, 0)).separable);
  EXPECT_EQ(out(1, 1), 0);
}

TEST(Bilateral, KeepsAnEdgeAndSmoothsBesideIt) {
  Matrix<std::uint8_t> in(1, 6), out(1, 6);
  std::ranges::copy(std::vector<std::uint8_t>{20, 24, 20, 220, 220, 220}, in.data());
  bilateral(Context(), in, out);
  EXPECT_THAT(std::vector(out.data(), out.data() + 6), ElementsAre(22, 22, 22, 220, 220, 220));
}

TEST(Filter, RefusesWhatMakesNoSense) {
  const Context context;
  Matrix<float> in(4, 4, 1), out(4, 4), other(4, 5);
  const auto convolving = [&](Matrix<float>& to, const Matrix<float>& kernel) {
    return refusal([&] { convolve(context, in, to, kernel); });
  };
  EXPECT_THAT(convolving(out, Matrix<float>(3, 4, 1)),
              HasSubstr("3 rows and 4 columns, but both must be odd"));
  EXPECT_THAT(convolving(out, Matrix<float>(1, 2049, 1)), HasSubstr("at most 2047"));
  EXPECT_THAT(convolving(out, Matrix<float>(1, 1, std::nanf(""))), HasSubstr("[0, 0] is not a finite"));
  EXPECT_THAT(convolving(other, sharpen_kernel()),
              HasSubstr("4 x 4 pixels of 1 channels, and the output 5 x 4"));
  EXPECT_THAT(convolving(in, sharpen_kernel()), HasSubstr("overlaps"));
  EXPECT_THAT(refusal([] { blur_kernel(0); }), HasSubstr("above 0"));
  const auto smoothing = [&](const BilateralOptions& options) {
    return refusal([&] { bilateral(context, in, out, options); });
  };
  EXPECT_THAT(smoothing({.sigma_space = -1}), HasSubstr("sigma_space must be"));
  EXPECT_THAT(smoothing({.sigma_range = 0}), HasSubstr("sigma_range must be"));
  EXPECT_THAT(smoothing({.radius = 1024}), HasSubstr("from 0 to 1023"));
}

TEST(Filter, FinishesOnTheCpuWhenAChosenDeviceFails) {
  std::vector<std::uint8_t> in = random_samples<std::uint8_t>(16 * 3000), expected(in.size());
  const auto run = [&](const Context& context, std::vector<std::uint8_t>& out) {
    return bilateral(context, as_matrix(in, {16, 3000}), as_matrix(out, {16, 3000})).report;
  };
  run(Context({.device = Device::cpu}), expected);
  expect_recovery_from_each_fault({.threads = 1}, [&](const Context& context) {
    std::vector<std::uint8_t> out(in.size());
    const Report report = run(context, out);
    EXPECT_TRUE(same(out, expected));
    return report;
  });
}

}  // namespace
}  // namespace yoke::test
