// A row's cells in the lanes of vectors. Walls and obstacles are selects, for the directions that have any.
#include "jobs/lbm/cells.hpp"
#include "jobs/slabs/lanes.hpp"

namespace yoke::detail::lbm {
namespace {

// The 19 outputs are more than a core can write around its cache at once, so they go a few lines at a time.
constexpr int batch_bytes = 256;
// The 19 inputs are more than it would fetch ahead by itself.
constexpr int ahead_bytes = 512;

template <class T, class Set>
class RowStepper {
  using Lanes = slabs::Lanes<T, Set>;
  using Values = typename Lanes::Values;
  using Words = typename Lanes::Words;
  using Word = typename Lanes::Word;
  static constexpr int lanes = Lanes::count;
  static constexpr int batch = batch_bytes / static_cast<int>(sizeof(T));

 public:
  RowStepper(const Lattice<T>& lattice, const slabs::Pass& pass) : lattice_(lattice), pass_(pass) {}

  void step(Index layer, int y) {
    const Row<T> row(lattice_, pass_, layer, y);
    alignas(slabs::line_bytes) std::array<T, std::size_t{directions} * batch> held;
    for (int first = 0; first < lattice_.pitch; first += batch) {
      const int count = std::min(batch, lattice_.pitch - first);
      T* to = pass_.streams ? held.data() : row.to + first;
      const int apart = pass_.streams ? batch : lattice_.plane;
      for (int k = 0; k < count; k += lanes) step_lanes(row, first + k, to + k, apart);
      for (Index q = 0; q < directions && pass_.streams; ++q)
        stream(row.to + q * lattice_.plane + first, held.data() + q * batch, sizeof(T) * std::size_t(count));
    }
  }

  void finish() {
    if (pass_.streams) finish_streaming();
    if (pass_.gauge != nullptr) Lanes::raise(*pass_.gauge, gauges_);
  }

 private:
  // Bits above the directions', for the cells at which a periodic row wraps.
  static constexpr int first_bit = directions, last_bit = directions + 1;

  YOKE_HD static Words has(Words links, int bit) { return -(links >> bit & 1); }

  // Returns the bits that any lane has. The padding counts as solid.
  YOKE_HD Links find_links(const Row<T>& row, int x, Words& links) const {
    Links any = row.walls;
    links = Words{} + static_cast<Word>(any);
    if (row.obstacles != nullptr) {
      const auto own = Lanes::template at<Vector<std::int32_t, 4 * lanes>>(row.obstacles + x);
      links |= __builtin_convertvector(own, Words);
      for (int lane = 0; lane < lanes; ++lane) any |= row.obstacles[x + lane];
    }
    const auto add = [&](Words mask, Links bits) {
      links |= mask & static_cast<Word>(bits);
      any |= bits;
    };
    const bool wraps = lattice_.is_periodic[0];
    const int last = lattice_.columns - 1 - x;
    if (x == 0) add(Lanes::below(1), wraps ? 1U << first_bit : directions_with(0, 1));
    if (last < lanes) add(~Lanes::below(last), wraps ? 1U << last_bit : directions_with(0, -1));
    if (last + 1 < lanes) add(~Lanes::below(last + 1), solid);
    return any;
  }

  YOKE_HD void step_lanes(const Row<T>& row, int x, T* to, int apart) {
    Populations<Values> f;
    each_direction([&]<int Q>() {
      const T* source = row.template source<Q>(lattice_) + x;
      __builtin_prefetch(reinterpret_cast<const char*>(source) + ahead_bytes);
      f[Q] = Lanes::at(source - component(Q, 0));
    });
    Words links;
    const Links any = find_links(row, x, links);
    if (any != 0) {
      each_direction([&]<int Q>() {
        constexpr int onward = component(Q, 0), wrap_bit = onward > 0 ? first_bit : last_bit;
        if (onward != 0 && (any >> wrap_bit & 1) != 0) {
          const T wrapped = row.template source<Q>(lattice_)[onward > 0 ? lattice_.columns - 1 : 0];
          f[Q] = Lanes::select(has(links, wrap_bit), wrapped - Values{}, f[Q]);
        }
        if (Q != 0 && (any >> Q & 1) != 0)
          f[Q] = Lanes::select(has(links, Q), Lanes::at(row.template mirror<Q>(lattice_) + x), f[Q]);
      });
      if (row.has_lid) {
        each_direction([&]<int Q>() {
          f[Q] += Lanes::select(has(links, lattice_.beside_lid[Q]), Values{}, lattice_.lid[Q] - Values{});
        });
      }
    }
    const Moments<Values> moments = moments_of(f, lattice_.fluid.half_force);
    relax(f, moments, lattice_.fluid);
    if ((any & solid) != 0)
      each_direction([&]<int Q>() { f[Q] = Lanes::select(has(links, 0), Values{}, f[Q]); });
    each_direction([&]<int Q>() { store(to + Index{Q} * apart, f[Q]); });
    if (pass_.gauge == nullptr) return;
    // Less than the least positive number, the density has its sign bit set.
    const Values density = (T(1) + moments.excess) - std::numeric_limits<T>::min();
    const Words is_empty = has(reinterpret_cast<Words>(density), 8 * sizeof(T) - 1);
    const Values squares =
        Lanes::select(is_empty, highest<T> - Values{}, dot(moments.velocity, moments.velocity));
    Lanes::raise(gauges_, Lanes::select(has(links, 0), Values{}, squares));
  }

  const Lattice<T> lattice_;
  const slabs::Pass pass_;
  Words gauges_{};
};

}  // namespace

template <class T>
void step_on_cpu(Isa isa, const Lattice<T>& lattice, const slabs::Pass& pass) {
  with_isa(isa, [&]<class Set>(Set /*set*/) {
    RowStepper<T, Set> stepper(lattice, pass);
    for (Index row = pass.rows.first; row < pass.rows.end; ++row)
      stepper.step(row / lattice.rows, static_cast<int>(row % lattice.rows));
    stepper.finish();
  });
}

template <class Cell>
void each_cell_on_host(const Cell& cell, const slabs::Pass& pass) {
  slabs::Gauge gauge = 0;
  for (Index row = pass.rows.first; row < pass.rows.end; ++row) {
    const Index layer = row / cell.lattice.rows;
    const auto y = static_cast<int>(row % cell.lattice.rows);
    for (int x = 0; x < cell.lattice.columns; ++x) gauge = std::max(gauge, cell(pass, layer, y, x));
  }
  if (pass.gauge != nullptr) *pass.gauge = std::max(*pass.gauge, gauge);
}

template void step_on_cpu(Isa, const Lattice<float>&, const slabs::Pass&);
template void step_on_cpu(Isa, const Lattice<double>&, const slabs::Pass&);
template void each_cell_on_host(const Step<float>&, const slabs::Pass&);
template void each_cell_on_host(const Step<double>&, const slabs::Pass&);
template void each_cell_on_host(const Start<float>&, const slabs::Pass&);
template void each_cell_on_host(const Start<double>&, const slabs::Pass&);
template void each_cell_on_host(const Observe<float>&, const slabs::Pass&);
template void each_cell_on_host(const Observe<double>&, const slabs::Pass&);

}  // namespace yoke::detail::lbm
