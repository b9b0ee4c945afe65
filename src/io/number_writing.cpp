// Writes a list of numbers, as text or .npy.
#include <algorithm>
#include <charconv>
#include <cmath>

#include "text.hpp"
#include "yoke/io/npy_writer.hpp"
#include "yoke/io/numbers.hpp"

namespace yoke::io {

template <class T>
void write_numbers(const std::string& path, std::span<const T> values) {
  if (detail::ascii_lower_case(path).ends_with(".npy")) {
    NpyWriter<T> writer(path, {std::ssize(values)});
    writer.write(values);
    return writer.commit();
  }
  OutputFile file(path);
  for (T value : values) {
    if constexpr (std::is_floating_point_v<T>) value = std::isnan(value) ? std::abs(value) : value;
    char line[32];
    char* end = std::to_chars(line, std::end(line) - 3, value).ptr;
    const bool looks_whole = std::string_view(line, end).find_first_of(".en") == std::string_view::npos;
    if (std::is_floating_point_v<T> && looks_whole)
      end = std::copy_n(".0", 2, end);  // to read back as a float
    *end++ = '\n';
    file.write({line, end});
  }
  file.commit();
}

template void write_numbers(const std::string&, std::span<const std::int32_t>);
template void write_numbers(const std::string&, std::span<const std::uint32_t>);
template void write_numbers(const std::string&, std::span<const std::int64_t>);
template void write_numbers(const std::string&, std::span<const std::uint64_t>);
template void write_numbers(const std::string&, std::span<const float>);
template void write_numbers(const std::string&, std::span<const double>);

}  // namespace yoke::io
