// The steps of one rank's slab. The CPU has its first layers, and the GPU the rest.
//
// Every halo passes through the host's image of the slab: the GPU's edges are downloaded into it, messages
// leave it and land in it, and the GPU's halos are uploaded from it. Edges are computed first, and travel
// while the inner layers are computed.
#pragma once

#include "jobs/slabs/neighbours.hpp"

namespace yoke::detail::slabs {

class Stepper {
 public:
  /// The stencil must outlive `steps`, and that this. The GPU gets about `gpu_part` of a hybrid run's layers.
  Stepper(Steps& steps, const Stencil& stencil, double gpu_part);

  /// Those that have layers, in order.
  std::vector<const Side*> sides() const;
  /// The one that holds the state.
  int grid() const { return grid_; }
  Index cpu_layers() const { return border_ - slab_.first; }
  Index gpu_layers() const { return slab_.end - border_; }

  /// Runs a kernel on a side's layers, or queues it. `measures` has it raise the gauge.
  void apply(const Side& side, const Kernel& kernel, Pass pass, bool measures);
  /// Fills the halos, after the state has been written by other means than a step.
  void exchange();
  /// Returns the time for which the CPU computed. The GPU may still be at work. `measures` is for the last
  /// step.
  double advance(Index count, bool measures);
  /// Waits for the rank's gauge, which then starts again from 0.
  Gauge take_gauge();

  /// How many layers the GPU would get. Each device keeps one, and the GPU's memory is a limit.
  Index gpu_layers_for(double gpu_part) const;
  /// Moves the border, and the layers that change hands.
  void give_gpu(Index layers);

 private:
  double step(bool measures);
  void queue_gpu_step(bool measures);
  void queue(const char* name, const Kernel& kernel, std::vector<Pass> passes);
  void download_edges(int grid);
  /// One thread at a time calls `tend` between tiles.
  void run_tiles(const Kernel& kernel, const Pass& pass, const std::vector<Interval>& tiles, Index edge_tiles,
                 const std::function<void(bool edges_are_done)>& tend);
  void wait_until(const std::function<bool()>& holds);
  void place_border(Index border);
  bool gpu_is_alone() const;

  Steps& steps_;
  const Stencil& stencil_;
  const Interval slab_;
  Neighbours neighbours_;
  std::optional<Side> host_, gpu_;
  Index border_ = 0;
  int grid_ = 0;
  std::vector<Interval> tiles_;  // the CPU's rows, those of its edges first
  Index edge_tiles_ = 0;
  std::atomic<Gauge> cpu_gauge_ = 0;
  Gauge *gpu_gauge_ = nullptr, *fetched_gauge_ = nullptr;
};

}  // namespace yoke::detail::slabs
