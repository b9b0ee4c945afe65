// Who does which cells of each front, and what has to cross between them.
//
// The CPU alone does the first and last t_switch fronts where those are narrow. Of each front in between, it
// does the first t_share cells, and the accelerator the rest.
//
// Source: "A Novel Heterogeneous Framework for Local Dependency Dynamic Programming Problems", section III.
#pragma once

#include <string>
#include <vector>

#include "runtime/profile.hpp"
#include "yoke/table/detail/kernels.hpp"

namespace yoke::detail {

/// One of the four patterns that the six reduce to.
std::string name_of(FrontShape shape);

/// The largest t_switch that leaves the accelerator a front.
Index most_switch(const Fronts& fronts);

class Division {
 public:
  Division(const Problem& problem, const Context& context, Device device);

  const Fronts& fronts() const { return fronts_; }
  Phases phases() const { return phases_; }
  /// The fronts in which the accelerator takes part.
  Span shared() const { return shared_; }

  Span on_cpu(Index front) const { return {fronts_.places(front).first, cut(front)}; }
  Span on_accelerator(Index front) const { return {cut(front), fronts_.places(front).end}; }

  /// A front's cells that one side computes and the other reads. For the anti-diagonal, the inverted L and
  /// one-sided horizontal patterns, at most one of these holds anything while the phase lasts.
  Span uploaded(Index front) const { return crossing(front, &Division::on_cpu, &Division::on_accelerator); }
  Span downloaded(Index front) const { return crossing(front, &Division::on_accelerator, &Division::on_cpu); }

 private:
  using Side = Span (Division::*)(Index) const;

  Index cut(Index front) const;
  Span crossing(Index front, Side writer, Side reader) const;

  Fronts fronts_;
  std::vector<Offset> offsets_;
  Phases phases_;
  Span shared_;
};

}  // namespace yoke::detail
