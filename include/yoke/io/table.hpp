// Writing a table of floats, as numbers or as a picture. docs/formats.md has the rules.
//
// `T` is float or double, in host memory. Each file appears whole or not at all, and a failure is a
// FileError.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "yoke/core/view.hpp"

namespace yoke::io {

/// As .npy if the name ends so, and otherwise as text, in the fewest digits that give each number back:
/// between commas in a .csv file, and between tabs in any other. `-` is standard output.
template <class T>
void write_table(const std::string& path, MatrixView<const T> table);

struct HeatMapOptions {
  /// The values of the first and the last colour. By default, the least and the greatest that are finite.
  std::optional<std::array<double, 2>> range{};
  Index scale = 1;  ///< The pixels along a cell's side.
};

/// A .png, .ppm or .pnm image with row 0 at the top, from dark violet through green to yellow. A NaN is grey.
/// Returns the range.
template <class T>
std::array<double, 2> write_heat_map(const std::string& path, MatrixView<const T> table,
                                     const HeatMapOptions& options = {});

}  // namespace yoke::io
