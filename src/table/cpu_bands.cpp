#include "table/cpu_bands.hpp"

#include <algorithm>

namespace yoke::detail {
namespace {

constexpr Index step_unit = 64;  // tiles end on whole chunks of the kernel
constexpr Index fewest_tile_steps = 256;
constexpr Index most_tile_steps = 4096;
constexpr Index most_steps_alone = Index{1} << 14;  // a cancellation is seen between tiles
constexpr Index fewest_parallel_cells = Index{1} << 19;

}  // namespace

CpuBands::CpuBands(const Run& run, BandProgress& progress, std::function<void()> between_tiles)
    : run_(run),
      kernel_(run.cpu_kernel()),
      table_(run.host.table()),
      progress_(progress),
      between_tiles_(std::move(between_tiles)),
      threads_(threads_for(table_.rows * swept_columns(run.problem, table_.columns), run.threads())),
      tile_steps_(
          tile_steps_for(swept_columns(run.problem, table_.columns), threads_, run.shares.size() > 1)) {
  const Index lag = strip_lag(kernel_.lanes, run.kernels.lean(), kernel_.height);
  for (std::size_t band = 0; band < run.shares.size(); ++band) {
    const auto& [worker, cells] = run.shares[band];
    if (worker == nullptr || worker->accelerator != nullptr) continue;
    worker_ = worker;
    // The longest remaining path goes first, which makes the front a diagonal of tiles. But a band that feeds
    // another must deliver its last row steadily, so its front is only as flat as the threads need.
    const Index count = divide_up(cells.rows.size(), kernel_.height);
    const bool feeds = band + 1 < run.shares.size();
    const Index slope = lag + (feeds ? std::min(tile_steps_, threads_ * tile_steps_ / count) : tile_steps_);
    first_strips_.push_back(strips_.size());
    for (Index s = 0; s < count; ++s) {
      const Span rows =
          Span{0, kernel_.height}.shifted(cells.rows.first + s * kernel_.height).within(cells.rows);
      const Span columns = table_.columns_of(rows);
      strips_.push_back({rows, columns, band, s * slope, columns.first});
    }
  }
  if (!run.kernels.reads_above) {
    for (std::size_t index = 0; index < strips_.size(); ++index) consider(index);
  }
}

int CpuBands::threads_for(Index cells, int threads) { return cells < fewest_parallel_cells ? 1 : threads; }

// A wavefront as wide as the threads should fit into the table several times, and with a band waiting below,
// many times.
Index CpuBands::tile_steps_for(Index columns, int threads, bool has_other_bands) {
  if (threads == 1 && !has_other_bands) return most_steps_alone;
  const Index fronts = has_other_bands ? 32 : 4;
  return std::clamp(round_up(columns / (fronts * threads), step_unit), fewest_tile_steps, most_tile_steps);
}

bool CpuBands::has_work() {
  consider_first_strips();
  return !ready_.empty();
}

bool CpuBands::advance() {
  if (has_work()) {
    tasks_ = 1;
    if (threads_ == 1) {
      work({});
    } else {
      run_.runtime.cpu().run_tasks([this](const Spawn& spawn) { work(spawn); });
    }
  }
  return finished_ == strips_.size();
}

// One task. It takes ready tiles while there are any, and calls for help when there are more than tasks.
void CpuBands::work(const Spawn& spawn) {
  std::unique_lock lock(mutex_);
  while (!ready_.empty() && !failed_) {
    const std::size_t index = std::get<2>(ready_.top());
    ready_.pop();
    const Span steps = next_steps(index);
    ++running_;
    const Index helpers = std::min<Index>(threads_, running_ + static_cast<Index>(ready_.size())) - tasks_;
    tasks_ += static_cast<int>(std::max<Index>(helpers, 0));
    lock.unlock();

    try {
      for (Index k = 0; k < helpers; ++k) spawn([this, &spawn] { work(spawn); });
      between_tiles_();
      run_.runtime.cpu().help();
      CandidateSlot best{};
      const double seconds = run_tile(strips_[index], steps, best);
      lock.lock();
      worker_->report.busy_seconds += seconds / run_.runtime.cpu().threads();
      run_.kernels.offer(best_, best);
    } catch (...) {
      if (!lock.owns_lock()) lock.lock();
      failed_ = true;
      throw;
    }
    --running_;
    finish_tile(index, steps);
  }
  --tasks_;
}

double CpuBands::run_tile(Strip& strip, Span steps, CandidateSlot& best) const {
  const bool last = steps.end == last_step(strip);
  if (!last && !strip.front) strip.front = allocate_host(kernel_.front_bytes);
  const StripTile tile{table_, strip.rows, {0, 1}, steps,   0, run_.edge, strip.front.get(),
                       &best,  nullptr,    0,      nullptr, 0, nullptr};
  const Index cells = cells_in(run_.problem, {strip.rows, steps.within(strip.columns)});
  const double seconds = run_.monitor.time(run_.monitor.name(), "cells", cells,
                                           [&] { call(kernel_, &tile, run_.problem.program); });
  if (last) strip.front.reset();
  run_.monitor.advance(cells);
  return seconds;
}

void CpuBands::finish_tile(std::size_t index, Span steps) {
  Strip& strip = strips_[index];
  strip.step = steps.end;
  strip.published = steps.end == last_step(strip)
                        ? table_.columns
                        : std::max<Index>(0, steps.end - (last_step(strip) - strip.columns.end));
  if (strip.rows.end == run_.shares[strip.band].cells.rows.end) {
    progress_.publish(strip.band, strip.published);
  } else {
    consider(index + 1);
  }
  if (steps.end == last_step(strip)) {
    ++finished_;
  } else {
    strip.claimed = false;
    consider(index);
  }
  consider_first_strips();
}

void CpuBands::consider(std::size_t index) {
  Strip& strip = strips_[index];
  if (strip.claimed || next_steps(index).empty()) return;
  strip.claimed = true;
  ready_.emplace(strip.band, strip.step + strip.head_start, index);
}

void CpuBands::consider_first_strips() {
  for (const std::size_t index : first_strips_) consider(index);
}

// Empty while too little of the row above has arrived to be worth a tile.
Span CpuBands::next_steps(std::size_t index) const {
  const Strip& strip = strips_[index];
  const bool first = strip.rows.first == run_.shares[strip.band].cells.rows.first;
  const Index arrived =
      first || !run_.kernels.reads_above ? progress_.above(strip.band) : strips_[index - 1].published;
  if (arrived == table_.columns) {
    const Index last = last_step(strip);
    return {strip.step, last - strip.step < tile_steps_ * 3 / 2 ? last : strip.step + tile_steps_};
  }
  const Index count = std::min(tile_steps_, (arrived - strip.step) / step_unit * step_unit);
  return {strip.step, strip.step + (count < tile_steps_ / 2 ? 0 : count)};
}

Index CpuBands::last_step(const Strip& strip) const {
  return strip.columns.end + strip_lag(kernel_.lanes, run_.kernels.lean(), strip.rows.size());
}

}  // namespace yoke::detail
