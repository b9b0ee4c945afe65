// A made-up mesh, and the workloads that render it.
#pragma once

#include "workloads/workload.hpp"
#include "yoke/core/tet_mesh.hpp"

namespace yoke::bench {

struct MeshAndField {
  TetMesh mesh;
  std::vector<double> values;  ///< On the points.
};

/// A block of `side` cubed cubes with tunnels through it along each axis, and six cells in each cube that is
/// left. Each coordinate of its points is moved by up to `jitter` of a cube, and the points and the cells are
/// in no order. With no jitter, its points are whole numbers from 0 to `side`.
MeshAndField tunnelled_block(Index side, double jitter = 0.15, unsigned seed = 1);

/// One frame of rows x columns. The block has a million cells from 1024 x 1024 up, and far fewer below.
std::unique_ptr<Workload> raycast_picture(const Setup& setup);
std::unique_ptr<Workload> raycast_integral(const Setup& setup);

}  // namespace yoke::bench
