// An accelerator's bands, one after another, each advanced a panel of columns at a time.
//
// Nothing here waits for the CPU, and no kernel waits for the host: a panel is launched on the columns of the
// top edge that have already arrived.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "table/band_progress.hpp"
#include "table/model.hpp"

namespace yoke::detail {

class DeviceBands {
 public:
  DeviceBands(const Run& run, Worker& worker, BandProgress& progress);

  /// Publishes the panels that have finished, and launches those that can start.
  void advance();

  bool finished() const { return next_ == bands_.size() && !band_; }
  /// The band of the oldest panel in flight, if there is one.
  std::optional<std::size_t> waiting_for() const;
  /// Waits for that panel.
  void wait() { channel_.wait(); }

  /// Once finished: fills in the worker's report, and offers its best cell.
  void conclude();

 private:
  struct Band {
    std::size_t index;
    const Kernel& kernel;
    Index strips;
    Span steps;  // of all strips, staggered
    Index least_panel, most_panel;
    DeviceOperand cell_input, cell_output, mark_rows, mark_columns;
    StripTile tile;  // its `steps` are those of the latest panel
  };

  struct Panel {
    Index columns;  // that the band has completed with it
    Index cells;    // roughly, for the progress
  };

  void open(std::size_t index);
  void close();
  Span next_panel() const;
  void launch(Span panel);
  /// Calls visit(rows, strips) for groups of `size` of the strips in the latest panel.
  template <class Visit>
  void each_group(Index size, Visit visit) const;
  Span columns_of(Span band_rows, const Kernel& kernel, Index strip) const;
  Span steps_of(Span band_rows, const Kernel& kernel, Index strip) const;
  Index columns_done(Index step, Index strip) const;

  const Run& run_;
  Worker& worker_;
  BandProgress& progress_;
  const Model model_;
  Channel channel_;
  std::vector<std::size_t> bands_;
  std::size_t next_ = 0;
  StripTile common_{};  // the fields that all bands share
  Index common_allocations_ = 0;
  std::optional<Band> band_;
  std::deque<Panel> in_flight_;
  CandidateSlot best_{};
};

}  // namespace yoke::detail
