// The filters from their definitions, in doubles, for one sample. The tests use them too.
#pragma once

#include <cmath>
#include <limits>

#include "yoke/core/image.hpp"

namespace yoke::bench {

inline Index reflected(Index place, Index size) {
  if (place >= 0 && place < size) return place;
  const Index period = std::max<Index>(2 * size - 2, 1), phase = std::abs(place) % period;
  return phase < size ? phase : period - phase;
}

template <class T>
double neighbour(ImageView<const T> image, Index y, Index x, int channel) {
  return image(reflected(y, image.height()), reflected(x, image.width()), channel);
}

template <class T>
double plain_convolution(ImageView<const T> image, MatrixView<const float> kernel, Index y, Index x,
                         int channel) {
  double sum = 0;
  for (Index i = 0; i < kernel.rows; ++i) {
    for (Index j = 0; j < kernel.columns; ++j)
      sum +=
          kernel(i, j) * neighbour(image, y - (i - kernel.rows / 2), x - (j - kernel.columns / 2), channel);
  }
  return std::is_integral_v<T> ? std::clamp<double>(sum, 0, std::numeric_limits<T>::max()) : sum;
}

template <class T>
double plain_bilateral(ImageView<const T> image, Index radius, double sigma_space, double sigma_range,
                       Index y, Index x, int channel) {
  double sum = 0, total = 0;
  for (Index i = -radius; i <= radius; ++i) {
    for (Index j = -radius; j <= radius; ++j) {
      double apart = 0;
      for (int c = 0; c < image.channels; ++c)
        apart += std::abs(neighbour(image, y + i, x + j, c) - image(y, x, c));
      const double weight = std::exp(-static_cast<double>(i * i + j * j) / (2 * sigma_space * sigma_space) -
                                     apart * apart / (2 * sigma_range * sigma_range));
      sum += weight * neighbour(image, y + i, x + j, channel);
      total += weight;
    }
  }
  return sum / total;
}

}  // namespace yoke::bench
