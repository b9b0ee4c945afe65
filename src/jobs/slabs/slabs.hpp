// A grid that is cut into slabs, among the ranks and then between each rank's CPU and GPU.
#pragma once

#include "jobs/slabs/stepper.hpp"

namespace yoke::detail::slabs {

/// An array of the caller's, which has `runs` runs of bytes for each layer of the grid. Where there are
/// several, a layer's run follows that of the layer before with no gap.
struct Layered {
  void* data;
  Location location;
  Index run_bytes, layer_pitch;
  Index runs = 1, run_pitch = 0;

  Index layer_bytes() const { return runs * run_bytes; }
  /// Between some of its layers and a copy of those with no gaps.
  Copy packing(Interval layers, void* packed) const;
  Copy unpacking(Interval layers, const void* packed) const;
};

/// A few layers of one device, with some memory there to work in.
struct Parcel {
  const Side& side;
  Interval layers;
  char* state;  ///< Of the first of them.
  char* scratch;
};

/// All ranks make the same calls. The context forces a device, which may differ from rank to rank.
class Slabs {
 public:
  /// Progress is counted up to `total`. The GPU is `home`, if that is one.
  Slabs(const Context& context, Stencil stencil, Index total, Location home);

  Monitor& monitor() { return steps_.monitor(); }

  /// Has `write` fill in the state, with so much scratch for each layer. Returns the gauge of its kernels.
  Gauge load(Index scratch_bytes, const std::function<void(const Parcel&)>& write);
  /// Has `pack` fill the scratch, and puts that into the array of each rank whose array has data.
  void collect(const Layered& array, const std::function<void(const Parcel&)>& pack);

  /// For those two. A kernel finds the state both as `from` and as `to`.
  void apply(const Parcel& parcel, const Kernel& kernel, bool measures);
  void copy(const Copy& copy, Location to, Location from);

  /// Takes one step or more, each of which counts as `progress`. Returns the gauge of the last.
  Gauge advance(Index count, double progress);
  double step_seconds() const { return step_seconds_; }

  Report finish();

 private:
  // What the devices took for some steps with one border.
  struct Tally {
    Index steps = 0;
    double cpu_seconds = 0, gpu_seconds = 0;
  };

  void each_parcel(Index scratch_bytes, const std::function<void(const Parcel&)>& visit);
  char* scratch(Location location, Index bytes);
  void send_parcel(const Parcel& parcel, Index bytes, const std::vector<int>& others);
  void receive_parcels(const Layered& array, int owner);
  Gauge gauge_of_all();
  void rebalance();

  const Stencil stencil_;
  Steps steps_;
  Balance balance_;
  Stepper stepper_;
  View<char> host_scratch_, gpu_scratch_;
  Index burst_ = 1;
  Tally tally_;
  bool is_settling_ = true;
  Index cpu_work_ = 0, gpu_work_ = 0;
  double step_seconds_ = 0;
};

}  // namespace yoke::detail::slabs
