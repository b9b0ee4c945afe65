// Reading time series: a text table, UCR's .ts, or .npy. docs/formats.md has the rules.
#pragma once

#include <string>
#include <vector>

#include "yoke/core/ragged.hpp"

namespace yoke::io {

struct SeriesOptions {
  bool labelled = false;    ///< A table's first column is a class. A .ts file says so itself.
  bool fits_float = false;  ///< Refuses values that are too large for a float.
};

struct SeriesList {
  Ragged<double> values;           ///< Each series holds its points one after another.
  Index dimensions = 1;            ///< Numbers in a point.
  std::vector<std::string> names;  ///< Each series' number, counting from 1.
  /// One for each series, or none. A number has its shortest spelling, so 1 and 1.0e+00 are both "1".
  std::vector<std::string> labels;
};

/// At least one series, none empty, and all values finite; `-` is standard input. Throws FileError.
SeriesList read_series(const std::string& path, const SeriesOptions& options = {});

}  // namespace yoke::io
