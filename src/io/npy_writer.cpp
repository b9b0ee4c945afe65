// Writes version 1 of .npy, in C order and this machine's byte order.
#include "yoke/io/npy_writer.hpp"

#include <fmt/format.h>

#include <bit>

#include "yoke/core/error.hpp"

namespace yoke::io {
namespace {

Index element_count(const std::vector<Index>& shape) {
  Index count = 1;
  for (const Index extent : shape) {
    if (extent < 0 || shape.size() > 4 || __builtin_mul_overflow(count, extent, &count))
      throw Error(fmt::format("a .npy file cannot have {} elements", fmt::join(shape, " x ")));
  }
  return count;
}

}  // namespace

template <class T>
NpyWriter<T>::NpyWriter(const std::string& path, const std::vector<Index>& shape)
    : file_(path), missing_(element_count(shape)) {
  // The magic string, the version, and the header's size: 118, which aligns the elements.
  file_.write({"\x93NUMPY\1\0\x76\0", 10});
  const char order = sizeof(T) == 1 ? '|' : std::endian::native == std::endian::little ? '<' : '>';
  const char kind = std::is_floating_point_v<T> ? 'f' : std::is_signed_v<T> ? 'i' : 'u';
  const std::string header =
      fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}{}), }}", order, kind, sizeof(T),
                  fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  if (header.size() > 117) throw Error("a .npy header cannot hold so long a shape");
  file_.write(fmt::format("{:<117}\n", header));
}

template <class T>
void NpyWriter<T>::write(std::span<const T> values) {
  file_.write({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
  missing_ -= std::ssize(values);
}

template <class T>
void NpyWriter<T>::commit() {
  if (missing_ != 0)
    throw Error(fmt::format("a .npy file was given too {} elements", missing_ > 0 ? "few" : "many"));
  file_.commit();
}

template class NpyWriter<std::uint8_t>;
template class NpyWriter<std::uint16_t>;
template class NpyWriter<std::int32_t>;
template class NpyWriter<std::uint32_t>;
template class NpyWriter<std::int64_t>;
template class NpyWriter<std::uint64_t>;
template class NpyWriter<float>;
template class NpyWriter<double>;

}  // namespace yoke::io
