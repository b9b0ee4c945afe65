// The arrays that one device works on, and the sweeps that it can make over its share of the points.
//
// The points are cut into slabs, by the problem alone. Whatever is summed for a camera, or for a pair of
// them, is summed first in short runs that lie within a slab, and then over the runs in order. The GPU has
// the first slabs, and the CPU carries on from its sums, so no split changes a bit.
#pragma once

#include "jobs/bundle/sight.hpp"
#include "yoke/runtime/context.hpp"
#include "yoke/runtime/work.hpp"

namespace yoke::detail::bundling {

/// For a camera: an observation and its point. For a pair of cameras: an observation by each.
struct alignas(8) Term {
  std::int32_t first, second;
};

/// A GPU's thread takes a run, so they are short. Each costs a set of sums, so not shorter.
inline constexpr int longest_camera_run = 16, longest_pair_run = 32;

/// A key is a camera, or a pair of them.
struct Runs {
  const Term* terms;
  const std::int32_t* starts;      ///< Of each run's terms, and the end of the last.
  const std::int32_t* key_starts;  ///< Of each key's part of `by_key`, likewise.
  const std::int32_t* by_key;      ///< The runs, in rising order for each key.
  double* sums;                    ///< So many for each run.
};

inline constexpr int block_size = camera_size * camera_size;

/// What a camera's observations add up to, with the points eliminated and no damping of its own.
struct CameraSums {
  double block[camera_size * (camera_size + 1) / 2];  ///< The lower triangle of its block, by rows.
  double diagonal[camera_size];                       ///< That of J_c' J_c.
  double gradient[camera_size];
};
inline constexpr int camera_sums_size = sizeof(CameraSums) / sizeof(double);

/// A point's damped block V is L L'. This is the inverse of L, by rows.
struct alignas(16) InverseRoot {
  double xx, yx, yy, zx, zy, zz;

  YOKE_HD Triple times(Triple a) const {
    return {xx * a.x, dot(Pair{yx, yy}, Pair{a.x, a.y}), dot(Triple{zx, zy, zz}, a)};
  }
  /// The inverse of V, times `a`.
  YOKE_HD Triple solve(Triple a) const {
    const Triple b = times(a);
    return {dot(Triple{xx, yx, zx}, b), dot(Pair{yy, zy}, Pair{b.y, b.z}), zz * b.z};
  }
};

/// What a camera needs of a point, in one place: where it is, and how far the errors at hand would pull it.
struct alignas(16) Pulled {
  Triple point, pull;
};

/// An observation's J_c, and its J_p times the transposed InverseRoot.
struct Rows {
  Nine camera[2];
  Triple point[2];
};

/// What a step does to the cost, and what the linear model foretold.
struct alignas(16) Outcome {
  double cost, foretold_fall;
};
/// So many sums of outcomes are kept for each slab.
inline constexpr int outcome_lanes = 32;

struct Tables {
  const std::int32_t* slab_starts;   ///< Of each slab's points.
  const std::int32_t* point_starts;  ///< Of each point's observations.
  const std::int32_t* camera_of;
  const Pair* pixels;
  Runs by_camera, by_pair;
  Index cameras, pairs;  ///< Without Cholesky, there are no pairs and no `rows`.
  Model model;

  Triple *points, *trial_points;
  InverseRoot* roots;
  Pulled* pulled;
  Rows* rows;
  Triple* forces;  ///< Of each observation on its point, in a product. The CPU keeps a slab's at a time.
  Outcome* outcomes;

  /// What one sweep takes.
  double damping;
  const Pose *poses, *trial_poses;
  const double* step;  ///< Nine numbers for each camera.
  /// What it gives.
  double *camera_sums, *pair_sums;
  Outcome* slab_outcomes;
};

/// Some consecutive slabs.
struct Span {
  Interval slabs, points, camera_runs, pair_runs;
};

enum class Sweep {
  eliminate,  ///< Linearises. Gives CameraSums, and a block for each pair.
  multiply,   ///< Gives the undamped Schur complement times `step`, nine numbers a camera.
  try_step,   ///< Moves the points as follows from the cameras' step, and gives the outcomes.
};

/// The diagonal that damping is in proportion to, which is not zero even for what nothing depends on.
YOKE_HD double damped_part(double diagonal) { return yoke::max(diagonal, 1e-6); }

/// These leave each run's sums in `Runs::sums`.
void sweep_on_cpu(Isa isa, Sweep sweep, const Tables& tables, const Span& span);
void multiply_in_lanes(Isa isa, const Tables& tables, const Span& span);
/// Adds the sums of the runs from `first_run` on to those of some keys, `width` for each.
void add_runs_on_cpu(Isa isa, const Runs& runs, Index first_run, int width, Interval keys, double* totals);

/// These are for a span that starts at the first slab, and add up its runs too.
void launch_sweep(Sweep sweep, const Tables& tables, const Span& span, Stream stream);
void sweep_on_test_device(Sweep sweep, const Tables& tables, const Span& span);

}  // namespace yoke::detail::bundling
