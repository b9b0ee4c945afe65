// Rows go into lists by size, and each list has a kernel with a group and an accumulator to suit it. The
// lists' lengths stay on the GPU, so the host never waits between launches.
#include <bit>

#include "jobs/spgemm/bits.cuh"
#include "jobs/spgemm/tables.cuh"
#include "runtime/cuda_support.hpp"

namespace yoke::detail::products {
namespace {

// For rows of at most so many columns. A group of one is a thread with a list, and any other has a table.
struct Shape {
  int most_columns, group, groups;  // in a block
};
YOKE_HD constexpr Shape shape_of(int list) {
  constexpr Shape all[] = {{16, 1, 128}, {32, 1, 64},    {128, 32, 8},
                           {512, 64, 1}, {2048, 256, 1}, {4096, 512, 1}};
  return all[list];
}
constexpr int first_table_list = 2, counting_shapes = 6, filling_shapes = 5;
constexpr int bits_list = counting_shapes, giant_list = bits_list + 1, list_count = giant_list + 1;
constexpr int most_lone_terms = 96;      // for one thread
constexpr int least_bits_columns = 512;  // in a row

struct Lists {
  unsigned sizes[list_count], tickets[list_count];

  // After the giants' rows come their places in the room.
  YOKE_HD unsigned* rows(int list, Index count) {
    return reinterpret_cast<unsigned*>(this + 1) + list * count;
  }
};

// Running totals over some rows.
struct Sizes {
  const Index *terms_before, *columns_before;
  Index count, width;
};

// A pass over bits reads all of B's width, which is no loss for a row with a column in each few words.
__device__ int list_of(Index terms, Index columns, Index width, int shapes, const Giants& giants) {
  if (giants.count > 0 && terms > giants.most_other_terms) return giant_list;
  int list = 0;
#pragma unroll
  for (int k = 0; k < counting_shapes; ++k) list += columns > shape_of(k).most_columns;
  if (list >= shapes || (columns > least_bits_columns && 256 * columns > width)) return bits_list;
  return terms > most_lone_terms ? yoke::max(list, int{first_table_list}) : list;
}

__global__ void make_lists(Sizes rows, int shapes, Giants giants, Lists* lists) {
  __shared__ unsigned sizes[list_count], firsts[list_count];
  if (threadIdx.x < list_count) sizes[threadIdx.x] = 0;
  __syncthreads();
  const Index row = Index{blockIdx.x} * blockDim.x + threadIdx.x;
  const auto size_in = [&](const Index* before) {
    return row < rows.count ? before[row + 1] - before[row] : 0;
  };
  const Index terms = size_in(rows.terms_before);
  const int list =
      list_of(terms, yoke::min(size_in(rows.columns_before), rows.width), rows.width, shapes, giants);
  // Neighbours stay neighbours, so that the lanes of a warp read the same lines.
  const unsigned peers = __match_any_sync(~0U, terms > 0 ? list : -1),
                 earlier = peers & ((1U << threadIdx.x % 32) - 1);
  unsigned place = terms > 0 && earlier == 0 ? atomicAdd(sizes + list, __popc(peers)) : 0;
  place = __shfl_sync(~0U, place, __ffs(peers) - 1) + __popc(earlier);
  __syncthreads();
  if (threadIdx.x < list_count && sizes[threadIdx.x] > 0)
    firsts[threadIdx.x] = atomicAdd(lists->sizes + threadIdx.x, sizes[threadIdx.x]);
  __syncthreads();
  if (terms == 0) return;
  lists->rows(list, rows.count)[firsts[list] + place] = static_cast<unsigned>(row);
  if (list == giant_list)
    lists->rows(list + 1, rows.count)[firsts[list] + place] =
        static_cast<unsigned>(relaxed::add(giants.memory, 1));
}

class Pass {
 public:
  Pass(Interval rows, Sizes sizes, int shapes, const Launching& launching)
      : rows_(rows),
        width_(sizes.width),
        launching_(launching),
        lists_(static_cast<Lists*>(launching.scratch)) {
    int ordinal = 0;
    check(cudaGetDevice(&ordinal), "describe itself");
    check(cudaDeviceGetAttribute(&most_bytes_, cudaDevAttrMaxSharedMemoryPerBlockOptin, ordinal),
          "describe itself");
    most_bytes_ -= 1024;  // for the kernels' own variables
    check(cudaMemsetAsync(lists_, 0, sizeof(Lists), launching.stream), "clear memory");
    make_lists<<<static_cast<unsigned>(divide_up(rows.size(), 1024)), 1024, 0, launching.stream>>>(
        sizes, shapes, launching.giants, lists_);
  }

