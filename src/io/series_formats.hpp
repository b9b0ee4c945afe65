// The text formats behind read_series, and what they share. They take decoded text, and leave the names out.
#pragma once

#include <string>
#include <string_view>

#include "input.hpp"
#include "yoke/io/series.hpp"

namespace yoke::io::detail {

bool is_ucr(std::string_view text);
SeriesList parse_ucr(const Input& input, const SeriesOptions& options);
SeriesList parse_series_table(const Input& input, const SeriesOptions& options);

/// Reads the cells of one file.
struct SeriesCells {
  const Input& input;
  SeriesOptions options;
  char decimal_mark = '.';

  /// The place is for messages, and counts from 1. Dimension 0 is not named.
  double value(std::string_view cell, Index line, std::size_t column, std::size_t dimension = 0) const;
  std::string label(std::string_view cell, Index line) const;
};

}  // namespace yoke::io::detail
