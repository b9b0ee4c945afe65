// An accelerator's part of each front. It holds the live fronts, and the whole of the per-cell data.
#pragma once

#include <deque>

#include "table/fronts/division.hpp"
#include "table/run.hpp"

namespace yoke::detail {

class DeviceFronts {
 public:
  /// `host` describes the CPU's side, whose ring must be page-locked and as long.
  DeviceFronts(const Run& run, Worker& worker, const Division& division, const FrontTile& host);

  /// The first front that is not launched.
  Index next() const { return next_; }
  /// The first whose batch has not arrived back.
  Index first_unfinished() const { return in_flight_.empty() ? next_ : in_flight_.front().front; }

  /// Sends what the CPU made of the front before, launches the next front, and fetches what the CPU needs of
  /// it.
  void launch();
  /// Does every front before `end`, none of which the CPU has a part in, and waits for them.
  void run_alone(Index end);

  void retire();
  void wait() { channel_.wait(); }

  /// Once all have finished: hands over its part of the outputs, and fills in the worker's report.
  void conclude();

 private:
  struct Batch {
    Index front, cells;
  };

  Launch launch_of(const FrontTile& tile, Index cells) const;
  Index launch_front();
  Copy between_rings(void* to, const void* from, Index front, Span places) const;
  void submit(Index first_front, Index cells, std::size_t most_in_flight);
  void merge(const Window& to, const Window& from, Span rows, const Operand& layout);

  const Run& run_;
  Worker& worker_;
  const Division& division_;
  void* const host_ring_;
  const Kernel& kernel_;
  Channel channel_;
  DeviceOperand cell_output_;
  FrontTile tile_;
  Index best_slots_;
  Index next_ = 0;
  std::deque<Batch> in_flight_;
};

}  // namespace yoke::detail