  void with_shape(auto* kernel, int list, int group_bytes, const auto&... arguments) const {
    const auto [most, group, groups] = shape_of(list);
    launch(kernel, dim3(group, groups), groups * group_bytes, arguments..., this->list(list), most);
  }

  void with_giants(auto* kernel, const auto&... arguments) const {
    if (launching_.giants.count == 0) return;
    const GiantList giants{list(giant_list), lists_->rows(giant_list + 1, rows_.size()), launching_.giants};
    kernel<<<std::bit_ceil(static_cast<unsigned>(launching_.processors)), 1024, 0, launching_.stream>>>(
        arguments..., giants);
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
    const Index each = 2048 / (block.x * block.y) * (block.x <= 32 ? 8 : 1);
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

Index scratch_bytes(Index rows) {
  return Index{sizeof(Lists)} + (list_count + 1) * rows * Index{sizeof(unsigned)};
}

void launch_counting(const SparsePattern& a, const SparsePattern& b, const Counting& rows,
                     Launching launching) {
  check(cudaMemsetAsync(&rows.counts[rows.first], 0, rows.size() * sizeof(Index), launching.stream),
        "clear memory");
  const Factors<float> factors{{a, {}}, {b, {}}};
  const Index* terms_before = &rows.terms_before[rows.first];
  const Pass pass(rows, {terms_before, terms_before, rows.size(), b.columns}, counting_shapes, launching);
  pass.with_giants(mark_giants, factors);
  pass.with_giants(count_giants, rows.counts);
  pass.with_bits(count_in_bits, 8, factors, rows);
  for (int list = counting_shapes; list-- > 0;) {
    const int most = shape_of(list).most_columns;
    const bool is_lone = list < first_table_list;
    pass.with_shape(is_lone ? count_in_lists : count_in_tables, list, (is_lone ? 4 : 8) * most, factors,
                    rows);
  }
}

template <class T>
void launch_filling(const Factors<T>& factors, const Filling<T>& rows, Launching launching) {
  const auto& [a, b] = factors;
  const Pass pass(rows, {&rows.terms_before[rows.first], &rows.starts[rows.first], rows.size(), b.columns},
                  filling_shapes, launching);
  pass.with_giants(mark_giants, Factors<float>{{a, {}}, {b, {}}});
  pass.with_giants(count_giants, Slice<Index>{});
  pass.with_giants(clear_giants<T>, rows);
  pass.with_giants(fill_giants<T>, factors, rows);
  pass.with_bits(fill_from_bits<T>, 12, factors, rows);
  for (int list = filling_shapes; list-- > 0;) {
    const int most = shape_of(list).most_columns;
    const bool is_lone = list < first_table_list;
    pass.with_shape(is_lone ? fill_from_lists<T> : fill_from_tables<T>, list,
                    is_lone ? most * int{sizeof(T) + 4} : table_bytes<T>(most), factors, rows);
  }
}

template void launch_filling(const Factors<float>&, const Filling<float>&, Launching);
template void launch_filling(const Factors<double>&, const Filling<double>&, Launching);

}  // namespace yoke::detail::products
