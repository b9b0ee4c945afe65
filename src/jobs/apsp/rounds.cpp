// Whoever has a round's row makes its panel and sends it, and each then relaxes its own band. The GPU's
// rounds are queued one ahead while it makes the panels, so neither waits long for the other.
#include "jobs/apsp/rounds.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace yoke::detail::closure {
namespace {

constexpr Index panels_kept = 3;  // one that is made, one that travels, and one in use

template <class Cell>
class Rounds {
 public:
  Rounds(Steps& steps, Index tiles, Index cut)
      : steps_(steps),
        isa_(steps.context().isa()),
        tiles_(tiles),
        bands_{band({0, cut}, steps.gpu()), band({cut, tiles}, Location::host())},
        is_shared_(0 < cut && cut < tiles) {
    const Index cells = (is_shared_ ? panels_kept : 1) * tiles * tile_cells;
    if (cut > 0) gpu_panels_ = steps.allocate<Cell>(cells, steps.gpu()).data;
    if (cut < tiles)
      cpu_panels_ = (is_shared_ ? steps.allocate_page_locked<Cell>(cells)
                                : steps.allocate<Cell>(cells, Location::host()))
                        .data;
  }

  Bands<Cell> run(const Arcs<Cell>& arcs) {
    const Index cut = bands_.gpu.end;
    if (cut > 0) fill_on_gpu(arcs);
    if (cut > 0) lead_on_gpu(0);
    OnCpu<Cell>::fill(bands_.cpu, arcs, steps_.threads("fill"));
    for (Index round = 0; round < tiles_; ++round) {
      if (round + 1 < cut) lead_on_gpu(round + 1);
      if (cut > 0) steps_.wait_for_all_but(round + 1 == cut ? 0 : 1);
      const Stopwatch stopwatch;
      if (round >= cut) lead_on_cpu(round);
      if (cut < tiles_)
        OnCpu<Cell>::relax(isa_, bands_.cpu, round, panel(cpu_panels_, round), steps_.threads("apsp"));
      cpu_seconds += stopwatch.seconds();
      steps_.monitor().advance(1);
    }
    steps_.wait();
    return bands_;
  }

  double cpu_seconds = 0;

 private:
  Band<Cell> band(Interval rows, Location location) {
    if (rows.empty()) return {rows, tiles_, nullptr, nullptr};
    Cell* cells = steps_.allocate<Cell>(rows.size() * (tiles_ + 1) * tile_cells, location).data;
    return {rows, tiles_, cells, cells + rows.size() * tiles_ * tile_cells};
  }

  Cell* panel(Cell* panels, Index round) const {
    return panels + (is_shared_ ? round % panels_kept : 0) * tiles_ * tile_cells;
  }
  Index panel_bytes() const { return tiles_ * tile_cells * Index{sizeof(Cell)}; }

  void fill_on_gpu(const Arcs<Cell>& arcs) {
    const Index vertices = std::min(arcs.vertices, bands_.gpu.end * side), count = arcs.starts[vertices];
    const Arcs<Cell> there{vertices, steps_.placed<Index>({arcs.starts, vertices + 1}, steps_.gpu()).data,
                           steps_.placed<std::int32_t>({arcs.indices, count}, steps_.gpu()).data,
                           steps_.placed<Cell>({arcs.weights, count}, steps_.gpu()).data};
    steps_.on_gpu(
        "fill", vertices, [&](Stream stream) { OnGpu<Cell>::fill(bands_.gpu, there, stream); },
        [there, band = bands_.gpu] { OnCpu<Cell>::fill(band, there, {}); });
  }

  // Its batch ends once the panel is made and sent.
  void lead_on_gpu(Index round) {
    Cell* own = panel(gpu_panels_, round);
    steps_.on_gpu(
        "panel", tiles_, [&](Stream stream) { OnGpu<Cell>::make_panel(bands_.gpu, round, own, stream); },
        [=, isa = isa_, band = bands_.gpu] { OnCpu<Cell>::make_panel(isa, band, round, own, {}); });
    if (is_shared_) steps_.channel().download({panel(cpu_panels_, round), own, panel_bytes()});
    steps_.channel().submit();
    relax_on_gpu(round);
  }

