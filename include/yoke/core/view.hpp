// Views of memory that somebody else owns, on the host or on a GPU.
#pragma once

#include <ranges>
#include <type_traits>

#include "yoke/core/error.hpp"

namespace yoke {

/// Whose memory a view points into.
class Location {
 public:
  static constexpr Location host() { return Location(-1); }
  /// The memory of a Context's GPU number `index`.
  static constexpr Location gpu(int index = 0) {
    if (index < 0) throw Error("Location::gpu: an index cannot be negative");
    return Location(index);
  }

  constexpr bool is_host() const { return gpu_ < 0; }
  constexpr int gpu_index() const { return gpu_; }
  constexpr bool operator==(const Location&) const = default;

 private:
  explicit constexpr Location(int gpu) : gpu_(gpu) {}
  int gpu_;
};

/// Consecutive elements. Any contiguous host container converts to one.
template <class T>
struct View {
  using Element = T;

  T* data = nullptr;
  Index size = 0;
  Location location = Location::host();

  constexpr View() = default;
  constexpr View(T* first, Index count, Location where = Location::host())
      : data(first), size(count), location(where) {}

  template <std::ranges::contiguous_range Range>
    requires(!std::is_array_v<std::remove_cvref_t<Range>> &&
             std::is_convertible_v<std::remove_reference_t<std::ranges::range_reference_t<Range>> (*)[],
                                   T (*)[]>)
  constexpr View(Range&& range)  // NOLINT(bugprone-forwarding-reference-overload): a View is no range
      : data(std::ranges::data(range)), size(static_cast<Index>(std::ranges::size(range))) {}

  template <class Mutable>
    requires std::is_same_v<const Mutable, T>
  constexpr View(const View<Mutable>& other) : View(other.data, other.size, other.location) {}
};

/// A row-major matrix whose rows start `stride` elements apart.
template <class T>
struct MatrixView {
  using Element = T;

  T* data = nullptr;
  Index rows = 0;
  Index columns = 0;
  Index stride = 0;
  Location location = Location::host();

  constexpr MatrixView() = default;
  constexpr MatrixView(T* first, Index height, Index width, Location where = Location::host())
      : MatrixView(first, height, width, width, where) {}
  constexpr MatrixView(T* first, Index height, Index width, Index row_stride,
                       Location where = Location::host())
      : data(first), rows(height), columns(width), stride(row_stride), location(where) {}

  template <class Mutable>
    requires std::is_same_v<const Mutable, T>
  constexpr MatrixView(const MatrixView<Mutable>& other)
      : MatrixView(other.data, other.rows, other.columns, other.stride, other.location) {}

  /// For host memory only.
  constexpr T& operator()(Index row, Index column) const { return data[row * stride + column]; }
};

namespace detail {

template <class T>
View<T> view_of(View<T> view) {
  return view;
}
template <std::ranges::contiguous_range Range>
auto view_of(Range&& range) {
  static_assert(!std::is_array_v<std::remove_cvref_t<Range>>,
                "wrap a built-in array in std::span, and a string literal in std::string_view");
  return View<std::remove_reference_t<std::ranges::range_reference_t<Range>>>(range);
}

}  // namespace detail
}  // namespace yoke
