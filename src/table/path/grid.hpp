// How far apart the checkpoints of a path are, at each level, so that all levels together fit a budget.
#pragma once

#include "yoke/table/detail/kernels.hpp"

namespace yoke::detail {

struct Size {
  Index rows, columns;
};

class GridPlanner {
 public:
  explicit GridPlanner(const Kernels& kernels) : kernels_(kernels), patch_(kernels.path.patch[0]) {}

  bool is_patch(Size size) const { return size.rows <= patch_.height && size.columns <= patch_.width; }

  /// Marks::shift for a part, with so many bytes for it and for the levels below.
  int shift_for(Size size, Index budget) const;
  /// The same for a part that an accelerator runs. It is 0 if the part is too small for a GPU to have a grid.
  int accelerated_shift_for(Size size, Index budget) const;

  Index bytes(Size size, int shift) const;
  /// With the coarsest grid at every level.
  Index least_bytes(Size size) const;
  /// The largest part that is computed again from one square of a grid.
  Size child_of(Size size, int shift) const;

 private:
  int coarsest_shift(Size size) const;
  int fitting_shift(Size size, Index budget, Index least_side, Index squares) const;

  const Kernels& kernels_;
  const Kernel& patch_;
};

}  // namespace yoke::detail
