// Writes point masses and their trajectories, as text or .npy.
#include <fmt/core.h>

#include "number_text.hpp"
#include "text.hpp"
#include "yoke/io/particles.hpp"

namespace yoke::io {
namespace {

bool is_npy_name(const std::string& path) { return detail::ascii_lower_case(path).ends_with(".npy"); }
char separator_for(const std::string& path) {
  return detail::ascii_lower_case(path).ends_with(".csv") ? ',' : '\t';
}

void write_header(OutputFile& file, std::string names, int dimensions, char separator) {
  names += dimensions == 2 ? " x y vx vy\n" : " x y z vx vy vz\n";
  std::ranges::replace(names, ' ', separator);
  file.write(names);
}

// These write a body's position and velocity.
template <class T>
void write_state(OutputFile& file, const T* position, const T* velocity, int dimensions, char separator) {
  for (int k = 0; k < dimensions; ++k) detail::write_number(file, position[k], separator);
  for (int k = 0; k < dimensions; ++k)
    detail::write_number(file, velocity[k], k + 1 < dimensions ? separator : '\n');
}

template <class T>
void write_state(NpyWriter<T>& file, const T* position, const T* velocity, int dimensions) {
  for (const T* vector : {position, velocity}) file.write({vector, static_cast<std::size_t>(dimensions)});
}

void check_dimensions(const std::string& path, int dimensions) {
  if (dimensions != 2 && dimensions != 3)
    throw FileError(path, fmt::format("bodies have 2 or 3 dimensions, not {}", dimensions));
}

}  // namespace

template <class T>
void write_particles(const std::string& path, const Particles<T>& particles) {
  const int dimensions = particles.dimensions;
  check_dimensions(path, dimensions);
  const ParticlesView<const T> all = particles.view();
  if (is_npy_name(path)) {
    NpyWriter<T> file(path, particles.size(), 1 + 2 * dimensions);
    for (Index body = 0; body < particles.size(); ++body) {
      file.write(all.masses.data[body]);
      write_state(file, &all.positions(body, 0), &all.velocities(body, 0), dimensions);
    }
    return file.commit();
  }
  const char separator = separator_for(path);
  OutputFile file(path);
  write_header(file, "mass", dimensions, separator);
  for (Index body = 0; body < particles.size(); ++body) {
    detail::write_number(file, all.masses.data[body], separator);
    write_state(file, &all.positions(body, 0), &all.velocities(body, 0), dimensions, separator);
  }
  file.commit();
}

template <class T>
TrajectoryWriter<T>::TrajectoryWriter(const std::string& path, Index frames, Index bodies, int dimensions)
    : separator_(separator_for(path)), missing_(frames), bodies_(bodies), dimensions_(dimensions) {
  check_dimensions(path, dimensions);
  if (is_npy_name(path)) {
    array_.emplace(path, std::vector<Index>{frames, bodies, Index{2} * dimensions});
  } else {
    write_header(text_.emplace(path), "step time body", dimensions, separator_);
  }
}

template <class T>
void TrajectoryWriter<T>::write(Index step, double time, MatrixView<const T> positions,
                                MatrixView<const T> velocities) {
  for (const MatrixView<const T>& matrix : {positions, velocities}) {
    if (matrix.rows != bodies_ || matrix.columns != dimensions_ || !matrix.location.is_host())
      throw Error(
          fmt::format("TrajectoryWriter: a frame must be {} x {}, in host memory", bodies_, dimensions_));
  }
  --missing_;
  // Fifteen digits hide the rounding of a step times the time step.
  const std::string when = fmt::format("{0}{2}{1:.15g}{2}", step, time, separator_);
  for (Index body = 0; body < bodies_; ++body) {
    if (array_) write_state(*array_, &positions(body, 0), &velocities(body, 0), dimensions_);
    if (!text_) continue;
    text_->write(when);
    detail::write_number(*text_, body, separator_);
    write_state(*text_, &positions(body, 0), &velocities(body, 0), dimensions_, separator_);
  }
}

template <class T>
void TrajectoryWriter<T>::commit() {
  if (missing_ != 0)
    throw Error(fmt::format("TrajectoryWriter: there are {} frames too {}", std::abs(missing_),
                            missing_ > 0 ? "few" : "many"));
  if (array_) array_->commit();
  if (text_) text_->commit();
}

template void write_particles(const std::string&, const Particles<float>&);
template void write_particles(const std::string&, const Particles<double>&);
template class TrajectoryWriter<float>;
template class TrajectoryWriter<double>;

}  // namespace yoke::io
