// Reading the obstacles in a box of fluid, and writing its fields. docs/formats.md has the rules.
//
// Sizes are x, y, z. In an array of cells, x runs fastest, and then y.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "yoke/core/config.hpp"

namespace yoke::io {

struct Obstacles {
  std::array<Index, 3> size{};
  std::vector<std::uint8_t> solid{};  ///< 1 or 0 for each cell.
};

/// A .npy array of the shape (z, y, x), in which anything but zero is solid. One of the shape (y, x) is
/// repeated `depth` times along z. `-` is standard input. Throws FileError.
Obstacles read_obstacles(const std::string& path, Index depth = 1);

/// A fluid at one step. `T` is float or double.
template <class T>
struct FlowSnapshot {
  std::array<Index, 3> size{};
  std::span<const T> density{};
  std::span<const T> velocity{};              ///< x, y and z for each cell.
  std::span<const std::uint8_t> obstacles{};  ///< It may be empty.
};

/// In the format that the extension names. `.vtk` is legacy binary VTK, with a point for each cell. `.npy`
/// has the shape (z, y, x, 4): the velocity's x, y and z, and the density. The file appears whole or not at
/// all. Throws FileError.
template <class T>
void write_flow(const std::string& path, const FlowSnapshot<T>& flow);

}  // namespace yoke::io
