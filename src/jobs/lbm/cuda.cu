// A thread for each cell.
#include <algorithm>

#include "jobs/lbm/cells.hpp"
#include "jobs/slabs/gauge.cuh"

namespace yoke::detail::lbm {
namespace {

constexpr int threads = 128;
constexpr Index most_cells = Index{1} << 30;  // in a launch, which counts them in 32 bits

template <class Cell>
__global__ __launch_bounds__(threads) void each_cell(const __grid_constant__ Cell cell,
                                                     const __grid_constant__ slabs::Pass pass,
                                                     Index first_layer, unsigned count) {
  const unsigned index = blockIdx.x * threads + threadIdx.x;
  const unsigned pitch = cell.lattice.pitch, rows = cell.lattice.rows;
  const unsigned row = index / pitch, layer = row / rows;
  const int x = index - row * pitch;
  slabs::Gauge gauge = 0;
  if (index < count && x < cell.lattice.columns)
    gauge = cell(pass, first_layer + layer, row - layer * rows, x);
  if (pass.gauge != nullptr) slabs::raise(pass.gauge, gauge);
}

}  // namespace

template <class Cell>
void each_cell_on_gpu(const Cell& cell, const slabs::Pass& pass, Stream stream) {
  const Index rows = cell.lattice.rows, in_layer = rows * cell.lattice.pitch;
  const Index end = pass.rows.end / rows, most_layers = most_cells / in_layer;
  for (Index first = pass.rows.first / rows; first < end; first += most_layers) {
    const auto count = static_cast<unsigned>(std::min(most_layers, end - first) * in_layer);
    each_cell<<<(count + threads - 1) / threads, threads, 0, stream>>>(cell, pass, first, count);
  }
}

template void each_cell_on_gpu(const Step<float>&, const slabs::Pass&, Stream);
template void each_cell_on_gpu(const Step<double>&, const slabs::Pass&, Stream);
template void each_cell_on_gpu(const Start<float>&, const slabs::Pass&, Stream);
template void each_cell_on_gpu(const Start<double>&, const slabs::Pass&, Stream);
template void each_cell_on_gpu(const Observe<float>&, const slabs::Pass&, Stream);
template void each_cell_on_gpu(const Observe<double>&, const slabs::Pass&, Stream);

}  // namespace yoke::detail::lbm
