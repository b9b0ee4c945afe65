// A warp takes a strip of columns down some rows, in registers: 16 bytes of a row to each lane, with
// neighbours by shuffle. Its outer two lanes only serve the others, so warps share nothing.
#include <algorithm>
#include <array>

#include "jobs/slabs/gauge.cuh"
#include "jobs/sor/rule.hpp"
#include "yoke/core/math.hpp"

namespace yoke::detail::sor {
namespace {

constexpr int warps = 4, useful_lanes = 30;
// A warp reads up to four rows more than it writes. Short strips keep a whole GPU's reads close together in
// its memory; on a few multiprocessors the memory is no limit, and long ones repeat less work.
constexpr Index least_rows = 4, short_rows = 8, long_rows = 64;
constexpr int few_processors = 32;
constexpr Index filling_warps = 64;  // for a multiprocessor

template <class T>
struct alignas(16) Cells {
  static constexpr int count = 16 / sizeof(T);
  T at[count];
};

enum class Colour { even_columns, odd_columns, all };

template <class T, bool HasSource>
class Strip {
 public:
  static constexpr int count = Cells<T>::count;

  __device__ Strip(const Grid<T>& grid, const slabs::Pass& pass, Index strip, Interval rows)
      : grid_(grid),
        pass_(pass),
        rows_(rows),
        column_((strip * useful_lanes + threadIdx.x % 32 - 1) * count) {
    is_owner_ = threadIdx.x % 32 - 1 < useful_lanes && column_ < grid.columns;
    for (int k = 0; k < count; ++k) is_inner_[k] = grid.is_inner_column(column_ + k);
    column_ = clamp<Index>(column_, 0, grid.pitch - count);
  }

  // Two rows at a time from an even one, so that their colours are known when it is compiled.
  __device__ slabs::Gauge red_black() {
    const Index start = (rows_.first & ~Index{1}) - 2;
    Cells<T> a = old(start), b = old(start + 1), c = old(start + 2), d = old(start + 3);
    Cells<T> given_a{}, given_b = source(start + 1), given_c = source(start + 2);
    Cells<T> red_before{}, red_a{};
    for (Index row = start; row < rows_.end; row += 2) {
      const Cells<T> e = old(row + 4), f = old(row + 5), given_d = source(row + 3), given_e = source(row + 4);
      const Cells<T> red_b = relaxed<Colour::odd_columns>(row + 1, a, b, c, given_b);
      const Cells<T> red_c = relaxed<Colour::even_columns>(row + 2, b, c, d, given_c);
      put(row, relaxed<Colour::odd_columns>(row, red_before, red_a, red_b, given_a), a);
      put(row + 1, relaxed<Colour::even_columns>(row + 1, red_a, red_b, red_c, given_b), b);
      a = c, b = d, c = e, d = f;
      given_a = given_c, given_b = given_d, given_c = given_e;
      red_before = red_b, red_a = red_c;
    }
    return gauge_;
  }

  __device__ slabs::Gauge jacobi() {
    Cells<T> a = old(rows_.first - 1), b = old(rows_.first), c = old(rows_.first + 1),
             d = old(rows_.first + 2);
    Cells<T> given_b = source(rows_.first), given_c = source(rows_.first + 1);
    for (Index row = rows_.first; row < rows_.end; row += 2) {
      const Cells<T> e = old(row + 3), f = old(row + 4), given_d = source(row + 2), given_e = source(row + 3);
      put(row, relaxed<Colour::all>(row, a, b, c, given_b), b);
      put(row + 1, relaxed<Colour::all>(row + 1, b, c, d, given_c), c);
      a = c, b = d, c = e, d = f;
      given_b = given_d, given_c = given_e;
    }
    return gauge_;
  }