  void lead_on_cpu(Index round) {
    OnCpu<Cell>::make_panel(isa_, bands_.cpu, round, panel(cpu_panels_, round), steps_.threads("panel"));
    if (!is_shared_) return;
    steps_.channel().upload({panel(gpu_panels_, round), panel(cpu_panels_, round), panel_bytes()});
    relax_on_gpu(round);
    steps_.channel().submit();
  }

  void relax_on_gpu(Index round) {
    const Cell* own = panel(gpu_panels_, round);
    steps_.on_gpu(
        "apsp", bands_.gpu.size() * tiles_,
        [&](Stream stream) { OnGpu<Cell>::relax(bands_.gpu, round, own, stream); },
        [=, isa = isa_, band = bands_.gpu] { OnCpu<Cell>::relax(isa, band, round, own, {}); });
  }

  Steps& steps_;
  const Isa isa_;
  const Index tiles_;
  const Bands<Cell> bands_;
  const bool is_shared_;
  Cell *gpu_panels_ = nullptr, *cpu_panels_ = nullptr;
};

}  // namespace

Costs costs_of(const Context& context, Index vertices, Index cell_bytes) {
  const double updates = std::pow(static_cast<double>(round_up(vertices, side)), 3);
  const double thread_rate = context.isa() == Isa::avx512 ? 3e10 : context.isa() == Isa::avx2 ? 2e10 : 5e9;
  return {.job = fmt::format("apsp of {} bytes", cell_bytes),
          .size = vertices * vertices,
          .thread_seconds = updates / thread_rate * static_cast<double>(cell_bytes) / 4,
          .processor_seconds = updates / (cell_bytes == 4 ? 9e10 : 3e10),
          .bytes_in = 0,
          .bytes_out = vertices * vertices * cell_bytes,
          .streams = false};
}

template <class Cell>
Bands<Cell> run_rounds(Steps& steps, const Arcs<Cell>& arcs) {
  const Index tiles = divide_up(arcs.vertices, side);
  if (!steps.uses_cpu() || !steps.uses_gpu() || tiles < 2)
    return Rounds<Cell>(steps, tiles, steps.uses_cpu() ? 0 : tiles).run(arcs);

  const Costs costs = costs_of(steps.context(), arcs.vertices, sizeof(Cell));
  Balance balance(steps.context(), costs.job + (std::is_integral_v<Cell> ? "" : ", floats"), costs.size,
                  costs.thread_seconds / steps.context().threads(),
                  costs.processor_seconds / steps.device().info().processors);
  // The GPU takes fewer rows if those, its panels and the arcs would fill over three quarters of its memory.
  const Index row_bytes = (tiles + 1) * tile_cells * Index{sizeof(Cell)};
  const Index arc_bytes = arcs.starts[arcs.vertices] * Index{4 + sizeof(Cell)};
  const Index most = (steps.device().available_memory() * 3 / 4 - arc_bytes) / row_bytes - panels_kept;
  const Index wanted = std::lround(balance.gpu_part() * static_cast<double>(tiles));
  const Index cut = std::clamp<Index>(std::min(wanted, most), 1, tiles - 1);
  Rounds<Cell> rounds(steps, tiles, cut);
  const Bands<Cell> bands = rounds.run(arcs);
  balance.learn(static_cast<double>(cut) / static_cast<double>(tiles), rounds.cpu_seconds,
                steps.gpu_seconds());
  return bands;
}

template Bands<std::int32_t> run_rounds(Steps&, const Arcs<std::int32_t>&);
template Bands<std::int64_t> run_rounds(Steps&, const Arcs<std::int64_t>&);
template Bands<float> run_rounds(Steps&, const Arcs<float>&);
template Bands<double> run_rounds(Steps&, const Arcs<double>&);

}  // namespace yoke::detail::closure
