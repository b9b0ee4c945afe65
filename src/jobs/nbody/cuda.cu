// A block takes a tile. Each thread keeps several rows in registers, and the columns pass through shared
// memory. One way, a warp's lanes all read one column. Both ways, each reads another, and a column's sums
// follow it round the warp.
#include "jobs/arrays/grid.cuh"
#include "jobs/nbody/kernels.hpp"

namespace yoke::detail::gravitation {
namespace {

constexpr int threads = column_unit, lanes = 32, warps = threads / lanes;

template <class T>
struct Math {
  static constexpr int terms = sizeof(T) == 4 ? 0 : 2;

  __device__ static void add_product(T& sum, T a, T b) { sum = yoke::fma(a, b, sum); }
  __device__ static void spread(T& all, double value) { all = static_cast<T>(value); }
  // Without `ftz`, each would come with a test and two multiplications for subnormal numbers.
  __device__ static void guess(T& root, T square) {
    if constexpr (sizeof(T) == 4) {
      asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(square));
    } else {
      asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(root) : "d"(square));
    }
  }
};

template <class T>
struct alignas(16) Column : Point<T> {};

// One thread's rows, which lie `threads` apart.
template <class T, Sum S, int D>
struct Rows {
  static constexpr int count = gpu_tile_height(sizeof(T)) / threads;

  Point<T> points[count];
  T sums[count][components(S, D)];
  T softening_squared;

  // On the diagonal, the column is `ahead` of the first row.
  template <bool OnDiagonal>
  __device__ void meet(const Column<T> column, int ahead, T* column_sums) {
#pragma unroll
    for (int k = 0; k < count; ++k) {
      interact<S, D, Math<T>>(points[k], column, softening_squared, sums[k], column_sums, [&](T& weight) {
        if constexpr (OnDiagonal) mask_diagonal<S>(weight, k * threads, ahead);
      });
    }
  }

  // Each group of columns is there twice over, so that a lane goes round it in a straight line.
  template <bool OnDiagonal>
  __device__ void meet_all(const Column<T> (&groups)[warps][2 * lanes], int ahead, T (&returns)[D][threads]) {
    const int lane = S == Sum::both_ways ? threadIdx.x % lanes : 0;
#pragma unroll 1
    for (int group = 0; group < warps; ++group) {
      T column_sums[D] = {};
#pragma unroll(OnDiagonal ? 1 : 4)
      for (int turn = 0; turn < lanes; ++turn) {
        meet<OnDiagonal>(groups[group][lane + turn], ahead + group * lanes + (lane + turn) % lanes,
                         column_sums);
        if constexpr (S == Sum::both_ways) {
          for (T& sum : column_sums) sum = __shfl_sync(~0U, sum, lane + 1);
        }
      }
      if constexpr (S == Sum::both_ways) {
        for (int k = 0; k < D; ++k) returns[k][group * lanes + lane] = column_sums[k];
      }
    }
  }
};

template <class T, Sum S, int D>
__global__ void __launch_bounds__(threads, 4) sum_tiles(Field<T> field, Pass pass) {
  __shared__ Column<T> groups[warps][2 * lanes];
  __shared__ T returns[S == Sum::both_ways ? warps : 1][D][threads];
  const Index block = blockIdx.y, chunk = blockIdx.x;
  const Interval rows = pass.rows_of(block), columns = pass.columns_of(block, chunk);
  if (columns.empty()) return;
  const int thread = threadIdx.x, warp = thread / lanes, lane = thread % lanes;

  Rows<T, S, D> own{.softening_squared = field.softening_squared};
#pragma unroll
  for (int k = 0; k < own.count; ++k)
    own.points[k] = field.template point<D>(rows.first + k * threads + thread, rows.end);

  Point<T> next = field.template point<D>(columns.first + thread, columns.end);
  for (Index first = columns.first; first < columns.end; first += threads) {
    groups[warp][lane] = {next};
    if constexpr (S == Sum::both_ways) groups[warp][lanes + lane] = {next};
    __syncthreads();
    next = field.template point<D>(first + threads + thread, columns.end);
    auto& own_returns = returns[S == Sum::both_ways ? warp : 0];
    if (first < rows.end && first + threads > rows.first) {
      own.template meet_all<true>(groups, static_cast<int>(first - rows.first) - thread, own_returns);
    } else {
      own.template meet_all<false>(groups, 0, own_returns);
    }
    __syncthreads();
    if constexpr (S == Sum::both_ways) {
      for (int k = 0; k < D; ++k) {
        T sum = 0;
        for (const auto& of_a_warp : returns) sum += of_a_warp[k][thread];
        field.partials[pass.column_slot(block, k, first + thread)] = sum;
      }
    }
  }

#pragma unroll
  for (int k = 0; k < own.count; ++k) {
    const Index row = rows.first + k * threads + thread;
    for (int component = 0; component < components(S, D) && row < rows.end; ++component)
      field.partials[pass.row_slot(chunk, component, row)] = own.sums[k][component];
  }
}

template <class T>
__global__ void gather_sums(Field<T> field, Pass pass) {
  const Interval bodies = pass.bodies(field.count);
  grid::for_each(bodies.size(), [&](Index k) { gather<1>(field, pass, blockIdx.y, bodies.first + k, 1); });
}

template <class T>
__global__ void move_bodies(Field<T> field, Move move, Fault* fault) {
  grid::for_each(field.count, [&](Index body) {
    if (const Fault own = move_body(field, move, body); own != no_fault) atomicMin(fault, own);
  });
}

}  // namespace

template <class T>
void OnGpu<T>::sum(const Field<T>& field, const Pass& pass, Stream stream) {
  const dim3 tiles(static_cast<unsigned>(pass.chunks()), static_cast<unsigned>(pass.blocks()));
  with_sum(pass.sum, field.dimensions,
           [&]<Sum S, int D>() { sum_tiles<T, S, D><<<tiles, threads, 0, stream>>>(field, pass); });
  const dim3 blocks(grid::blocks_for(pass.bodies(field.count).size()), pass.components);
  gather_sums<<<blocks, grid::threads, 0, stream>>>(field, pass);
}

template <class T>
void OnGpu<T>::move(const Field<T>& field, const Move& move, Fault* fault, Stream stream) {
  move_bodies<<<grid::blocks_for(field.count), grid::threads, 0, stream>>>(field, move, fault);
}

template struct OnGpu<float>;
template struct OnGpu<double>;

}  // namespace yoke::detail::gravitation
