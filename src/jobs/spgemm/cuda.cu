// Rows go into lists by size, and each list has a kernel with a group and an accumulator to suit it. The
// lists' lengths stay on the GPU, so the host never waits between launches.
#include "jobs/spgemm/accumulators.cuh"
#include "runtime/cuda_support.hpp"

namespace yoke::detail::products {
namespace {

struct Tables {
  int most_columns, group, groups;  // in a block
};
YOKE_HD constexpr Tables tables(int list) {
  constexpr Tables all[] = {{32, 32, 8}, {128, 32, 8}, {512, 64, 1}, {2048, 256, 1}, {4096, 512, 1}};
  return all[list];
}
constexpr int counting_tables = 5, filling_tables = 4;
constexpr int list_count = counting_tables + 1, bits_list = counting_tables;
constexpr int least_bits_columns = 512;  // in a row

struct Lists {
  unsigned sizes[list_count], tickets[list_count];

  YOKE_HD unsigned* rows(int list, Index count) {
    return reinterpret_cast<unsigned*>(this + 1) + list * count;
  }
};

// A pass over bits reads all of B's width, which is no loss for a row with a column in each few words.
__device__ int list_of(Index size, Index width, int table_count) {
  int list = 0;
#pragma unroll
  for (int k = 0; k < counting_tables; ++k) list += size > tables(k).most_columns;
  return list >= table_count || (size > least_bits_columns && 256 * size > width) ? bits_list : list;
}

// `before` has running totals of the rows' sizes.
__global__ void make_lists(const Index* before, Index count, Index width, int table_count, Lists* lists) {
  __shared__ unsigned sizes[list_count], firsts[list_count];
  if (threadIdx.x < list_count) sizes[threadIdx.x] = 0;
  __syncthreads();
  const Index row = Index{blockIdx.x} * blockDim.x + threadIdx.x;
  const Index size = row < count ? yoke::min(before[row + 1] - before[row], width) : 0;
  const int list = list_of(size, width, table_count);
  const unsigned place = size > 0 ? atomicAdd(sizes + list, 1U) : 0;
  __syncthreads();
  if (threadIdx.x < list_count && sizes[threadIdx.x] > 0)
    firsts[threadIdx.x] = atomicAdd(lists->sizes + threadIdx.x, sizes[threadIdx.x]);
  __syncthreads();
  if (size > 0) lists->rows(list, count)[firsts[list] + place] = static_cast<unsigned>(row);
}

__global__ void check_pattern(SparsePattern pattern, Totals* totals) {
  const Index* starts = pattern.starts.data;
  bool is_right = starts[0] == 0 && starts[pattern.rows] == pattern.indices.size;
  grid::for_each(pattern.rows, [&](Index row) { is_right &= starts[row] <= starts[row + 1]; });
  grid::for_each_loaded(
      pattern.indices.size, [&](Index entry) { return pattern.indices.data[entry]; },
      [&](Index /*entry*/, int column) { is_right &= 0 <= column && column < pattern.columns; });
  if (!is_right) totals->has_fault = 1;
}

// A lane has a row, and the warp helps with those that are long.
__global__ void weigh(SparsePattern a, const Index* b_starts, Index* terms, const Totals* totals) {
  if (totals->has_fault != 0) return;
  const auto terms_of = [&](Index first, Index end, int step) {
    Index sum = 0;
    for (Index k = first; k < end; k += step)
      sum += b_starts[a.indices.data[k] + 1] - b_starts[a.indices.data[k]];
    return sum;
  };
  grid::for_each(round_up(a.rows, 32), [&](Index row) {
    const Index first = a.starts.data[yoke::min(row, a.rows)],
                end = a.starts.data[yoke::min(row + 1, a.rows)];
    const int lane = threadIdx.x % 32;
    Index own = end - first <= 32 ? terms_of(first, end, 1) : 0;
    for (unsigned long_rows = __ballot_sync(~0U, end - first > 32); long_rows != 0;
         long_rows &= long_rows - 1) {
      const int owner = __ffs(long_rows) - 1;
      const Index sum =
          grid::warp_sum(terms_of(__shfl_sync(~0U, first, owner) + lane, __shfl_sync(~0U, end, owner), 32));
      if (lane == owner) own = sum;
    }
    if (row < a.rows) terms[row] = own;
  });
}

class Pass {
 public:
  Pass(Interval rows, const Index* before, Index width, int table_count, Launching launching)
      : rows_(rows), width_(width), launching_(launching), lists_(static_cast<Lists*>(launching.scratch)) {
    int ordinal = 0;
    check(cudaGetDevice(&ordinal), "describe itself");
    check(cudaDeviceGetAttribute(&most_bytes_, cudaDevAttrMaxSharedMemoryPerBlockOptin, ordinal),
          "describe itself");
    most_bytes_ -= 1024;  // for the kernels' own variables
    check(cudaMemsetAsync(lists_, 0, sizeof(Lists), launching.stream), "clear memory");
    make_lists<<<static_cast<unsigned>(divide_up(rows.size(), 1024)), 1024, 0, launching.stream>>>(
        before, rows.size(), width, table_count, lists_);
  }

