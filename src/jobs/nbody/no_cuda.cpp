// In a build without CUDA, this stands for cuda.cu.
#include "jobs/arrays/no_cuda.hpp"

#include "jobs/nbody/kernels.hpp"

namespace yoke::detail::gravitation {

template <class T>
void OnGpu<T>::sum(const Field<T>& /*field*/, const Pass& /*pass*/, Stream /*stream*/) {
  refuse();
}

template <class T>
void OnGpu<T>::move(const Field<T>& /*field*/, const Move& /*move*/, Fault* /*fault*/, Stream /*stream*/) {
  refuse();
}

template struct OnGpu<float>;
template struct OnGpu<double>;

}  // namespace yoke::detail::gravitation
