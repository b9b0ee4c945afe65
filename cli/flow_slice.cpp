#include "flow_slice.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

namespace yoke::cli {

void FlowSlice::declare(Arguments& arguments) {
  arguments.optional("--slice", plane_, "A picture's plane, such as x=10, or x for the middle; z by default");
  arguments.one_of("--show", quantity_, {"speed", "density", "ux", "uy", "uz"},
                   "What a picture shows; the speed by default");
}

void FlowSlice::settle(const std::array<Index, 3>& size) {
  const std::string text = plane_.value_or("z");
  const auto malformed = [&] {
    return UsageError(fmt::format("--slice is '{}'; give x, y or z, perhaps with a cell, as in z=10", text));
  };
  axis_ = std::string_view("xyz").find(text[0]);
  if (axis_ == std::string_view::npos) throw malformed();
  place_ = size[axis_] / 2;
  if (text.size() == 1) return;
  const auto [end, error] = std::from_chars(text.data() + 2, text.data() + text.size(), place_);
  if (text[1] != '=' || error != std::errc() || *end != '\0') throw malformed();
  if (place_ < 0 || place_ >= size[axis_])
    throw UsageError(
        fmt::format("--slice is '{}', but {} runs from 0 to {}", text, text[0], size[axis_] - 1));
}

template <class T>
Matrix<T> FlowSlice::cut(const io::FlowSnapshot<T>& flow) const {
  const bool shows_density = quantity_ == "density", shows_speed = quantity_.empty() || quantity_ == "speed";
  const auto value_of = [&](std::size_t cell) {
    if (!flow.obstacles.empty() && flow.obstacles[cell] != 0) return std::numeric_limits<T>::quiet_NaN();
    if (shows_density) return flow.density[cell];
    const T* u = &flow.velocity[3 * cell];
    return shows_speed ? std::sqrt(u[0] * u[0] + u[1] * u[1] + u[2] * u[2]) : u[quantity_[1] - 'x'];
  };
  const std::array<Index, 3> strides{1, flow.size[0], flow.size[0] * flow.size[1]};
  const std::size_t right = axis_ == 0 ? 2 : 0, up = axis_ == 1 ? 2 : 1;
  Matrix<T> values(flow.size[up], flow.size[right]);
  for (Index row = 0; row < values.rows(); ++row) {
    const Index first = place_ * strides[axis_] + (values.rows() - 1 - row) * strides[up];
    for (Index column = 0; column < values.columns(); ++column)
      values(row, column) = value_of(static_cast<std::size_t>(first + column * strides[right]));
  }
  return values;
}

template Matrix<float> FlowSlice::cut(const io::FlowSnapshot<float>&) const;
template Matrix<double> FlowSlice::cut(const io::FlowSnapshot<double>&) const;

}  // namespace yoke::cli
