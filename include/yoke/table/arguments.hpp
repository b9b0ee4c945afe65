// The arguments of yoke::solve: the table's inputs, and what to keep of it.
//
// An array is any contiguous host container or a View, and a matrix is a Matrix or a MatrixView.
// None is copied, so each must outlive the call.
#pragma once

#include <ranges>
#include <type_traits>

#include "yoke/core/matrix.hpp"
#include "yoke/core/view.hpp"
#include "yoke/table/detail/program.hpp"
#include "yoke/table/path.hpp"

namespace yoke {
namespace detail {

template <class T>
MatrixView<T> matrix_of(MatrixView<T> view) {
  return view;
}
template <class T>
MatrixView<T> matrix_of(Matrix<T>& matrix) {
  return matrix.view();
}
template <class T>
MatrixView<const T> matrix_of(const Matrix<T>& matrix) {
  return matrix.view();
}

template <class Other>
  requires std::ranges::range<Other>
MatrixView<None> matrix_of(const Other& /*flat*/) {
  static_assert(sizeof(Other) == 0,
                "per-cell data needs a shape: give yoke::MatrixView(values.data(), rows, columns)");
  return {};
}

enum class Role { shape, rows, columns, cells, last_row, projection, ranking, band, narrow, path };

template <Role Kind, class Data, class Function = None>
struct Argument {
  static constexpr Role role = Kind;
  Data data;
  Function function;
};

template <Role Kind, class Data, class Function = None>
Argument<Kind, Data, Function> argument(Data data, Function function = {}) {
  return {data, function};
}

template <class T>
concept IsArgument = requires { Role{T::role}; };

/// The argument that has a role, or else `otherwise`.
template <Role Wanted, class Otherwise>
auto with_role(const Otherwise& otherwise) {
  return otherwise;
}
template <Role Wanted, class Otherwise, class First, class... Rest>
auto with_role(const Otherwise& otherwise, const First& first, const Rest&... rest) {
  if constexpr (First::role == Wanted) {
    static_assert(((Rest::role != Wanted) && ...),
                  "solve takes each kind of argument once, and not both keep_max and keep_min");
    return first;
  } else {
    return with_role<Wanted>(otherwise, rest...);
  }
}

template <Role Wanted, class... Arguments>
inline constexpr bool has_role = ((Arguments::role == Wanted) || ...);

struct Shape {
  Index rows, columns;
};

struct WholeCell {
  template <class Cell>
  YOKE_HD Cell operator()(const Cell& cell) const {
    return cell;
  }
};

}  // namespace detail

/// One value for each row.
template <class Array>
auto rows(const Array& values) {
  return detail::argument<detail::Role::rows>(detail::view_of(values));
}

/// One value for each column.
template <class Array>
auto columns(const Array& values) {
  return detail::argument<detail::Role::columns>(detail::view_of(values));
}

/// One value for each cell.
template <class AnyMatrix>
auto cells(const AnyMatrix& values) {
  return detail::argument<detail::Role::cells>(detail::matrix_of(values));
}

/// The table's size, where the other arguments do not give it.
inline auto shape(Index row_count, Index column_count) {
  return detail::argument<detail::Role::shape>(detail::Shape{row_count, column_count});
}

/// Computes only the cells within `radius` columns of a diagonal through the table's first corner or its
/// last, or between those two. Every other cell, of the border too, is the recurrence's `outside()`.
inline auto band(Index radius) { return detail::argument<detail::Role::band>(radius); }

/// Computes in 16 bits wherever the recurrence's `bound` allows it. The results are the same.
inline auto narrow() { return detail::argument<detail::Role::narrow>(detail::None{}); }

/// Writes the sweep's last row to `target`, which has one element for each column.
template <class Array>
auto keep_last_row(Array&& target) {
  return detail::argument<detail::Role::last_row>(detail::view_of(target));
}

/// Writes `project(cell)` to `target` for every cell. `target` must not overlap an input.
template <class AnyMatrix, class Projection = detail::WholeCell>
auto keep_cells(AnyMatrix&& target, Projection project = {}) {
  return detail::argument<detail::Role::projection>(detail::matrix_of(target), project);
}

/// Finds the greatest `key(cell)`, a number, and the first cell of the sweep that has it.
template <class Key = detail::WholeCell>
auto keep_max(Key key = {}) {
  return detail::argument<detail::Role::ranking>(detail::None{}, detail::Ranking<Key, true>{key});
}

/// Finds the least `key(cell)`, a number, and the first cell of the sweep that has it.
template <class Key = detail::WholeCell>
auto keep_min(Key key = {}) {
  return detail::argument<detail::Role::ranking>(detail::None{}, detail::Ranking<Key, false>{key});
}

/// Follows the recurrence's `origin` back from the best cell, if `keep_max` or `keep_min` is given, and
/// otherwise from the last.
inline auto keep_path(Tracing options = {}) { return detail::argument<detail::Role::path>(options); }

/// Follows it back from the last row. `last_column(row)` is given that as a std::span, and returns a column.
template <class Chooser>
auto keep_path(Tracing options, Chooser last_column) {
  return detail::argument<detail::Role::path>(options, last_column);
}

}  // namespace yoke
