// The arrays and images that a job is given: their checks, their uses in `share`, and their copies on the
// host.
#pragma once

#include <memory>
#include <string_view>

#include "runtime/copy.hpp"
#include "yoke/core/image.hpp"
#include "yoke/jobs/detail/numbers.hpp"
#include "yoke/runtime/context.hpp"
#include "yoke/runtime/uses.hpp"

namespace yoke::detail {

/// These throw Error, with the job's name.
void check_input(std::string_view job, const RawArray& array);
/// It has its input's size, and is that input or lies apart from it.
void check_output(std::string_view job, const RawArray& output, const RawArray& input);
void check_apart(std::string_view job, const RawArray& output, const RawArray& other);

inline bool is_same_array(const RawArray& a, const RawArray& b) {
  return a.data == b.data && a.location == b.location && a.element_bytes == b.element_bytes;
}

struct RawImage {
  static constexpr int most_channels = 4;

  RawArray samples;  ///< From the first to the last, with any gaps.
  Index height, width;
  int channels;
  Index stride;

  Index pixels() const { return height * width; }
  Index row_samples() const { return width * channels; }
  bool has_gaps() const { return height > 1 && stride != row_samples(); }
  /// The samples of some pixels, which must be whole rows, and of `reach` rows on either side.
  Layout rows_layout(Index reach = 0) const;
};

/// Throws Error for a shape that makes no sense.
RawImage checked_image(std::string_view job, RawArray first, Index rows, Index columns, Index stride,
                       int channels);

template <class T>
RawImage checked_image(std::string_view job, ImageView<T> image) {
  const MatrixView<T>& samples = image.samples;
  return checked_image(job, raw_input(View<T>(samples.data, 0, samples.location)), samples.rows,
                       samples.columns, samples.stride, image.channels);
}

/// For a body that gets only the address of its slice. Its elements still count as the array's do.
template <class Byte = char>
Use<Byte> erased_use(Access access, const RawArray& array, const Layout& layout = {}) {
  const Index element_bytes = array.element_bytes > 0 ? array.element_bytes : 1;
  const Layout none([](Interval /*items*/) { return Interval{}; });
  return {{access, element_bytes, array.data, array.size, array.location, array.size > 0 ? layout : none}};
}

/// An input and its output, which may be the same array. The body reads `source(in, out)`.
struct InAndOut {
  InAndOut(const RawArray& input, const RawArray& output, const Layout& layout = {})
      : is_in_place(is_same_array(input, output)),
        in(erased_use<const char>(Access::read, is_in_place ? RawArray() : input, layout)),
        out(erased_use(is_in_place ? Access::update : Access::write, output, layout)) {}

  const void* source(Slice<const char> input, Slice<char> output) const {
    return is_in_place ? output.data : input.data;
  }

  bool is_in_place;
  Use<const char> in;
  Use<char> out;
};

/// These copy between any two memories, and add the bytes moved to the report.
void copy_rows(const Context& context, const Copy& copy, Location to, Location from, Report& report);
void copy_array(const Context& context, const RawArray& from, const RawArray& to, Report& report);

/// Host memory for as many elements as an array has.
struct HostArray : RawArray {
  HostArray() = default;
  HostArray(Index count, Index bytes_each);

  std::shared_ptr<void> memory;
};

/// The array itself if it is on the host, and otherwise new memory for it there.
HostArray room_on_host(const RawArray& array);
/// The same, with its values.
HostArray fetched(const Context& context, const RawArray& array, Report& report);

}  // namespace yoke::detail
