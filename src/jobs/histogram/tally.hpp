// Counting on one CPU thread.
#pragma once

#include <vector>

#include "jobs/histogram/slots.hpp"
#include "yoke/runtime/context.hpp"

namespace yoke::detail {

/// Counters of 32 bits, which stay in a cache. Where they are few, neighbouring samples go to different
/// copies of them, so that a run of one value does not wait for its own increments.
class Tally {
 public:
  static constexpr Index most_samples = 0xffffffff;

  Tally(const Slots& slots, Isa isa);

  /// Whole pixels, for which there must be room.
  void add(const void* samples, Index length);
  bool has_room(Index samples) const { return samples <= most_samples - counted_; }
  /// Adds its counts to these, and starts again.
  void empty_into(Index* counts);

 private:
  Slots slots_;
  Isa isa_;
  unsigned count_, copies_, pitch_;
  std::vector<std::uint32_t> counters_;
  Index counted_ = 0;
};

Extent extent_of(Number type, Isa isa, const void* values, Index size);

}  // namespace yoke::detail
