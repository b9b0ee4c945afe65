// The bodies of one call, placed on its devices. If there is a GPU it keeps and moves them all. A CPU beside
// it takes the last rows of each sum: the positions come to it, and its sums go back. So the cut may move at
// every step, at no cost.
#pragma once

#include "jobs/arrays/choice.hpp"
#include "jobs/nbody/sides.hpp"
#include "jobs/nbody/units.hpp"

namespace yoke::detail::gravitation {

/// Of so many sums.
Costs costs_of(const Context& context, Sum sum, Index count, int dimensions, int value_bytes, Index sums);

template <class T>
class System {
 public:
  System(Steps& steps, const Units<T>& units, const Particles<T>& bodies);

  /// These may only be queued. The move takes the latest sum.
  void sum(Sum sum);
  void move(Move move);

  /// The first so far, if it can be had without holding up a GPU, which is asked now and then.
  Fault known_fault();
  /// These wait. The totals are the latest sum's, on the host.
  Fault fault();
  Totals totals();
  void read(Particles<T>& bodies);

  Report finish();

 private:
  void share(Sum sum);
  Index cut_for(Sum sum, double gpu_part) const;
  Totals totals_in(const double* gpu_sums, const double* cpu_sums) const;

  Steps& steps_;
  const Units<T>& units_;
  Field<T> host_;
  std::optional<CpuSide<T>> cpu_;
  std::optional<GpuSide<T>> gpu_;
  double* cpu_sums_there_ = nullptr;
  double* gpu_sums_here_ = nullptr;
  Sum sum_{};
  Index cut_ = 0;  // the CPU's first row
  double cpu_work_ = 0, gpu_work_ = 0;
  Fault fault_ = no_fault;
  double asked_seconds_ = 0;
};

}  // namespace yoke::detail::gravitation
