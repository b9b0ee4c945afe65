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

enum class Role { shape, rows, columns, cells, last_row, projection, ranking };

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

/// Writes the table's last row to `target`, which has one element for each column.
template <class Array>
auto keep_last_row(Array&& target) {
  return detail::argument<detail::Role::last_row>(detail::view_of(target));
}

/// Writes `project(cell)` to `target` for every cell. `target` must not overlap an input.
template <class AnyMatrix, class Projection = detail::WholeCell>
auto keep_cells(AnyMatrix&& target, Projection project = {}) {
  return detail::argument<detail::Role::projection>(detail::matrix_of(target), project);
}

/// Finds the greatest `key(cell)`, a number, and the first cell in row-major order that has it.
template <class Key = detail::WholeCell>
auto keep_max(Key key = {}) {
  return detail::argument<detail::Role::ranking>(detail::None{}, detail::Ranking<Key, true>{key});
}

/// Finds the least `key(cell)`, a number, and the first cell in row-major order that has it.
template <class Key = detail::WholeCell>
auto keep_min(Key key = {}) {
  return detail::argument<detail::Role::ranking>(detail::None{}, detail::Ranking<Key, false>{key});
}

}  // namespace yoke