  void with_tables(auto* kernel, int list, int group_bytes, const auto&... arguments) const {
    const auto [most, group, groups] = tables(list);
    launch(kernel, dim3(group, groups), groups * group_bytes, arguments..., this->list(list), most);
  }

  void with_bits(auto* kernel, int word_bytes, const auto&... arguments) const {
    const auto words =
        static_cast<int>(std::clamp<Index>(divide_up(width_, 64), 1, most_bytes_ / word_bytes));
    const int bytes = words * word_bytes;
    launch(kernel, dim3(bytes > 48 << 10 ? 1024 : 512), bytes, arguments..., list(bits_list),
           static_cast<unsigned>(words));
  }

 private:
  RowList list(int k) const {
    return {rows_.first, lists_->rows(k, rows_.size()), lists_->sizes + k, lists_->tickets + k};
  }

  void launch(auto* kernel, dim3 block, int bytes, const auto&... arguments) const {
    if (bytes > 47 << 10)
      check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, most_bytes_),
            "load a kernel");
    // As many as can run at once where groups draw tickets, and otherwise several times that, to even them
    // out.
    const Index each = 2048 / (block.x * block.y) * (block.x == 32 ? 8 : 1);
    const Index blocks = std::min(divide_up(rows_.size(), block.y), each * launching_.processors);
    kernel<<<static_cast<unsigned>(blocks), block, bytes, launching_.stream>>>(arguments...);
  }

  Interval rows_;
  Index width_;
  Launching launching_;
  Lists* lists_;
  int most_bytes_ = 0;
};

}  // namespace

void launch_check(const SparsePattern& pattern, Totals* totals, Stream stream) {
  check_pattern<<<grid::blocks_for(pattern.rows + pattern.entries() / 4), grid::threads, 0, stream>>>(pattern,
                                                                                                      totals);
}

void launch_weighing(const SparsePattern& a, const SparsePattern& b, Index* terms, const Totals* totals,
                     Stream stream) {
  weigh<<<grid::blocks_for(a.rows), grid::threads, 0, stream>>>(a, b.starts.data, terms, totals);
}

Index scratch_bytes(Index rows) { return Index{sizeof(Lists)} + list_count * rows * Index{sizeof(unsigned)}; }

void launch_counting(const SparsePattern& a, const SparsePattern& b, const Counting& rows,
                     Launching launching) {
  check(cudaMemsetAsync(&rows.counts[rows.first], 0, rows.size() * sizeof(Index), launching.stream),
        "clear memory");
  const Factors<float> factors{{a, {}}, {b, {}}};
  const Pass pass(rows, &rows.terms_before[rows.first], b.columns, counting_tables, launching);
  pass.with_bits(count_in_bits, 8, factors, rows);
  for (int list = counting_tables; list-- > 0;)
    pass.with_tables(count_in_tables, list, 8 * tables(list).most_columns, factors, rows);
}

template <class T>
void launch_filling(const Factors<T>& factors, const Filling<T>& rows, Launching launching) {
  const Pass pass(rows, &rows.starts[rows.first], factors.b.columns, filling_tables, launching);
  pass.with_bits(fill_from_bits<T>, 12, factors, rows);
  for (int list = filling_tables; list-- > 0;)
    pass.with_tables(fill_from_tables<T>, list, table_bytes<T>(tables(list).most_columns), factors, rows);
}

template void launch_filling(const Factors<float>&, const Filling<float>&, Launching);
template void launch_filling(const Factors<double>&, const Filling<double>&, Launching);

}  // namespace yoke::detail::products
