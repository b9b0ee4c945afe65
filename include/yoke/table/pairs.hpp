// Which pairs of sequences a batch has. docs/batches.md is the guide.
//
// A list of sequences is a Ragged or a RaggedView, or a Matrix or a MatrixView with one in each row.
// None is copied, so each must outlive the call.
#pragma once

#include "yoke/core/matrix.hpp"
#include "yoke/core/ragged.hpp"
#include "yoke/table/batch/kernels.hpp"

namespace yoke {

/// A sequence of `X` for the rows of each table, and one of `Y` for its columns.
template <class X, class Y = X>
struct Pairs {
  /// For yoke's own use.
  detail::PairOrder::Kind kind;
  detail::RawList a, b;
};

/// What a batch gives for each pair. See Solution.
template <class Cell, class Key = detail::None>
struct PairSolution {
  Index a = 0, b = 0;  ///< The places of the two sequences in their lists.
  Cell last{};
  std::conditional_t<detail::given<Key>, Best<Key>, detail::None> best{};
  bool is_narrow = false;
};

namespace detail {

template <class T>
struct List {
  using Element = T;
  RawList raw;
};

template <class T>
List<T> list_of(const RaggedView<T>& view) {
  return {{view.values.data, view.values.size, sizeof(T), view.values.location, view.size(), view.starts}};
}
template <class T>
List<T> list_of(const Ragged<T>& owner) {
  return detail::list_of(owner.view());
}
template <class T>
List<std::remove_const_t<T>> list_of(const MatrixView<T>& view) {
  const Index values = view.rows > 0 && view.columns > 0 ? (view.rows - 1) * view.stride + view.columns : 0;
  return {{view.data, values, sizeof(T), view.location, view.rows, {}, view.columns, view.stride}};
}
template <class T>
List<T> list_of(const Matrix<T>& owner) {
  return detail::list_of(owner.view());
}

template <std::ranges::range Other>
List<None> list_of(const Other& /*sequences*/) {
  static_assert(sizeof(Other) == 0,
                "a batch takes its sequences in one array: copy them into a yoke::Ragged");
  return {};
}

template <class X, class Y>
Pairs<X, Y> pairs_of(PairOrder::Kind kind, const List<X>& a, const List<Y>& b) {
  static_assert(std::is_trivially_copyable_v<X> && std::is_trivially_copyable_v<Y>,
                "inputs must be trivially copyable");
  return {kind, a.raw, b.raw};
}

}  // namespace detail

/// Sequence k of `a` with sequence k of `b`.
template <class A, class B>
auto zipped(const A& a, const B& b) {
  return detail::pairs_of(detail::PairOrder::Kind::zipped, detail::list_of(a), detail::list_of(b));
}

/// Each of `a` with each of `b`: first all of those with the first of `a`.
template <class A, class B>
auto across(const A& a, const B& b) {
  return detail::pairs_of(detail::PairOrder::Kind::across, detail::list_of(a), detail::list_of(b));
}

/// One sequence, which is any contiguous host container or a View, with each of a list.
template <class Array, class B>
auto one_against(const Array& one, const B& many) {
  const auto view = detail::view_of(one);
  return yoke::across(MatrixView(view.data, 1, view.size, view.location), many);
}

/// Each sequence with each later one.
template <class A>
auto within(const A& a) {
  return detail::pairs_of(detail::PairOrder::Kind::within, detail::list_of(a), detail::list_of(a));
}

}  // namespace yoke
