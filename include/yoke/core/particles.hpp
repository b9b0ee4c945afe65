// Point masses in two or three dimensions.
#pragma once

#include <vector>

#include "yoke/core/view.hpp"

namespace yoke {

/// Each matrix has a row for each body, of two or three columns. Any of them may be in GPU memory.
template <class T>
struct ParticlesView {
  View<const T> masses;
  MatrixView<T> positions, velocities;
};

/// Bodies in host memory. `T` is float or double.
template <class T>
struct Particles {
  int dimensions = 3;
  std::vector<T> masses{};
  std::vector<T> positions{}, velocities{};  ///< Body by body.

  Index size() const { return std::ssize(masses); }

  /// These throw Error if the sizes do not agree.
  ParticlesView<T> view() { return {masses, rows(positions), rows(velocities)}; }
  ParticlesView<const T> view() const { return {masses, rows(positions), rows(velocities)}; }

 private:
  auto rows(auto& values) const {
    if (std::ssize(values) != size() * dimensions) {
      throw Error("Particles: " + std::to_string(size()) + " masses need " +
                  std::to_string(size() * dimensions) + " numbers for positions and for velocities, not " +
                  std::to_string(values.size()));
    }
    return MatrixView(values.data(), size(), Index{dimensions});
  }
};

}  // namespace yoke
