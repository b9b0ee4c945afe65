// Each device's part in a sum over pairs. The job's progress is in such sums.
#pragma once

#include "jobs/arrays/steps.hpp"
#include "jobs/nbody/kernels.hpp"

namespace yoke::detail::gravitation {

/// The passes of a device's latest sum.
struct Assignment {
  /// Plans anew if these differ from the last.
  void set(Sum wanted, Interval own_rows, Index count, int dimensions);
  double pairs_of(Interval some_rows) const { return pairs_in(sum, some_rows, bodies); }

  Shape shape;
  Sum sum{};
  Interval rows{};
  Index bodies = 0;
  double all_pairs = 0;  ///< On both devices.
  std::vector<Pass> passes{};
};

template <class T>
class CpuSide {
 public:
  /// The field has its planes and sums.
  CpuSide(Steps& steps, const Field<T>& field);

  /// Any thread may call `between_tiles`.
  void sum(Sum sum, Interval rows, const std::function<void()>& between_tiles);
  Fault move(const Move& move);

 private:
  Steps& steps_;
  const Parallel pairs_, bodies_;
  Assignment work_;
  Field<T> field_;
};

/// Its work is only queued, in batches of a fraction of a second, of which three are in flight at most.
template <class T>
class GpuSide {
 public:
  /// Sends the bodies, which are in page-locked memory.
  GpuSide(Steps& steps, const Field<T>& host);

  const Field<T>& field() const { return field_; }

  void start(Sum sum, Interval rows);
  /// Queues as much of the sum as it can without waiting. Any thread may call it.
  void tend();
  /// Queues the rest.
  void finish();

  void move(const Move& move);
  /// Waits for all work.
  Fault fault();

 private:
  void queue(const Pass& pass);
  void add_load(double load);

  Steps& steps_;
  Assignment work_;
  Field<T> field_;
  const View<Fault> fault_, fault_here_;
  std::mutex tending_;
  std::size_t queued_ = 0;  // of the passes
  double load_ = 0;         // of the open batch, which is full at 1
};

}  // namespace yoke::detail::gravitation
