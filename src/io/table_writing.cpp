// Writes a table of floats, as text or .npy.
#include "number_text.hpp"
#include "text.hpp"
#include "yoke/io/npy_writer.hpp"
#include "yoke/io/table.hpp"

namespace yoke::io {

template <class T>
void write_table(const std::string& path, MatrixView<const T> table) {
  if (!table.location.is_host()) throw FileError(path, "the table to write must be in host memory");
  const std::string name = detail::ascii_lower_case(path);
  if (name.ends_with(".npy")) {
    NpyWriter<T> writer(path, table.rows, table.columns);
    for (Index row = 0; row < table.rows; ++row)
      writer.write({table.data + row * table.stride, static_cast<std::size_t>(table.columns)});
    return writer.commit();
  }
  const char separator = name.ends_with(".csv") ? ',' : '\t';
  OutputFile file(path);
  for (Index row = 0; row < table.rows; ++row) {
    for (Index column = 0; column < table.columns; ++column)
      detail::write_number(file, table(row, column), column + 1 < table.columns ? separator : '\n');
  }
  file.commit();
}

template void write_table(const std::string&, MatrixView<const float>);
template void write_table(const std::string&, MatrixView<const double>);

}  // namespace yoke::io
