#include "jobs/arrays/operands.hpp"

#include <fmt/core.h>

#include "runtime/channel.hpp"
#include "yoke/core/math.hpp"

namespace yoke::detail {
namespace {

constexpr Index most_bytes = Index{1} << 56;

}  // namespace

void check_input(std::string_view job, const RawArray& array) {
  if (array.size < 0 || array.size > most_bytes / array.element_bytes)
    throw Error(fmt::format("{}: an array cannot have {} elements", job, array.size));
  if (array.size > 0 && array.data == nullptr)
    throw Error(fmt::format("{}: an array is a null pointer", job));
}

void check_output(std::string_view job, const RawArray& output, const RawArray& input) {
  check_input(job, input);
  check_input(job, output);
  if (output.size != input.size)
    throw Error(fmt::format("{}: an input has {} elements, and an output {}", job, input.size, output.size));
  if (!is_same_array(output, input)) check_apart(job, output, input);
}

void check_apart(std::string_view job, const RawArray& output, const RawArray& other) {
  if (output.bytes() > 0 && other.bytes() > 0 && output.location == other.location &&
      std::less<>()(output.data, other.at(other.size)) && std::less<>()(other.data, output.at(output.size))) {
    throw Error(fmt::format("{}: an output overlaps another array", job));
  }
}

Layout RawImage::rows_layout(Index reach) const {
  return [image = *this, reach](Interval pixels) {
    if (pixels.empty()) return Interval{};
    return Interval{(pixels.first / image.width - reach) * image.stride,
                    (divide_up(pixels.end, image.width) + reach - 1) * image.stride + image.row_samples()};
  };
}

RawImage checked_image(std::string_view job, RawArray first, Index rows, Index columns, Index stride,
                       int channels) {
  if (channels < 1 || channels > RawImage::most_channels)
    throw Error(
        fmt::format("{}: an image has 1 to {} channels, not {}", job, RawImage::most_channels, channels));
  if (rows == 1) stride = columns;
  if (rows < 0 || columns < 0 || columns % channels != 0 || stride < columns ||
      (stride > 0 && rows > most_bytes / stride)) {
    throw Error(fmt::format("{}: an image of {} channels cannot have {} rows of {} samples, {} apart", job,
                            channels, rows, columns, stride));
  }
  first.size = rows == 0 || columns == 0 ? 0 : (rows - 1) * stride + columns;
  check_input(job, first);
  return {first, rows, columns / channels, channels, stride};
}

void copy_rows(const Context& context, const Copy& copy, Location to, Location from, Report& report) {
  if (copy.bytes() == 0) return;
  const Context quiet = context.with_progress({});
  Monitor monitor(quiet, "copy", "bytes", copy.bytes());
  copy_and_wait(context.runtime(), monitor, copy, to, from, report);
  Report own{to.is_host() && from.is_host() ? Device::cpu : Device::gpu, "a copy", 0, {}};
  monitor.conclude(own);
}

void copy_array(const Context& context, const RawArray& from, const RawArray& to, Report& report) {
  if (!is_same_array(from, to))
    copy_rows(context, {to.data, from.data, to.bytes()}, to.location, from.location, report);
}

HostArray::HostArray(Index count, Index bytes_each)
    : RawArray{nullptr, count, bytes_each}, memory(allocate_host(count * bytes_each)) {
  data = memory.get();
}

HostArray room_on_host(const RawArray& array) {
  if (!array.location.is_host()) return {array.size, array.element_bytes};
  HostArray same;
  static_cast<RawArray&>(same) = array;
  return same;
}

HostArray fetched(const Context& context, const RawArray& array, Report& report) {
  HostArray here = room_on_host(array);
  copy_array(context, array, here, report);
  return here;
}

}  // namespace yoke::detail
