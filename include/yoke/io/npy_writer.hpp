// Writing a matrix as NumPy's .npy, without holding it in memory.
#pragma once

#include <string>

#include "yoke/core/config.hpp"
#include "yoke/io/output_file.hpp"

namespace yoke::io {

/// `T` is float or double. The file appears whole or not at all, as an OutputFile does.
template <class T>
class NpyWriter {
 public:
  NpyWriter(const std::string& path, Index rows, Index columns);

  /// The next element, row by row.
  void write(T value);
  /// Makes the file appear. Throws Error unless exactly rows × columns elements were written.
  void commit();

 private:
  OutputFile file_;
  Index missing_;
};

}  // namespace yoke::io
