// A plain loop rounds otherwise than the filters do, so it cannot give their checksum. That comes from a run
// on the CPU, whose pixels are first held to the definition at the corners and at thousands of random places.
#include "yoke/jobs/filters.hpp"

#include "workloads/arrays.hpp"
#include "workloads/large.hpp"
#include "workloads/plain_filters.hpp"

namespace yoke::bench {
namespace {

constexpr Index radius = 7, checked_samples = 4096;
constexpr double sigma_space = 3, sigma_range = 25;

Matrix<float> random_kernel() {
  Matrix<float> kernel(2 * radius + 1, 2 * radius + 1);
  for (std::uint64_t k = 0; float& weight : kernel.elements())
    weight = (static_cast<float>(scrambled(k++) % 1000) - 200) / (300 * 225);
  return kernel;
}

// With no kernel, it is the bilateral filter.
template <class T>
class Filtering final : public Workload {
 public:
  Filtering(const Setup& setup, int channels, Matrix<float> kernel)
      : setup_(setup),
        channels_(channels),
        kernel_(std::move(kernel)),
        in_(setup, made_values(setup.context, setup.rows * setup.columns * channels,
                               [](Index /*k*/, std::uint64_t bits) { return static_cast<T>(bits & 255); })),
        out_(setup, std::vector<T>(in_.host().size())) {}

  Index most_plain_cells() const override { return 0; }

  Report run(const Context& on) override {
    const ImageView<const T> in = image(in_.view());
    if (kernel_.rows() > 0) return convolve(on, in, image(out_.view()), kernel_).report;
    return bilateral(on, in, image(out_.view()), {sigma_space, sigma_range, radius}).report;
  }

  void run_plain() override { throw Error("a filter has no plain loop"); }
  double take_answer() override { return take_digest(setup_.context, out_); }

  std::optional<double> other_answer(const Context& context) override {
    run(context.on(Device::cpu));
    out_.pull(context);
    const ImageView<const T> in = image(in_.host()), out = image(out_.host());
    for (Index k = 0; k < checked_samples; ++k) {
      const auto bits = static_cast<Index>(scrambled(static_cast<std::uint64_t>(k)) >> 1);
      const Index y = k < 4 ? k / 2 * (in.height() - 1) : bits % in.height();
      const Index x = k < 4 ? k % 2 * (in.width() - 1) : bits / in.height() % in.width();
      const int channel = static_cast<int>(k % channels_);
      const double expected = kernel_.rows() > 0
                                  ? plain_convolution(in, kernel_, y, x, channel)
                                  : plain_bilateral(in, radius, sigma_space, sigma_range, y, x, channel);
      if (std::abs(out(y, x, channel) - expected) > (std::is_integral_v<T> ? 0.501 : 0.001))
        throw Error("a filter's result is wrong");
    }
    return take_answer();
  }

 private:
  ImageView<T> image(View<T> samples) const {
    return {samples.data, setup_.rows, setup_.columns, channels_, samples.location};
  }

  Setup setup_;
  int channels_;
  Matrix<float> kernel_;
  Placed<T> in_, out_;
};

std::unique_ptr<Workload> on_bytes(const Setup& setup, int channels, Matrix<float> kernel = {}) {
  return std::make_unique<Filtering<std::uint8_t>>(setup, channels, std::move(kernel));
}

}  // namespace

std::unique_ptr<Workload> float_convolution(const Setup& setup) {
  return std::make_unique<Filtering<float>>(setup, 1, random_kernel());
}

std::unique_ptr<Workload> byte_convolution(const Setup& setup) { return on_bytes(setup, 1, random_kernel()); }
std::unique_ptr<Workload> separable_convolution(const Setup& setup) {
  return on_bytes(setup, 1, blur_kernel(2.3));
}
std::unique_ptr<Workload> grey_bilateral(const Setup& setup) { return on_bytes(setup, 1); }
std::unique_ptr<Workload> colour_bilateral(const Setup& setup) { return on_bytes(setup, 3); }

}  // namespace yoke::bench
