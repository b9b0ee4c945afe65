// A number as text, for the writers of lists and tables.
#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>

#include "yoke/io/output_file.hpp"

namespace yoke::io::detail {

/// In the fewest digits that give it back, and then `after`.
template <class T>
void write_number(OutputFile& file, T value, char after) {
  if constexpr (std::is_floating_point_v<T>) value = std::isnan(value) ? std::abs(value) : value;
  char text[32];
  char* end = std::to_chars(text, std::end(text) - 3, value).ptr;
  const bool looks_whole = std::string_view(text, end).find_first_of(".en") == std::string_view::npos;
  if (std::is_floating_point_v<T> && looks_whole) end = std::copy_n(".0", 2, end);  // to read back as a float
  *end++ = after;
  file.write({text, end});
}

}  // namespace yoke::io::detail
