// The best cell of a table, and the rule that breaks ties.
#pragma once

#include "yoke/table/detail/hooks.hpp"
#include "yoke/table/detail/tile.hpp"

namespace yoke::detail {

/// A function of a cell to maximise or minimise.
template <class Function, bool Greatest>
struct Ranking {
  static constexpr bool greatest = Greatest;
  Function key;
};
using NoRanking = Ranking<None, true>;

template <class Key, bool Greatest>
struct Order {
  /// The key that every ranked cell must beat. A NaN beats nothing.
  YOKE_HD static Key worst() {
    if constexpr (!given<Key>) {
      return {};
    } else if constexpr (Greatest) {
      return lowest<Key>;
    } else {
      return highest<Key>;
    }
  }
  YOKE_HD static auto beats(Key a, Key b) { return Greatest ? b < a : a < b; }

  /// Of equal keys, the first in the sweep's order wins.
  YOKE_HD static void offer(Candidate<Key>& best, const Candidate<Key>& other) {
    const bool sooner = other.row != best.row ? other.row < best.row : other.column < best.column;
    if (other.found && (!best.found || beats(other.key, best.key) || (other.key == best.key && sooner))) {
      best = other;
    }
  }
  YOKE_HD static void offer_to_slot(CandidateSlot& slot, const Candidate<Key>& other) {
    Candidate<Key> best = from_slot(slot);
    offer(best, other);
    slot = {0, best.row, best.column, best.found};
    memcpy(&slot.key, &best.key, sizeof(Key));
  }
  YOKE_HD static Candidate<Key> from_slot(const CandidateSlot& slot) {
    Candidate<Key> best{Key{}, slot.row, slot.column, slot.found};
    memcpy(static_cast<void*>(&best.key), &slot.key, sizeof(Key));
    return best;
  }
};

}  // namespace yoke::detail
