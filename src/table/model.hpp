// How long a part of a table should take on a device.
//
// The constants are those of a light recurrence on a current server. What matters is the shape of the
// model: each kernel's measured pace on each device corrects its scale.
#pragma once

#include "table/run.hpp"

namespace yoke::detail {

class Model {
 public:
  Model(Runtime& runtime, const Problem& problem) : runtime_(runtime), problem_(problem) {}

  const Problem& problem() const { return problem_; }
  /// Such a table is quicker to run than to think about. Nothing is looked up or recorded for it.
  bool is_tiny() const { return problem_.rows * problem_.columns < Index{1} << 18; }

  /// The device at a location, with its pace if that has been measured.
  Worker worker(Location location) const;
  Worker unpaced(Location location) const;
  /// Unpaced. Before CUDA has started, or if there is no GPU, it is a likely one, good for this model alone.
  Worker first_accelerator() const;
  int known_accelerators() const;

  double seconds(const Worker& worker, Index rows, Index columns) const;

  /// The worker's quickest kernel for so many rows.
  const Kernel& kernel(const Worker& worker, Index rows) const;

  /// The rows that keep all of a worker's processors busy, in strips.
  Index rows_to_fill(const Worker& worker) const;

  double link_seconds(const Worker& worker, double bytes) const;

  /// Records the time that a worker took for work that `seconds` gave as `expected`.
  void learn(const Worker& worker, double expected, double measured) const;

  /// The pace of one CPU thread on a small corner, which shows how heavy the rule is.
  std::optional<double> probed_pace() const;
  void learn_probe(double pace) const;

 private:
  double gpu_seconds(const Worker& worker, const Kernel& kernel, Index rows, Index columns) const;
  Paces::Key key(const Worker& worker) const;

  Runtime& runtime_;
  const Problem& problem_;
};

/// How a GPU takes the strips of a launch.
struct Waves {
  Index warps;  ///< At once.
  Index turns;  ///< Into which each strip's steps are cut.
  Index count;  ///< Of waves, each as long as a turn.
};

/// A wave takes as long half empty as full. So where there are more strips than warps worth running, the
/// strips take short turns, which keeps every warp busy to the end.
Waves waves_of(const Worker& worker, const Kernel& kernel, Index strips, Index steps);

/// The fewest steps of a band that are worth a launch and its copies.
Index fewest_panel_steps(const Worker& worker);
/// The steps that an accelerator waits for, if it has caught up with the band above.
Index following_panel_steps(const Worker& worker, Index columns);

/// How far a strip runs behind the one above it on an accelerator. Beyond the strips' own lag, there is
/// slack enough that no strip waits at the start of a launch.
Index stagger_of(const Problem& problem, const Kernel& kernel);

}  // namespace yoke::detail
