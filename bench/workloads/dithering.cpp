// yoke::dither on an image of noise.
#include <algorithm>
#include <cstring>

#include "jobs/dither/scan.hpp"
#include "workloads/workload.hpp"

namespace yoke::bench {
namespace {

using namespace detail::dithering;
using Grey = MatrixView<const std::uint8_t>;

void plain_black_and_white(Grey grey, Output output) {
  std::vector<int> above(static_cast<std::size_t>(grey.columns + 2));
  std::vector<int> errors = above;
  for (Index row = 0; row < grey.rows; ++row) {
    const std::uint8_t* in = &grey(row, 0);
    std::uint8_t* out = &output(row, 0);
    int west = 0;
    for (std::size_t j = 0; j < static_cast<std::size_t>(grey.columns); ++j) {
      const int wanted =
          std::clamp(in[j] + (7 * west + above[j] + 5 * above[j + 1] + 3 * above[j + 2]) / 16, 0, 255);
      const int level = 255 & -static_cast<int>(wanted > 128);
      errors[j + 1] = west = wanted - level;
      out[j] = static_cast<std::uint8_t>(level);
    }
    above.swap(errors);
  }
}

/// `Pixel` is made of as many random bytes as it has.
template <class Pixel>
class Dithering final : public Workload {
 public:
  using Image = MatrixView<const Pixel>;
  using Run = DitherResult (*)(const Context&, Image, Output);
  using Plain = void (*)(Image, Output);

  Dithering(const Setup& setup, Run with_yoke, Plain plain)
      : setup_(setup),
        with_yoke_(with_yoke),
        plain_(plain),
        image_(setup, noise(setup.rows * setup.columns)),
        output_(setup, std::vector<std::uint8_t>(image_.host().size(), spoiled)) {}

  Report run(const Context& context) override {
    return with_yoke_(context, image_.matrix(setup_), output_.matrix(setup_)).report;
  }

  void run_plain() override {
    plain_({image_.host().data(), setup_.rows, setup_.columns},
           {output_.host().data(), setup_.rows, setup_.columns});
    plain_ran_ = true;
  }

  double take_answer() override {
    if (!std::exchange(plain_ran_, false)) output_.pull(setup_.context);
    const double answer = checksum(output_.host());
    std::ranges::fill(output_.host(), spoiled);
    output_.push(setup_.context);
    return answer;
  }

 private:
  static std::vector<Pixel> noise(Index count) {
    const auto bytes = random_values(count * Index{sizeof(Pixel)}, 1,
                                     [](unsigned byte) { return static_cast<std::uint8_t>(byte); });
    std::vector<Pixel> pixels(static_cast<std::size_t>(count));
    std::memcpy(static_cast<void*>(pixels.data()), bytes.data(), bytes.size());
    return pixels;
  }

  static constexpr std::uint8_t spoiled = 77;
  Setup setup_;
  Run with_yoke_;
  Plain plain_;
  Placed<Pixel> image_;
  Placed<std::uint8_t> output_;
  bool plain_ran_ = false;
};

constexpr DitherKernel wide_kernel = DitherKernel::stucki;
constexpr int grey_count = 16;
// Those of a usual colour panel. bench/pillow.py has them too.
constexpr std::array<Rgb, 7> panel{
    {{0, 0, 0}, {255, 255, 255}, {0, 255, 0}, {0, 0, 255}, {255, 0, 0}, {255, 255, 0}, {255, 128, 0}}};

}  // namespace

std::unique_ptr<Workload> dithering(const Setup& setup) {
  return std::make_unique<Dithering<std::uint8_t>>(
      setup, [](const Context& context, Grey grey, Output output) { return dither(context, grey, output); },
      plain_black_and_white);
}

std::unique_ptr<Workload> dithering_to_levels(const Setup& setup) {
  return std::make_unique<Dithering<std::uint8_t>>(
      setup,
      [](const Context& context, Grey grey, Output output) {
        return dither(context, grey, output, grey_count, {.kernel = wide_kernel});
      },
      [](Grey grey, Output output) {
        scan(Weights(wide_kernel), EvenLevels(grey_count), grey, output, Scan::rightward, [] {});
      });
}

std::unique_ptr<Workload> dithering_to_palette(const Setup& setup) {
  return std::make_unique<Dithering<Rgb>>(
      setup,
      [](const Context& context, MatrixView<const Rgb> colours, Output output) {
        return dither(context, colours, output, panel, {.kernel = wide_kernel});
      },
      [](MatrixView<const Rgb> colours, Output output) {
        scan(Weights(wide_kernel), Palette(panel, false), colours, output, Scan::rightward, [] {});
      });
}

}  // namespace yoke::bench
