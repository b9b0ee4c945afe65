// A sparse matrix times a vector, with the same bits on every device. docs/sparse.md is the guide.
#pragma once

#include <memory>

#include "yoke/core/sparse.hpp"
#include "yoke/runtime/context.hpp"

namespace yoke {

struct SpmvResult {
  Report report;
};

/// A matrix that is laid out for many products. `T` is float or double.
///
/// It keeps a copy of its own on the host, and another on each GPU from the first product there. So the
/// matrix that it was made from may go. Copies of a plan share those, and any thread may use one.
template <class T>
class SpmvPlan {
 public:
  /// The matrix may be in host or GPU memory. Throws Error if it is not well formed.
  SpmvPlan(const Context& context, SparseView<T> matrix);

  Index rows() const;
  Index columns() const;
  Index entries() const;

  /// y = A x. The vectors may be in host or GPU memory, and must not overlap. `context` is the one that made
  /// the plan, or comes from it through `on` or a `with_` function.
  SpmvResult apply(const Context& context, View<const T> x, View<T> y) const;

 private:
  class State;
  std::shared_ptr<State> state_;
};

/// One product, with no plan to keep.
SpmvResult spmv(const Context& context, SparseView<float> matrix, View<const float> x, View<float> y);
SpmvResult spmv(const Context& context, SparseView<double> matrix, View<const double> x, View<double> y);

}  // namespace yoke
