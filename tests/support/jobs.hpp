// The three case studies, on inputs large enough for several tiles, panels and bands.
#pragma once

#include "support/inputs.hpp"
#include "workloads/levenshtein.hpp"
#include "yoke/jobs/dither.hpp"
#include "yoke/jobs/path.hpp"

namespace yoke::test {

using bench::cell_distance;

// One job for each driver. Each returns its answer and its report.
struct Jobs {
  Shape shape{700, 3000};
  std::u32string a = random_string<std::u32string>(shape.rows, 1, "ACGT");
  std::u32string b = random_string<std::u32string>(shape.columns, 2, "ACGT");
  std::vector<std::uint8_t> grey = random_values<std::uint8_t>(shape.cells(), 3, 0, 255);

  std::pair<std::vector<Index>, Report> run(int which, const Context& context) const {
    const MatrixView<const std::uint8_t> image(grey.data(), shape.rows, shape.columns);
    if (which == 0) {
      const auto result = cell_distance(context, a, b);
      return {{result.distance}, result.report};
    }
    if (which == 1) {
      const auto result = cheapest_path(context, image);
      return {result.columns, result.report};
    }
    std::vector<std::uint8_t> pixels(grey.size());
    const Report report = dither(context, image, as_matrix(pixels, shape)).report;
    return {{pixels.begin(), pixels.end()}, report};
  }

  std::vector<Index> expected(int which) const {
    return run(which, Context({.device = Device::cpu, .threads = 1})).first;
  }
};

}  // namespace yoke::test
