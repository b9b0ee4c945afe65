// The bilateral filter, as in "CPU and/or GPU: Revisiting the GPU Vs. CPU Myth": the CPU first makes a table
// of the weights by distance and one of those by difference, and the rows are then shared. The second table
// serves a GPU, for 8-bit samples. A vector of the CPU's computes its weights sooner than it could gather
// them.
#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "jobs/filters/bands.hpp"
#include "jobs/filters/patch.hpp"
#include "runtime/monitor.hpp"
#include "yoke/jobs/filters.hpp"

namespace yoke {
namespace detail::filters {
namespace {

constexpr Index most_radius = longest_window_side / 2;

double checked_sigma(const char* name, double sigma) {
  if (!std::isfinite(sigma) || sigma <= 0)
    throw Error(fmt::format("bilateral: {} must be finite and above 0, not {}", name, sigma));
  return sigma;
}

int checked_radius(const BilateralOptions& options) {
  const double radius =
      options.radius ? static_cast<double>(*options.radius) : std::ceil(2 * options.sigma_space);
  if (radius < 0 || radius > most_radius)
    throw Error(fmt::format("bilateral: the radius{} must be from 0 to {}, not {}",
                            options.radius ? "" : ", by default twice the spatial sigma,", most_radius,
                            radius));
  return static_cast<int>(radius);
}

// The window's weights, and then those of `differences`.
std::vector<float> make_tables(const Context& context, int radius, double sigma_space, int differences,
                               RangeWeight range) {
  const Context quiet = context.with_progress({});
  const Index size = Index{2 * radius + 1} * (2 * radius + 1) + differences;
  Monitor monitor(quiet, "bilateral tables", "items", size);
  std::vector<float> tables;
  monitor.time(monitor.name(), "items", size, [&] {
    for (int y = -radius; y <= radius; ++y) {
      for (int x = -radius; x <= radius; ++x)
        tables.push_back(static_cast<float>(gaussian(y * y + x * x, sigma_space)));
    }
    for (int k = 0; k < differences; ++k) tables.push_back(range(static_cast<float>(k)));
  });
  Report report{Device::cpu, "the CPU makes the tables", 0, {}};
  monitor.conclude(report);
  return tables;
}

BilateralResult bilateral(const Context& context, const ImagePair& images, double white,
                          const BilateralOptions& options) {
  const double sigma_space = checked_sigma("sigma_space", options.sigma_space);
  const double sigma_range = checked_sigma("sigma_range", options.sigma_range.value_or(white / 10));
  const int radius = checked_radius(options), side = 2 * radius + 1, channels = images.in.channels;
  const bool has_table = images.type() == Sample::uint8;
  const RangeWeight range{
      static_cast<float>(std::clamp(std::sqrt(std::numbers::log2e / 2) / sigma_range, 1e-37, 1e37))};
  const auto weights_in = [=](const float* tables) {
    return BilateralWeights{{tables, side, side}, range, tables + side * side};
  };
  const double taps = 2 + side * side * (2.0 + channels) / (3 * channels);  // for a sample
  const Filter filter{"bilateral",
                      std::to_string(side),
                      radius,
                      2.5e-10 * taps,
                      (has_table ? 3e-11 : 2e-10) * taps,
                      make_tables(context, radius, sigma_space, has_table ? 255 * channels + 1 : 0, range),
                      [&](const Band& band, const float* tables) {
                        bilateral_on_cpu(context.isa(), band, weights_in(tables));
                      },
                      [&](const Band& band, const float* tables, float* /*scratch*/, Stream stream) {
                        launch_bilateral(band, weights_in(tables), stream);
                      }};
  return {filter_bands(context, filter, images)};
}

}  // namespace
}  // namespace detail::filters

BilateralResult bilateral(const Context& context, ImageView<const std::uint8_t> image,
                          ImageView<std::uint8_t> output, const BilateralOptions& options) {
  return detail::filters::bilateral(context, {"bilateral", image, output}, 255, options);
}

BilateralResult bilateral(const Context& context, ImageView<const std::uint16_t> image,
                          ImageView<std::uint16_t> output, const BilateralOptions& options) {
  return detail::filters::bilateral(context, {"bilateral", image, output}, 65535, options);
}

BilateralResult bilateral(const Context& context, ImageView<const float> image, ImageView<float> output,
                          const BilateralOptions& options) {
  return detail::filters::bilateral(context, {"bilateral", image, output}, 1, options);
}

}  // namespace yoke
