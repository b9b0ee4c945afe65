// A block of columns goes down the rows. Three rows with their red cells done stay in the nearest cache.
#include "jobs/slabs/lanes.hpp"
#include "jobs/sor/rule.hpp"

namespace yoke::detail::sor {
namespace {

constexpr Index block_bytes = 4096;
constexpr int second_cache = 2;  // as a hint to a prefetch

template <class T, class Set, bool HasSource>
class BlockSweeper {
  using Lanes = slabs::Lanes<T, Set>;
  using Values = typename Lanes::Values;
  using Words = typename Lanes::Words;
  static constexpr Index lanes = Lanes::count;

 public:
  static constexpr Index width = block_bytes / Index{sizeof(T)};

  BlockSweeper(const Grid<T>& grid, const slabs::Pass& pass, Index first)
      : grid_(grid), pass_(pass), first_(first), count_(std::min(width, grid.pitch - first)) {}

  void sweep() {
    if (grid_.is_red_black) {
      for (Index row = pass_.rows.first - 1; row <= pass_.rows.end; ++row) {
        relax_red(row);
        if (row > pass_.rows.first) finish(row - 1, half_done(row - 2), half_done(row - 1), half_done(row));
      }
    } else {
      for (Index row = pass_.rows.first; row < pass_.rows.end; ++row)
        finish(row, old(row - 1), old(row), old(row + 1));
    }
    if (pass_.gauge != nullptr) Lanes::raise(*pass_.gauge, gauges_);
  }

 private:
  // It has a vector more on either side.
  using Line = std::array<T, static_cast<std::size_t>(width + 2 * lanes)>;

  const T* old(Index row) const {
    return static_cast<const T*>(pass_.from) + grid_.start_of(pass_, row) + first_;
  }
  const T* source(Index row) const {
    return HasSource ? static_cast<const T*>(pass_.fixed) + grid_.start_of(pass_, row) + first_ : nullptr;
  }
  T* half_done(Index row) { return lines_[static_cast<std::size_t>((row + 3) % 3)].data() + lanes; }

  // The lanes of a row's cells that have this colour, 0 for red. Vectors start at even columns.
  YOKE_HD Words cells_of(Index row, int colour) const {
    Words mask{};
    for (int lane = 0; lane < lanes; ++lane) mask[lane] = lane % 2 - 1;
    if (!grid_.is_inner_row(row)) return Words{};
    return !grid_.is_red_black ? ~Words{} : (row + colour) % 2 == 0 ? mask : ~mask;
  }

  // Calls use(x, values) for the vectors from `first` to `end`, with the mask's inner cells relaxed.
  template <class Use>
  YOKE_HD void relax(Index first, Index end, Words mask, const T* north, const T* own, const T* south,
                     const T* given, const Use& use) const {
    const Grid<T> grid = grid_;
    const Index left = 1 - first_, right = grid.columns - 1 - first_;
    for (Index x = first; x < end; x += lanes) {
      Words inner = mask;
      if (x < left || x + lanes > right) inner &= ~Lanes::below(left - x) & Lanes::below(right - x);
      const Values centre = Lanes::at(own + x);
      const Values relaxed =
          grid.relaxed(centre, Lanes::at(north + x), Lanes::at(south + x), Lanes::at(own + x - 1),
                       Lanes::at(own + x + 1), HasSource ? Lanes::at(given + x) : Values{});
      use(x, Lanes::select(inner, relaxed, centre));
    }
  }

  // The next row is too far away for the processor to foresee.
  YOKE_HD static void fetch(const T* row, const T* given, Index x) {
    __builtin_prefetch(row + x, 0, second_cache);
    if (HasSource) __builtin_prefetch(given + x, 0, second_cache);
  }

  YOKE_HD void relax_red(Index row) {
    T* to = half_done(row);
    const T *next = old(row + 2), *next_source = source(row + 1);
    relax(-lanes, count_ + lanes, cells_of(row, 0), old(row - 1), old(row), old(row + 1), source(row),
          [&](Index x, Values values) {
            fetch(next, next_source, x);
            store(to + x, values);
          });
  }

  YOKE_HD void finish(Index row, const T* north, const T* own, const T* south) {
    T* to = static_cast<T*>(pass_.to) + grid_.start_of(pass_, row) + first_;
    const T *before = old(row), *next = old(row + 2), *next_source = source(row + 1);
    const bool streams = pass_.streams, measures = pass_.gauge != nullptr, fetches = !grid_.is_red_black;
    Words gauges = gauges_;
    relax(0, count_, cells_of(row, 1), north, own, south, source(row), [&](Index x, Values values) {
      if (fetches) fetch(next, next_source, x);
      streams ? stream(to + x, &values, sizeof values) : store(to + x, values);
      if (measures) Lanes::raise(gauges, values - Lanes::at(before + x));
    });
    gauges_ = gauges;
  }

  alignas(slabs::line_bytes) std::array<Line, 3> lines_;
  Words gauges_{};
  const Grid<T>& grid_;
  const slabs::Pass& pass_;
  const Index first_, count_;
};

template <class Sweeper, class T>
void sweep_blocks(const Grid<T>& grid, const slabs::Pass& pass) {
  for (Index first = 0; first < grid.columns; first += Sweeper::width) Sweeper(grid, pass, first).sweep();
}

}  // namespace

template <class T>
void sweep_on_cpu(Isa isa, const Grid<T>& grid, const slabs::Pass& pass) {
  with_isa(isa, [&]<class Set>(Set /*set*/) {
    pass.fixed != nullptr ? sweep_blocks<BlockSweeper<T, Set, true>>(grid, pass)
                          : sweep_blocks<BlockSweeper<T, Set, false>>(grid, pass);
  });
  if (pass.streams) finish_streaming();
}

template void sweep_on_cpu(Isa, const Grid<float>&, const slabs::Pass&);
template void sweep_on_cpu(Isa, const Grid<double>&, const slabs::Pass&);

}  // namespace yoke::detail::sor
