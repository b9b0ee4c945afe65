// A job that steps a grid, as the slabs' driver sees it: sizes and kernels.
//
// The grid is a stack of layers, and a step makes a new grid from the old one. A slab is a run of layers. To
// step, it needs `reach` more on either side, which are its halo.
#pragma once

#include <functional>

#include "yoke/runtime/report.hpp"
#include "yoke/runtime/work.hpp"

namespace yoke::detail::slabs {

/// The greatest of some measure over the cells, as the bits of a float with no sign. So a NaN beats every
/// number, and the order of the cells does not matter.
using Gauge = unsigned long long;

template <class T>
YOKE_HD Gauge gauge_of(T value) {
  stdlib::conditional_t<sizeof(T) == 4, stdlib::uint32_t, stdlib::uint64_t> bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return decltype(bits)(bits << 1) >> 1;
}

template <class T>
T value_of(Gauge gauge) {
  const auto bits = static_cast<std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>(gauge);
  T value = 0;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

/// A kernel may read so far beyond the layers that its device holds, if it drops what it finds there.
inline constexpr Index margin_bytes = 256;

/// One call of a kernel. A GPU's gets whole layers.
struct Pass {
  const void* from;
  void* to;
  const void* fixed;  ///< What never changes, or null.
  Index first_layer;  ///< The one that those three point at.
  Interval rows;      ///< Counted through all layers.
  bool wraps;         ///< Whether the slab is a whole periodic grid, and so its own halo.
  bool streams;       ///< Whether it is too large for the CPU's caches.
  Gauge* gauge;       ///< To be raised, or null.
};

struct Kernel {
  std::function<void(const Pass&)> on_cpu;
  std::function<void(const Pass&, Stream)> on_gpu;
  std::function<void(const Pass&)> stand_in;  ///< For a test device.
};

/// A rough model of a step, which timings correct.
struct Speeds {
  double thread_seconds;     ///< For each cell.
  double processor_seconds;  ///< The same, on one of a GPU's multiprocessors.
  Index cell_bytes;          ///< Read and written.
};

struct Stencil {
  const char* name;     ///< A literal.
  std::string variant;  ///< Equal for stencils that should have the same pace.
  Index layers;
  bool is_periodic;
  Index reach;
  Index rows_in_layer, cells_in_row;
  Index layer_bytes;            ///< A multiple of 128.
  Interval forward, backward;   ///< The bytes of a layer that later layers read, and that earlier ones do.
  Index least_rows, most_rows;  ///< For one of the CPU's threads at a time.
  Speeds speeds;
  Kernel step;

  Index fixed_layer_bytes = 0;
  /// Writes some layers of what never changes, and waits for any copy.
  std::function<void(Interval layers, void* to, Location location, Report& report)> fill_fixed{};

  Index cells_in_layer() const { return rows_in_layer * cells_in_row; }
  Interval rows_of(Interval some) const { return {some.first * rows_in_layer, some.end * rows_in_layer}; }
};

}  // namespace yoke::detail::slabs
