#include "table/path/grid.hpp"

#include <algorithm>
#include <bit>

namespace yoke::detail {
namespace {

// A path through a grid of n x n squares has about 2 / n of the table computed again.
// That falls to the CPU, which is far slower than the GPU whose pass came before.
constexpr Index cpu_squares_per_side = 32, gpu_squares_per_side = 128;
// Strips are slow on smaller squares than this, so the level below such squares is that of the patches.
constexpr Index least_square_side = 512;
constexpr Index lowest_gpu_strip = 128;  // some GPU kernel's strips are no higher

int shift_of(Index least_side) {
  return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(least_side - 1)));
}

}  // namespace

int GridPlanner::shift_for(Size size, Index budget) const {
  return is_patch(size) ? 0 : fitting_shift(size, budget, patch_.height, cpu_squares_per_side);
}

int GridPlanner::accelerated_shift_for(Size size, Index budget) const {
  const Index least_side = std::max<Index>(patch_.height, lowest_gpu_strip);
  if (is_patch(size) || coarsest_shift(size) < shift_of(least_side)) return 0;
  return fitting_shift(size, budget, least_side, gpu_squares_per_side);
}

Index GridPlanner::bytes(Size size, int shift) const {
  const Marks marks{shift, {}, {}};
  return marks.count(size.rows) * size.columns * kernels_.edge_bytes +
         (kernels_.in_strips ? marks.count(size.columns) * size.rows * kernels_.cell_bytes : 0);
}

Index GridPlanner::least_bytes(Size size) const {
  Index sum = 0;
  while (!is_patch(size)) {
    const int shift = coarsest_shift(size);
    sum += bytes(size, shift);
    size = child_of(size, shift);
  }
  return sum;
}

Size GridPlanner::child_of(Size size, int shift) const {
  const Index side = Index{1} << shift;
  const Index rows = std::min(size.rows, side);
  const Index width = kernels_.in_strips ? side + rows * kernels_.reach_east
                                         : 1 + rows * (kernels_.reach_west + kernels_.reach_east);
  return {rows, std::min(size.columns, width)};
}

// The largest whose children are smaller.
int GridPlanner::coarsest_shift(Size size) const {
  const Index across = kernels_.in_strips ? size.columns - size.rows * kernels_.reach_east : 0;
  return std::max(shift_of(std::max({size.rows, across, Index{1}})) - 1, shift_of(patch_.height));
}

// A quarter of what the budget has to spare is left to the levels below. A range's children are narrow
// however few checkpoints it has, so those are as many as fit.
int GridPlanner::fitting_shift(Size size, Index budget, Index least_side, Index squares) const {
  const Index side = std::max(size.rows, size.columns);
  const bool is_last = !kernels_.in_strips || side <= (2 + kernels_.reach_east) * least_square_side;
  const Index wanted = is_last ? 0 : std::max(side / squares, least_square_side);
  const int coarsest = coarsest_shift(size);
  int shift = std::min(shift_of(std::max(least_side, wanted)), coarsest);
  while (shift < coarsest && bytes(size, shift) > (budget - least_bytes(child_of(size, shift))) / 4 * 3)
    ++shift;
  return shift;
}

}  // namespace yoke::detail
