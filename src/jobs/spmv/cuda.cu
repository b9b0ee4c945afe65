// A warp takes a slice. The matrix is read once, around the caches, which are left to x.
#include "jobs/spmv/slices.hpp"
#include "yoke/core/math.hpp"

namespace yoke::detail::slicing {
namespace {

constexpr int threads = 128;
constexpr int in_flight = 4;  // a lane's entries that are loaded together

__device__ Index warp_number() { return Index{blockIdx.x} * (threads / lanes) + threadIdx.x / lanes; }

template <class T>
__device__ T total_of(T sum) {
  for (int half = lanes / 2; half > 0; half /= 2) sum += __shfl_down_sync(~0U, sum, half);
  return sum;
}

template <class T>
__global__ void __launch_bounds__(threads) multiply(Slices<T> slices, Index count, Vectors<T> vectors) {
  const Index slice = warp_number();
  if (slice >= count) return;
  const int lane = threadIdx.x % lanes;
  const Index first = __ldg(slices.starts + slice);
  const auto size = static_cast<int>(__ldg(slices.starts + slice + 1) - first);
  const bool is_segment = slice < slices.segments;
  const int row = is_segment || vectors.y == nullptr ? -1 : __ldcs(slices.rows_of(slice) + lane);
  const std::int32_t* indices = slices.indices + first + lane;
  const T* values = slices.values + first + lane;

  T sum = 0;
#pragma unroll 2
  for (int k = 0; k < size; k += in_flight * lanes) {
    std::int32_t columns[in_flight];
    T factors[in_flight], xs[in_flight];
#pragma unroll
    for (int j = 0; j < in_flight; ++j) {
      const bool is_there = k + j * lanes < size;
      columns[j] = is_there ? __ldcs(indices + k + j * lanes) : -1;
      factors[j] = is_there ? __ldcs(values + k + j * lanes) : 0;
    }
#pragma unroll
    for (int j = 0; j < in_flight; ++j) xs[j] = columns[j] >= 0 ? __ldg(vectors.x + columns[j]) : 0;
#pragma unroll
    for (int j = 0; j < in_flight; ++j) sum += factors[j] * xs[j];
  }

  if (is_segment) {
    sum = total_of(sum);
    if (lane == 0) vectors.sums[slice] = sum;
  } else if (vectors.y == nullptr) {
    vectors.sums[slices.sums_before(slice) + lane] = sum;
  } else if (row >= 0) {
    vectors.y[row] = sum;
  }
}

template <class T>
__global__ void __launch_bounds__(threads) join(Slices<T> slices, Vectors<T> vectors) {
  const Index row = warp_number();
  if (row >= slices.long_rows) return;
  const Index end = slices.first_segments[row + 1];
  T sum = 0;
#pragma unroll 16
  for (Index k = slices.first_segments[row] + threadIdx.x % lanes; k < end; k += lanes)
    sum += vectors.sums[k];
  sum = total_of(sum);
  if (threadIdx.x % lanes == 0) vectors.y[slices.rows[row]] = sum;
}

unsigned blocks_for(Index warps) { return static_cast<unsigned>(divide_up(warps, threads / lanes)); }

}  // namespace

template <class T>
void launch_product(const Slices<T>& slices, Index count, const Vectors<T>& vectors, Stream stream) {
  if (count > 0) multiply<<<blocks_for(count), threads, 0, stream>>>(slices, count, vectors);
  if (vectors.y != nullptr && slices.long_rows > 0)
    join<<<blocks_for(slices.long_rows), threads, 0, stream>>>(slices, vectors);
}

template void launch_product(const Slices<float>&, Index, const Vectors<float>&, Stream);
template void launch_product(const Slices<double>&, Index, const Vectors<double>&, Stream);

}  // namespace yoke::detail::slicing
