// The CPU's bands: a wavefront of tiles, each spawned when the columns that it needs have arrived.
#pragma once

#include <functional>
#include <queue>
#include <tuple>
#include <vector>

#include "runtime/brief_mutex.hpp"
#include "table/band_progress.hpp"

namespace yoke::detail {

class CpuBands {
 public:
  /// `between_tiles` is called by whichever thread is about to start one.
  CpuBands(const Run& run, BandProgress& progress, std::function<void()> between_tiles);

  static int threads_for(Index cells, int threads);
  static Index tile_steps_for(Index columns, int threads, bool has_other_bands);

  /// Runs tiles until none is ready. Returns whether all are done.
  bool advance();

  /// Whether `advance` would run a tile now.
  bool has_work();

  const CandidateSlot& best() const { return best_; }

 private:
  struct Strip {
    Span rows, columns;
    std::size_t band;
    Index head_start;  // added to its step, orders the ready strips of a band
    Index step;
    Index published = 0;   // columns of its last row
    bool claimed = false;  // ready, running or finished
    std::shared_ptr<void> front{};
  };
  using Ready = std::tuple<std::size_t, Index, std::size_t>;  // band, order, strip

  void work(const Spawn& spawn);
  double run_tile(Strip& strip, Span steps, CandidateSlot& best) const;
  void finish_tile(std::size_t index, Span steps);
  void consider(std::size_t index);
  void consider_first_strips();
  Span next_steps(std::size_t index) const;
  Index last_step(const Strip& strip) const;

  const Run& run_;
  const Kernel& kernel_;
  const Table table_;
  BandProgress& progress_;
  std::function<void()> between_tiles_;
  Worker* worker_ = nullptr;
  int threads_;
  Index tile_steps_;
  std::vector<std::size_t> first_strips_;  // of each band

  BriefMutex mutex_;  // guards the rest
  std::vector<Strip> strips_;
  std::priority_queue<Ready, std::vector<Ready>, std::greater<>> ready_;
  CandidateSlot best_{};
  std::size_t finished_ = 0;
  int tasks_ = 0;
  int running_ = 0;
  bool failed_ = false;
};

}  // namespace yoke::detail
