// Writes version 1 of .npy, in C order and this machine's byte order.
#include "yoke/io/npy_writer.hpp"

#include <fmt/core.h>

#include <bit>
#include <limits>

#include "yoke/core/error.hpp"

namespace yoke::io {
namespace {

Index element_count(Index rows, Index columns) {
  if (rows < 0 || columns < 0 || (columns > 0 && rows > std::numeric_limits<Index>::max() / columns))
    throw Error(fmt::format("a .npy file cannot have {} x {} elements", rows, columns));
  return rows * columns;
}

}  // namespace

template <class T>
NpyWriter<T>::NpyWriter(const std::string& path, Index rows, Index columns)
    : file_(path), missing_(element_count(rows, columns)) {
  // The magic string, the version, and the header's size: 118, which aligns the elements and fits any shape.
  file_.write({"\x93NUMPY\1\0\x76\0", 10});
  const std::string header =
      fmt::format("{{'descr': '{}f{}', 'fortran_order': False, 'shape': ({}, {}), }}",
                  std::endian::native == std::endian::little ? '<' : '>', sizeof(T), rows, columns);
  file_.write(fmt::format("{:<117}\n", header));
}

template <class T>
void NpyWriter<T>::write(T value) {
  file_.write({reinterpret_cast<const char*>(&value), sizeof value});
  --missing_;
}

template <class T>
void NpyWriter<T>::commit() {
  if (missing_ != 0)
    throw Error(fmt::format("a .npy file was given too {} elements", missing_ > 0 ? "few" : "many"));
  file_.commit();
}

template class NpyWriter<float>;
template class NpyWriter<double>;

}  // namespace yoke::io
