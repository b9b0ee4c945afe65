// The kernels of both processors.
#pragma once

#include "jobs/nbody/leapfrog.hpp"
#include "yoke/runtime/context.hpp"

namespace yoke::detail::gravitation {

/// A GPU's thread has 32 bytes of each coordinate, from as many rows.
YOKE_HD constexpr int gpu_tile_height(int value_bytes) { return column_unit * 32 / value_bytes; }

template <class T>
struct OnCpu {
  static void sum_tile(Isa isa, const Field<T>& field, const Pass& pass, Index block, Index chunk);
  static void gather(const Field<T>& field, const Pass& pass, Interval bodies);
  static Fault move(const Field<T>& field, const Move& move, Interval bodies);
};

template <class T>
struct OnGpu {
  /// All its tiles, and the gathering.
  static void sum(const Field<T>& field, const Pass& pass, Stream stream);
  /// Lowers `fault` if there is one.
  static void move(const Field<T>& field, const Move& move, Fault* fault, Stream stream);
};

/// Calls `kernel.operator()<S, D>()`.
template <class Kernel>
void with_sum(Sum sum, int dimensions, const Kernel& kernel) {
  const auto in = [&]<int D>() {
    if (sum == Sum::one_way) return kernel.template operator()<Sum::one_way, D>();
    if (sum == Sum::both_ways) return kernel.template operator()<Sum::both_ways, D>();
    kernel.template operator()<Sum::potential, D>();
  };
  dimensions == 2 ? in.template operator()<2>() : in.template operator()<3>();
}

}  // namespace yoke::detail::gravitation
