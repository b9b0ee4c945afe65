// Each pixel's distance to the nearest marked one, at 3 for a straight step and 4 for a diagonal one: a pass
// from the top left, and one back that reads it. From "Distance Transformations in Digital Images".
#pragma once

#include "yoke/table/solve.hpp"

/// More than any distance in an image.
inline constexpr int unmarked = 1 << 30;

/// `Way` is 1 for the forward pass, and -1 for the backward one. The sweep follows from the neighbours.
template <int Way>
struct Chamfer {
  using Cell = int;
  using Reads = yoke::Reads<yoke::offset(0, -Way), yoke::offset(-Way, -1), yoke::offset(-Way, 0),
                            yoke::offset(-Way, 1)>;

  YOKE_HD Cell border(yoke::Index /*i*/, yoke::Index /*j*/) const { return unmarked; }
  YOKE_HD Cell operator()(const auto& at, int so_far) const {
    const int straight = yoke::min(yoke::neighbour<0, -Way>(at), yoke::neighbour<-Way, 0>(at));
    const int diagonal = yoke::min(yoke::neighbour<-Way, -1>(at), yoke::neighbour<-Way, 1>(at));
    return yoke::min(so_far, straight + 3, diagonal + 4);
  }
};

/// Each of `marks` is 0 or `unmarked`.
inline yoke::Matrix<int> chamfer_distances(const yoke::Context& context, yoke::MatrixView<const int> marks) {
  yoke::Matrix<int> forward(marks.rows, marks.columns), distances(marks.rows, marks.columns);
  yoke::solve(context, Chamfer<1>{}, yoke::cells(marks), yoke::keep_cells(forward));
  yoke::solve(context, Chamfer<-1>{}, yoke::cells(forward), yoke::keep_cells(distances));
  return distances;
}
