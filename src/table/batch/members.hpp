// The tables of a batch, as far as their sizes tell: how many, how large, and which are long.
#pragma once

#include <vector>

#include "yoke/table/batch/kernels.hpp"

namespace yoke::detail {

class Members {
 public:
  static constexpr double pair_cells = 200;  ///< What a pair costs beside its cells.

  /// Throws Error for lists that make no sense, or do not go together.
  Members(PairOrder::Kind kind, const RawList& first, const RawList& second, std::optional<Index> radius);

  const PairOrder& order() const { return order_; }
  /// With the caller's own pointers.
  const Side& a() const { return a_; }
  const Side& b() const { return b_; }
  Index longest_a() const { return longest_a_; }
  Index longest_b() const { return longest_b_; }

  /// In all tables before an item, whole.
  Index cells_before(Index item) const;
  /// The same, with `pair_cells` for each.
  double cost_before(Index item) const {
    return static_cast<double>(cells_before(item)) + pair_cells * static_cast<double>(item);
  }
  /// The cells that some items compute.
  Index work_in(Span items) const;
  /// Their mean, from a sample.
  Index typical_work(Span items) const;

 private:
  Index b_length(Span sequences) const;

  std::optional<Index> radius_;
  PairOrder order_;
  Index longest_a_ = 0, longest_b_ = 0;
  Side a_, b_;
  std::vector<Index> cells_before_a_;  // empty if all tables have one size
};

}  // namespace yoke::detail
