// Shares an image's rows among the devices, each band with a halo of the rows that its windows reach.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "jobs/arrays/operands.hpp"
#include "jobs/filters/window.hpp"

namespace yoke::detail::filters {

struct Filter {
  const char* name;
  std::string variant;                       ///< Equal for filters that are as fast.
  Index reach;                               ///< In rows, up and down.
  double thread_seconds, processor_seconds;  ///< For a sample: see Costs.
  std::vector<float> tables;                 ///< Each body gets them in its own memory.
  std::function<void(const Band&, const float* tables)> cpu;
  /// It gets a float of scratch memory for each of the band's samples, if it needs that.
  std::function<void(const Band&, const float* tables, float* scratch, Stream)> gpu;
  bool needs_scratch = false;
};

/// An input and an output that suit each other.
struct ImagePair {
  ImagePair(std::string_view job, const RawImage& input, const RawImage& output);

  template <class T>
  ImagePair(std::string_view job, ImageView<const T> input, ImageView<T> output)
      : ImagePair(job, checked_image(job, input), checked_image(job, output)) {}

  Sample type() const {
    const Index bytes = in.samples.element_bytes;
    return bytes == 1 ? Sample::uint8 : bytes == 2 ? Sample::uint16 : Sample::float32;
  }

  RawImage in, out;
};

Report filter_bands(const Context& context, const Filter& filter, const ImagePair& images);

}  // namespace yoke::detail::filters
