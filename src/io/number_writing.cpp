// Writes a list of numbers, as text or .npy.
#include "number_text.hpp"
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
  for (const T value : values) detail::write_number(file, value, '\n');
  file.commit();
}

template void write_numbers(const std::string&, std::span<const std::int32_t>);
template void write_numbers(const std::string&, std::span<const std::uint32_t>);
template void write_numbers(const std::string&, std::span<const std::int64_t>);
template void write_numbers(const std::string&, std::span<const std::uint64_t>);
template void write_numbers(const std::string&, std::span<const float>);
template void write_numbers(const std::string&, std::span<const double>);

}  // namespace yoke::io