 private:
  // Rows further off are not needed, and the device may not hold them.
  __device__ Cells<T> read(const void* memory, Index row, Index reach) const {
    if (row < rows_.first - reach || row >= rows_.end + reach) return {};
    return *reinterpret_cast<const Cells<T>*>(static_cast<const T*>(memory) + grid_.start_of(pass_, row) +
                                              column_);
  }
  __device__ Cells<T> old(Index row) const { return read(pass_.from, row, grid_.is_red_black ? 2 : 1); }
  __device__ Cells<T> source(Index row) const { return HasSource ? read(pass_.fixed, row, 1) : Cells<T>{}; }

  template <Colour Which>
  __device__ Cells<T> relaxed(Index row, const Cells<T>& north, const Cells<T>& own, const Cells<T>& south,
                              const Cells<T>& given) const {
    const T before = Which == Colour::odd_columns ? T() : __shfl_up_sync(~0U, own.at[count - 1], 1);
    const T after = Which == Colour::even_columns ? T() : __shfl_down_sync(~0U, own.at[0], 1);
    const bool is_inner_row = grid_.is_inner_row(row);
    Cells<T> result = own;
#pragma unroll
    for (int k = Which == Colour::odd_columns ? 1 : 0; k < count; k += Which == Colour::all ? 1 : 2) {
      const T west = k == 0 ? before : own.at[(k + count - 1) % count];
      const T east = k == count - 1 ? after : own.at[(k + 1) % count];
      const T value = grid_.relaxed(own.at[k], north.at[k], south.at[k], west, east, given.at[k]);
      if (is_inner_row && is_inner_[k]) result.at[k] = value;
    }
    return result;
  }

  __device__ void put(Index row, const Cells<T>& cells, const Cells<T>& before) {
    if (!is_owner_ || row < rows_.first || row >= rows_.end) return;
    *reinterpret_cast<Cells<T>*>(static_cast<T*>(pass_.to) + grid_.start_of(pass_, row) + column_) = cells;
    if (pass_.gauge == nullptr) return;
    for (int k = 0; k < count; ++k) gauge_ = yoke::max(gauge_, slabs::gauge_of(cells.at[k] - before.at[k]));
  }

  const Grid<T>& grid_;
  const slabs::Pass& pass_;
  const Interval rows_;
  Index column_;
  bool is_owner_;
  bool is_inner_[count];
  slabs::Gauge gauge_ = 0;
};

template <class T, bool HasSource>
__global__ __launch_bounds__(32 * warps) void sweep(const __grid_constant__ Grid<T> grid,
                                                    const __grid_constant__ slabs::Pass pass, Index strips,
                                                    Index rows_each) {
  const Index warp = Index{blockIdx.x} * warps + threadIdx.x / 32;
  const Index first = (pass.rows.first & ~Index{1}) + warp / strips * rows_each;
  if (first >= pass.rows.end) return;
  Strip<T, HasSource> strip(grid, pass, warp % strips,
                            {yoke::max(first, pass.rows.first), yoke::min(first + rows_each, pass.rows.end)});
  const slabs::Gauge gauge = grid.is_red_black ? strip.red_black() : strip.jacobi();
  if (pass.gauge != nullptr) slabs::raise(pass.gauge, gauge);
}

}  // namespace

template <class T>
void sweep_on_gpu(const Grid<T>& grid, const slabs::Pass& pass, int processors, Stream stream) {
  const Index strips = divide_up(grid.columns, useful_lanes * Cells<T>::count);
  const Index rows = pass.rows.size() + pass.rows.first % 2;
  const Index most_rows = processors <= few_processors ? long_rows : short_rows;
  const Index rows_each =
      std::clamp(round_up(rows * strips / (filling_warps * processors), 2), least_rows, most_rows);
  const auto blocks = static_cast<unsigned>(divide_up(strips * divide_up(rows, rows_each), warps));
  const auto kernel = pass.fixed != nullptr ? sweep<T, true> : sweep<T, false>;
  kernel<<<blocks, 32 * warps, 0, stream>>>(grid, pass, strips, rows_each);
}

template void sweep_on_gpu(const Grid<float>&, const slabs::Pass&, int, Stream);
template void sweep_on_gpu(const Grid<double>&, const slabs::Pass&, int, Stream);

}  // namespace yoke::detail::sor
