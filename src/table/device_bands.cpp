#include "table/device_bands.hpp"

#include <algorithm>
#include <ranges>

#include "table/plan.hpp"

namespace yoke::detail {
namespace {

constexpr int most_in_flight = 3;  // one arriving, one running, one leaving
constexpr Index panel_unit = 64;
constexpr Index most_panel_steps = Index{1} << 22;
constexpr Index mark_groups = 8;

}  // namespace

DeviceBands::DeviceBands(const Run& run, Worker& worker, BandProgress& progress)
    : run_(run),
      worker_(worker),
      progress_(progress),
      model_(run.runtime, run.problem),
      channel_(run.runtime, worker.location, run.monitor) {
  for (std::size_t band = 0; band < run.shares.size(); ++band) {
    if (run.shares[band].worker == &worker) bands_.push_back(band);
  }
  if (bands_.empty()) return;
  const Rectangle top{{0, 1}, run.all_columns()};
  const DeviceOperand column_input(channel_, run.host, Part::column_input, top);
  column_input.upload(top);
  common_.table = bare_table(run.problem);
  common_.table.column_input = column_input.window();
  common_.edge = channel_.allocate(run.problem.columns * run.kernels.edge_bytes);
  common_.ticket = static_cast<unsigned*>(channel_.allocate(sizeof(unsigned)));
  common_.first_tag = 1;
  common_.relay = make_relay(channel_, run.kernels, run.problem.columns);
  common_allocations_ = channel_.allocations();
  open(bands_[next_++]);
}

void DeviceBands::advance() {
  while (band_) {
    for (; channel_.try_retire(); in_flight_.pop_front()) {
      progress_.publish(band_->index, in_flight_.front().columns);
      run_.monitor.advance(in_flight_.front().cells);
    }
    if (band_->tile.steps.end == band_->steps.end && in_flight_.empty()) {
      close();
      if (next_ < bands_.size()) open(bands_[next_++]);
      continue;
    }
    const Span panel = next_panel();
    if (panel.empty() || std::ssize(in_flight_) >= most_in_flight) return;
    launch(panel);
  }
}

std::optional<std::size_t> DeviceBands::waiting_for() const {
  return in_flight_.empty() ? std::nullopt : std::optional(band_->index);
}

void DeviceBands::conclude() {
  account(worker_, channel_);
  run_.kernels.offer(run_.best, best_);
}

void DeviceBands::open(std::size_t index) {
  const Rectangle cells = run_.shares[index].cells;
  const Index columns = run_.problem.columns;
  const Kernel& kernel = model_.kernel(worker_, cells.rows.size());
  const Index strips = divide_up(cells.rows.size(), kernel.height);
  const Index stagger = stagger_of(run_.problem, kernel);
  const Span steps{steps_of(cells.rows, kernel, 0).first, steps_of(cells.rows, kernel, strips - 1).end};

  // A panel is a part of the band's steps as its cells are a part of the band's cells. It is narrower where
  // another device waits for it, and wide enough to be worth its launch and its copies.
  const double part =
      std::min(static_cast<double>(most_cells_in_launch(model_, worker_, cells, most_in_flight)) /
                   static_cast<double>(cells.cells()),
               1 / static_cast<double>(panels_for_marks(run_.problem, cells)));
  auto most = static_cast<Index>(part * static_cast<double>(steps.size()));
  if (index + 1 < run_.shares.size() && run_.shares[index + 1].worker != &worker_)
    most = std::min(most, columns / 32);
  most = round_up(std::clamp(most, fewest_panel_steps(worker_), most_panel_steps), panel_unit);
  const Index least = std::min(following_panel_steps(worker_, columns), most);

  const auto operand = [&](Part which) { return DeviceOperand(channel_, run_.host, which, cells); };
  const DeviceOperand row_input = operand(Part::row_input);
  const DeviceOperand left_edge = operand(Part::left_edge);
  Band& band = band_.emplace(Band{index, kernel, strips, steps, least, most, operand(Part::cell_input),
                                  operand(Part::cell_output), operand(Part::mark_rows),
                                  operand(Part::mark_columns), common_});
  band.tile.table.left_edge = left_edge.window();
  band.tile.table.marks.rows = band.mark_rows.window();
  band.tile.table.marks.columns = band.mark_columns.window();
  band.tile.steps = {steps.first, steps.first};
  band.tile.table.row_input = row_input.window();
  band.tile.table.cell_input = band.cell_input.window();
  band.tile.table.cell_output = band.cell_output.window();
  band.tile.rows = cells.rows;
  band.tile.stagger = stagger;
  band.tile.fronts = channel_.allocate(strips * kernel.front_bytes);
  band.tile.best = static_cast<CandidateSlot*>(channel_.allocate(strips * Index{sizeof(CandidateSlot)}));
  band.tile.reached = static_cast<Index*>(channel_.allocate(strips * Index{sizeof(Index)}));
  channel_.zero(band.tile.reached, strips * Index{sizeof(Index)});
  common_.first_tag += static_cast<unsigned>(strips);
  row_input.upload(cells);
  left_edge.upload(cells);
  if (run_.kernels.ranked) channel_.zero(band.tile.best, strips * Index{sizeof(CandidateSlot)});
  channel_.submit();  // a batch of its own, so that the wait for the band above does not count as work
  in_flight_.push_back({0, 0});
}

void DeviceBands::close() {
  collect_best(channel_, run_.kernels, band_->tile.best, band_->strips, best_);
  band_.reset();
  channel_.release(common_allocations_);
}

Span DeviceBands::next_panel() const {
  const Index first = band_->tile.steps.end;
  const Index arrived = progress_.above(band_->index);
  if (arrived == run_.problem.columns) return {first, std::min(first + band_->most_panel, band_->steps.end)};
  const Index count = std::min(band_->most_panel, (arrived - first) / panel_unit * panel_unit);
  return {first, first + (count + panel_unit > band_->least_panel ? count : 0)};
}

void DeviceBands::launch(Span panel) {
  const Band& band = *band_;
  StripTile& tile = band_->tile;
  const auto count_strips = [&](auto holds) {
    const auto all = std::views::iota(Index{0}, band.strips);
    return std::ranges::partition_point(all,
                                        [&](Index s) { return holds(steps_of(tile.rows, band.kernel, s)); }) -
           all.begin();
  };
  tile.steps = panel;
  tile.strips = {static_cast<Index>(count_strips([&](Span steps) { return steps.end <= panel.first; })),
                 static_cast<Index>(count_strips([&](Span steps) { return steps.first < panel.end; }))};
  const Window host_edge{run_.edge};
  const Window device_edge{tile.edge};

  if (run_.kernels.reads_above) {
    const Span top = panel.within(columns_of(tile.rows, band.kernel, 0));
    channel_.upload(copy_between(device_edge, host_edge, {{0, 1}, top}, run_.kernels.edge_bytes));
  }
  // A group of per-cell data leans about as far as a panel is wide.
  const Index group = tile.stagger > 0 ? divide_up(band.most_panel, tile.stagger) : band.strips;
  if (worker_.traffic > 0) {
    each_group(group, [&](Span rows, Span strips) {
      band.cell_input.upload(
          {rows, panel.shifted(-strips.first * tile.stagger).within(tile.table.columns_of(rows))});
    });
  }

  channel_.zero(tile.ticket, sizeof(unsigned));
  const Waves waves = waves_of(worker_, band.kernel, tile.strips.size(), panel.size());
  tile.turn_steps = round_up(divide_up(panel.size(), waves.turns), gpu_warp);
  const Index blocks = divide_up(waves.warps * gpu_warp, band.kernel.threads);
  channel_.launch({band.kernel.entry, blocks, band.kernel.threads, &tile, sizeof tile, run_.problem.program,
                   run_.kernels.program_bytes});

  const auto completed = [&](Index strip) {
    return Span{columns_done(panel.first, strip), columns_done(panel.end, strip)};
  };
  const Span bottom = completed(band.strips - 1).within(columns_of(tile.rows, band.kernel, band.strips - 1));
  if (run_.kernels.reads_above || tile.rows.end == run_.problem.rows) {
    channel_.download(copy_between(host_edge, device_edge, {{0, 1}, bottom}, run_.kernels.edge_bytes));
  }
  const auto download = [&](const DeviceOperand& operand, Index group_strips) {
    each_group(group_strips,
               [&](Span rows, Span strips) { operand.download({rows, completed(strips.end - 1)}); });
  };
  if (worker_.traffic > 0) download(band.cell_output, group);
  if (run_.problem.mark_shift != 0) {
    const Index size =
        band.most_panel < band.steps.size() ? divide_up(band.strips, mark_groups) : band.strips;
    download(band.mark_rows, size);
    download(band.mark_columns, size);
  }
  channel_.submit();
  const double part = static_cast<double>(panel.size()) / static_cast<double>(band.steps.size());
  in_flight_.push_back(
      {panel.end == band.steps.end ? run_.problem.columns
                                   : std::min(bottom.end, columns_done(panel.end, band.strips - 1)),
       static_cast<Index>(part *
                          static_cast<double>(cells_in(run_.problem, run_.shares[band.index].cells)))});
}

// A panel leans, and a copy is a rectangle. So data moves in groups of strips.
template <class Visit>
void DeviceBands::each_group(Index size, Visit visit) const {
  const StripTile& tile = band_->tile;
  for (Index first = tile.strips.first / size * size; first < tile.strips.end; first += size) {
    const Span strips{first, std::min(first + size, band_->strips)};
    const Index height = band_->kernel.height;
    visit(Span{strips.first * height, strips.end * height}.shifted(tile.rows.first).within(tile.rows),
          strips);
  }
}

Span DeviceBands::columns_of(Span band_rows, const Kernel& kernel, Index strip) const {
  return common_.table.columns_of(
      Span{0, kernel.height}.shifted(band_rows.first + strip * kernel.height).within(band_rows));
}

// Those of the band's steps in which a strip may have work.
Span DeviceBands::steps_of(Span band_rows, const Kernel& kernel, Index strip) const {
  const Span columns = columns_of(band_rows, kernel, strip);
  const Index lag = strip_lag(kernel.lanes, run_.kernels.lean(), kernel.height);
  return Span{columns.first, round_up(columns.end + lag, gpu_warp)}.shifted(strip *
                                                                            stagger_of(run_.problem, kernel));
}

// The columns that all rows of a strip have finished before one of the band's steps.
Index DeviceBands::columns_done(Index step, Index strip) const {
  const Index lag = strip_lag(band_->kernel.lanes, run_.kernels.lean(), band_->kernel.height);
  return std::clamp<Index>(step - strip * band_->tile.stagger - lag, 0, run_.problem.columns);
}

}  // namespace yoke::detail
