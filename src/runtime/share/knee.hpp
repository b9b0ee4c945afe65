// The fewest items that fill an accelerator.
#pragma once

#include "yoke/core/config.hpp"

namespace yoke::detail {

/// Below the knee, a smaller chunk takes no less time. Chunks that are sized by their rate would then shrink
/// without end, and leave most of the device idle. So they have a floor.
///
/// The knee is at an item for each of the device's lanes, unless the first chunks show that fewer fill it, as
/// when an item takes a whole block. Times alone cannot place it, since items' costs may change at any point.
class Knee {
 public:
  /// A chunk of well under `first_items` tells nothing: among so few, its costliest item is a matter of
  /// chance.
  Knee(Index first_items, Index lanes) : first_items_(first_items), lanes_(lanes) {}

  /// Takes the chunks in their order.
  void note(Index items, double seconds);

  /// The most that are known not to be beyond the knee.
  Index items() const { return items_; }
  /// The fewest that a chunk should have.
  Index floor() const;

 private:
  Index first_items_, lanes_;
  Index items_ = 0;
  double seconds_ = 0;  // for so many
  bool is_found_ = false;
};

}  // namespace yoke::detail
