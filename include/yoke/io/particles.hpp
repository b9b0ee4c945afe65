// Reading and writing point masses and their trajectories. docs/nbody.md has the formats.
//
// `T` is float or double, in host memory. A name that ends in .npy makes such a file, and any other text:
// between commas in a .csv file, and otherwise between tabs. `-` is standard input or output. Each file
// appears whole or not at all, and a failure is a FileError.
#pragma once

#include <optional>
#include <string>

#include "yoke/core/particles.hpp"
#include "yoke/io/npy_writer.hpp"

namespace yoke::io {

/// From a table of numbers with the columns mass, x, y, z, vx, vy, vz, or those without z and vz. A header
/// with these names may put them in another order, or among others.
template <class T>
Particles<T> read_particles(const std::string& path);

/// So that `read_particles` gives the same bits.
template <class T>
void write_particles(const std::string& path, const Particles<T>& particles);

/// Writes frames as they come.
template <class T>
class TrajectoryWriter {
 public:
  TrajectoryWriter(const std::string& path, Index frames, Index bodies, int dimensions);

  void write(Index step, double time, MatrixView<const T> positions, MatrixView<const T> velocities);
  /// Makes the file appear. Throws Error unless all frames were written.
  void commit();

 private:
  std::optional<NpyWriter<T>> array_;
  std::optional<OutputFile> text_;
  char separator_;
  Index missing_, bodies_;
  int dimensions_;
};

}  // namespace yoke::io
