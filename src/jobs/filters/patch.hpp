// A rectangle of an image as floats in a CPU thread's cache, with the borders already mirrored.
#pragma once

#include <algorithm>
#include <vector>

#include "jobs/filters/window.hpp"
#include "yoke/runtime/context.hpp"

namespace yoke::detail::filters {

/// The rectangles in which a thread does a band.
struct PatchShape {
  static constexpr Index most_rows = 32, most_samples = 1152;

  explicit PatchShape(const Band& band)
      : rows(std::min(most_rows, band.size())), columns(std::min(most_samples / band.channels, band.width)) {}

  void for_each(const Band& band, const auto& visit) const {
    for (Index y = band.first; y < band.end; y += rows) {
      for (Index x = 0; x < band.width; x += columns)
        visit(Interval{y, std::min(y + rows, band.end)}, Interval{x, std::min(x + columns, band.width)});
    }
  }

  Index rows, columns;
};

/// Kernels work in whole blocks, so there are spare rows and samples, whose values mean nothing.
class Patch {
 public:
  static constexpr Index spare_rows = 4, spare_samples = 128;

  Patch(Index rows, Index samples);

  float* row(Index y) { return first_ + y * pitch_; }
  const float* row(Index y) const { return first_ + y * pitch_; }
  Index pitch() const { return pitch_; }

  /// These may reach beyond the image. Channels stay side by side.
  void load(Isa isa, const Band& band, Interval rows, Interval columns);
  void store(Isa isa, const Band& band, Interval rows, Interval columns) const;

 private:
  Index pitch_;
  std::vector<float> memory_;
  float* first_;
};

/// In convolve_cpu.cpp. With two sets of taps, the second is applied to the result of the first.
void correlate_on_cpu(Isa isa, const Band& band, Taps first, const Taps* second);
/// In bilateral_cpu.cpp.
void bilateral_on_cpu(Isa isa, const Band& band, const BilateralWeights& weights);

}  // namespace yoke::detail::filters
