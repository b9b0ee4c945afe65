// In a build without CUDA, this stands for the .cu files of the jobs on slabs.
#include "jobs/arrays/no_cuda.hpp"

#include "jobs/lbm/cells.hpp"
#include "jobs/sor/rule.hpp"

namespace yoke::detail::lbm {

template <class Cell>
void each_cell_on_gpu(const Cell& /*cell*/, const slabs::Pass& /*pass*/, Stream /*stream*/) {
  refuse();
}

template void each_cell_on_gpu(const Step<float>&, const slabs::Pass&, Stream);
template void each_cell_on_gpu(const Step<double>&, const slabs::Pass&, Stream);
template void each_cell_on_gpu(const Start<float>&, const slabs::Pass&, Stream);
template void each_cell_on_gpu(const Start<double>&, const slabs::Pass&, Stream);
template void each_cell_on_gpu(const Observe<float>&, const slabs::Pass&, Stream);
template void each_cell_on_gpu(const Observe<double>&, const slabs::Pass&, Stream);

}  // namespace yoke::detail::lbm

namespace yoke::detail::sor {

template <class T>
void sweep_on_gpu(const Grid<T>& /*grid*/, const slabs::Pass& /*pass*/, int /*processors*/,
                  Stream /*stream*/) {
  refuse();
}

template void sweep_on_gpu(const Grid<float>&, const slabs::Pass&, int, Stream);
template void sweep_on_gpu(const Grid<double>&, const slabs::Pass&, int, Stream);

}  // namespace yoke::detail::sor
