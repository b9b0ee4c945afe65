// A CPU kernel compiled once for each instruction set, to be picked at run time.
#pragma once

#include <array>
#include <type_traits>

#include "yoke/core/targets.hpp"
#include "yoke/table/cpu/batch.hpp"
#include "yoke/table/cpu/fronts.hpp"
#include "yoke/table/cpu/patch.hpp"
#include "yoke/table/cpu/ranges.hpp"
#include "yoke/table/cpu/strips.hpp"
#include "yoke/table/detail/kernels.hpp"

namespace yoke::detail::cpu {

template <class P, class Tile>
YOKE_ENTRY void baseline_entry(const void* tile, const void* program) {
  run_tile(*static_cast<const Tile*>(tile), *static_cast<const P*>(program));
}

template <class P, class Tile>
YOKE_ENTRY YOKE_AVX2 void avx2_entry(const void* tile, const void* program) {
  run_tile(*static_cast<const Tile*>(tile), *static_cast<const P*>(program));
}

template <class P, class Tile>
YOKE_ENTRY YOKE_AVX512 void avx512_entry(const void* tile, const void* program) {
  run_tile(*static_cast<const Tile*>(tile), *static_cast<const P*>(program));
}

/// Code that is compiled at run time needs only the Isa that will run it, and names that in YOKE_ONLY_ISA.
constexpr bool is_compiled([[maybe_unused]] Isa isa) {
#ifdef YOKE_ONLY_ISA
  return isa == Isa::YOKE_ONLY_ISA;
#else
  return true;
#endif
}

/// A kernel of one shape for each Isa.
template <class P, class Tile>
std::array<Kernel, 3> entries(Kernel shape) {
  std::array<Kernel, 3> kernels{shape, shape, shape};
  if constexpr (is_compiled(Isa::baseline))
    kernels[0].entry = reinterpret_cast<const void*>(HostKernel{baseline_entry<P, Tile>});
  if constexpr (is_compiled(Isa::avx2))
    kernels[1].entry = reinterpret_cast<const void*>(HostKernel{avx2_entry<P, Tile>});
  if constexpr (is_compiled(Isa::avx512))
    kernels[2].entry = reinterpret_cast<const void*>(HostKernel{avx512_entry<P, Tile>});
  return kernels;
}

template <class P>
std::array<Kernel, 3> kernels() {
  Kernel shape;
  if constexpr (P::in_strips) {
    shape.lanes = StripShape<P>::lanes;
    shape.height = Strip<P>::height;
    shape.front_bytes = sizeof(typename Strip<P>::Front);
  } else {
    shape.height = RangeShape<P>::depth;
    shape.width = RangeShape<P>::width;
  }
  return entries<P, std::conditional_t<P::in_strips, StripTile, RangeTile>>(shape);
}

/// None for a stencil that reads to the east: each lane's right border would be somewhere else.
template <class F>
std::array<Kernel, 3> batch_kernels() {
  if constexpr (F::P::reach_east == 0) {
    using Tables = LaneTables<F>;
    return entries<InLanes<F>, LanesTile>(
        {.lanes = Tables::lanes, .height = Tables::depth, .front_bytes = sizeof(typename Tables::Column)});
  } else {
    return {};
  }
}

template <class P>
PathKernels path_kernels() {
  using South = typename P::South;
  return {.patch = entries<P, PatchTile>(
              {.height = Patch<P>::height, .width = Patch<P>::width, .front_bytes = sizeof(Patch<P>)}),
          .walk =
              [](const PatchTile& tile, const void* program, Walk& walk) {
                static_cast<const Patch<P>*>(tile.cells)->follow(tile, *static_cast<const P*>(program), walk);
              },
          .place =
              [](void* erased, const Frame& frame, const void* corner) {
                P& program = *static_cast<P*>(erased);
                program.frame = frame;
                if (corner != nullptr) program.part_corner = *static_cast<const South*>(corner);
              },
          .south =
              [](const void* program, const void* cell, void* passed) {
                *static_cast<South*>(passed) =
                    static_cast<const P*>(program)->south(*static_cast<const typename P::Cell*>(cell));
              }};
}

}  // namespace yoke::detail::cpu

#undef YOKE_INLINE
#undef YOKE_LANES
#undef YOKE_ROLLED
#undef YOKE_UNROLL
