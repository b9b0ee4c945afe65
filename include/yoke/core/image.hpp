// Images whose pixels have their channels side by side.
#pragma once

#include "yoke/core/matrix.hpp"

namespace yoke {

/// Somebody else's image, on the host or on a GPU. Any MatrixView converts to one of a single channel.
template <class T>
struct ImageView {
  MatrixView<T> samples;  ///< A row of the image a row, with `channels` samples for each pixel.
  int channels = 1;

  constexpr ImageView() = default;
  /// With no gaps between the rows.
  constexpr ImageView(T* first, Index height, Index width, int channel_count = 1,
                      Location where = Location::host())
      : samples(first, height, width * channel_count, where), channels(channel_count) {}

  template <class Matrix>
    requires std::is_convertible_v<Matrix, MatrixView<T>>
  // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): an ImageView is no matrix
  constexpr ImageView(Matrix&& rows, int channel_count = 1)
      : samples(std::forward<Matrix>(rows)), channels(channel_count) {}

  template <class Mutable>
    requires std::is_same_v<const Mutable, T>
  constexpr ImageView(const ImageView<Mutable>& other) : samples(other.samples), channels(other.channels) {}

  constexpr Index height() const { return samples.rows; }
  constexpr Index width() const { return samples.columns / channels; }
  /// For host memory only.
  constexpr T& operator()(Index y, Index x, int channel = 0) const {
    return samples(y, x * channels + channel);
  }
};

/// An image that owns its host memory, which starts uninitialised.
template <class T>
struct Image {
  Matrix<T> samples;
  int channels = 1;

  Image() = default;
  Image(Index height, Index width, int channel_count = 1)
      : samples(height, width * channel_count), channels(channel_count) {}
  explicit Image(Matrix<T> rows, int channel_count = 1) : samples(std::move(rows)), channels(channel_count) {}

  Index height() const { return samples.rows(); }
  Index width() const { return samples.columns() / channels; }

  ImageView<T> view() { return {samples.view(), channels}; }
  ImageView<const T> view() const { return {samples.view(), channels}; }
  operator ImageView<T>() { return view(); }
  operator ImageView<const T>() const { return view(); }
};

}  // namespace yoke
