#include "table/fronts/device_fronts.hpp"

#include <array>
#include <cstring>

namespace yoke::detail {
namespace {

// A recorded launch takes the host less than half as long, and recording one takes as long as two.
constexpr Index series_launches = 128;
constexpr Index fewest_series = 4;
constexpr Index most_batch_cells = Index{1} << 30;
constexpr std::size_t queued_batches = 3;

}  // namespace

DeviceFronts::DeviceFronts(const Run& run, Worker& worker, const Division& division, const FrontTile& host)
    : run_(run),
      worker_(worker),
      division_(division),
      host_ring_(host.ring),
      kernel_(worker.is_gpu() ? run.kernels.cuda_fronts : run.cpu_fronts_kernel()),
      channel_(run.runtime, worker.location, run.monitor),
      tile_(host),
      best_slots_(!run.kernels.ranked ? 0
                  : worker.is_gpu()   ? host.fronts.room()
                                      : 1) {
  const Rectangle all{{0, run.problem.rows}, run.all_columns()};
  const auto input = [&](Part part) {
    const DeviceOperand operand(channel_, run.host, part, all);
    operand.upload(all);
    return operand.window();
  };
  cell_output_ = DeviceOperand(channel_, run.host, Part::cell_output, all);
  tile_.table.row_input = input(Part::row_input);
  tile_.table.column_input = input(Part::column_input);
  tile_.table.cell_input = input(Part::cell_input);
  tile_.table.cell_output = cell_output_.window();
  tile_.ring = channel_.allocate((tile_.ring_mask + 1) * tile_.fronts.room() * run.kernels.cell_bytes);
  tile_.edge = channel_.allocate(run.problem.columns * run.kernels.edge_bytes);
  tile_.best = static_cast<CandidateSlot*>(channel_.allocate(best_slots_ * Index{sizeof(CandidateSlot)}));
  if (best_slots_ > 0) channel_.zero(tile_.best, best_slots_ * Index{sizeof(CandidateSlot)});
  channel_.finish();
}

void DeviceFronts::launch() {
  const Index front = next_;
  const Copy up = between_rings(tile_.ring, host_ring_, front - 1, division_.uploaded(front - 1));
  channel_.upload(up);
  const Index cells = launch_front();
  channel_.download(between_rings(host_ring_, tile_.ring, front, division_.downloaded(front)));
  if (cells > 0 || up.bytes() > 0) submit(front, cells, highest<std::size_t>);
}

void DeviceFronts::run_alone(Index end) {
  if (end - next_ >= fewest_series * series_launches &&
      tile_.fronts.widest() <= most_batch_cells / series_launches) {
    auto* batons = static_cast<Index*>(channel_.allocate(2 * sizeof(Index)));
    channel_.upload({batons, &next_, sizeof(Index)});
    std::array tiles{tile_, tile_};
    tiles[0].baton = tiles[1].next_baton = batons;
    tiles[1].baton = tiles[0].next_baton = batons + 1;
    std::vector<Launch> launches;
    launches.reserve(series_launches);
    for (std::size_t k = 0; k < series_launches; ++k)
      launches.push_back(launch_of(tiles[k % 2], tile_.fronts.widest()));
    Series& series = channel_.prepare(launches);
    while (end - next_ >= series_launches) {
      const Index first = next_;
      Index cells = 0;
      for (; next_ < first + series_launches; ++next_) cells += tile_.fronts.places(next_).size();
      channel_.launch(series, series_launches);
      submit(first, cells, queued_batches);
    }
  }
  while (next_ < end) {
    const Index first = next_;
    Index cells = 0;
    while (next_ < std::min(end, first + series_launches) && cells < most_batch_cells)
      cells += launch_front();
    submit(first, cells, queued_batches);
  }
  while (!in_flight_.empty()) {
    wait();
    retire();
  }
}

void DeviceFronts::retire() {
  for (; channel_.try_retire(); in_flight_.pop_front()) {
    worker_.report.work += in_flight_.front().cells;
    run_.monitor.advance(in_flight_.front().cells);
  }
}

void DeviceFronts::conclude() {
  const Span rows{0, run_.problem.rows};
  merge({run_.edge}, {tile_.edge}, {rows.end - 1, rows.end}, {.element_bytes = run_.kernels.edge_bytes});
  if (host_ring_ == nullptr) {
    cell_output_.download({rows, run_.all_columns()});
    channel_.finish();
  } else if (const Operand& output = run_.problem.cell_output) {
    merge(run_.host.window(Part::cell_output), cell_output_.window(), rows, output);
  }
  collect_best(channel_, run_.kernels, tile_.best, best_slots_, run_.best);
  account(worker_, channel_);
}

Launch DeviceFronts::launch_of(const FrontTile& tile, Index cells) const {
  return {kernel_.entry,        divide_up(cells, kernel_.threads), kernel_.threads, &tile, sizeof tile,
          run_.problem.program, run_.kernels.program_bytes};
}

Index DeviceFronts::launch_front() {
  tile_.front = next_++;
  tile_.places = division_.on_accelerator(tile_.front);
  if (!tile_.places.empty()) channel_.launch(launch_of(tile_, tile_.places.size()));
  return tile_.places.size();
}

Copy DeviceFronts::between_rings(void* to, const void* from, Index front, Span places) const {
  const Index room = tile_.fronts.room();
  const Index words = run_.kernels.cell_bytes / run_.kernels.word_bytes;
  const Span planes = Span{0, words}.shifted((front & tile_.ring_mask) * words);
  return copy_between({to, room}, {const_cast<void*>(from), room}, {planes, places}, run_.kernels.word_bytes);
}

void DeviceFronts::submit(Index first_front, Index cells, std::size_t most_in_flight) {
  channel_.submit();
  in_flight_.push_back({first_front, cells});
  while (in_flight_.size() > most_in_flight) {
    wait();
    retire();
  }
}

// Fetches these rows, and takes from them the cells that the accelerator computed.
void DeviceFronts::merge(const Window& to, const Window& from, Span rows, const Operand& layout) {
  const Index element_bytes = layout.element_bytes;
  const Rectangle cells{rows, run_.all_columns()};
  const std::shared_ptr<void> memory = allocate_host(cells.cells() * element_bytes);
  const Window fetched = window_for(layout, memory.get(), cells);
  channel_.download(copy_between(fetched, from, cells, element_bytes));
  channel_.finish();
  run_.runtime.cpu().for_each(rows.size(), [&](Index k) {
    const Index row = rows.first + k;
    const auto is_ours = [&](Index column) {
      const Fronts::Slot slot = tile_.fronts.slot(row, column);
      return division_.on_accelerator(slot.front).holds(slot.place);
    };
    for (Span part; part.end < cells.columns.end; part.first = ++part.end) {
      while (part.end < cells.columns.end && is_ours(part.end)) ++part.end;
      copy_between(to, fetched, {{row, row + 1}, part}, element_bytes).run();
    }
  });
}

}  // namespace yoke::detail
