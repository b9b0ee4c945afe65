// Writing an array as NumPy's .npy, without holding it in memory.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "yoke/core/config.hpp"
#include "yoke/io/output_file.hpp"

namespace yoke::io {

/// `T` is float, double, an integer of 32 or 64 bits, or an unsigned one of 8 or 16. The file appears whole
/// or not at all, as an OutputFile does.
template <class T>
class NpyWriter {
 public:
  NpyWriter(const std::string& path, Index rows, Index columns) : NpyWriter(path, {rows, columns}) {}
  /// With up to four axes.
  NpyWriter(const std::string& path, const std::vector<Index>& shape);

  /// The next elements, row by row.
  void write(T value) { write({&value, 1}); }
  void write(std::span<const T> values);
  /// Makes the file appear. Throws Error unless exactly as many elements were written as the shape has.
  void commit();

 private:
  OutputFile file_;
  Index missing_;
};

}  // namespace yoke::io
