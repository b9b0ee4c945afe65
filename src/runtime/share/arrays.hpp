// The arrays of shared work: which part of each a chunk uses, and the merging of results in order.
#pragma once

#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "runtime/channel.hpp"
#include "yoke/runtime/uses.hpp"

namespace yoke::detail {

/// A chunk's results: host memory for each `merges`, and null for the other uses.
using Results = std::vector<std::shared_ptr<void>>;

/// Any thread may use the functions that take a chunk.
class SharedArrays {
 public:
  /// Throws Error for arrays that do not fit the items or each other.
  SharedArrays(const std::string& where, const Work& work, const std::vector<RawUse>& uses);

  const std::vector<RawUse>& uses() const { return uses_; }

  /// The first GPU that holds an array, or else the host.
  Location home() const;
  /// Moves every array that is on a GPU other than `keeper` to the host. `store` moves them back.
  void fetch(Runtime& runtime, const Monitor& monitor, Location keeper, Report& report);
  void store(Runtime& runtime, const Monitor& monitor, Report& report);

  /// A chunk's elements of one array, where they lie. For results, scratch and state, there is no memory.
  RawSlice slice(std::size_t use, Interval chunk) const;
  /// The bytes of a chunk that have to travel to or from a device, leaving out `reads_all`.
  Index bytes_away_from(Location location, Interval chunk) const;
  /// The same for `reads_all` alone.
  Index whole_bytes_away_from(Location location) const;

  Results room_for_results(Interval chunk) const;
  /// Merges these results, and any that were waiting for them, or keeps them until it is their turn.
  /// If merging has fallen far behind, it waits.
  void deliver(Interval chunk, Results&& results, const Monitor& monitor);

 private:
  struct Mirror {
    RawUse original;
    std::shared_ptr<void> memory;
  };

  std::vector<RawUse> uses_;
  std::vector<Mirror> mirrors_;
  Index result_bytes_ = 0;  // for each item

  std::mutex mutex_;  // guards the rest
  std::map<Index, std::pair<Interval, Results>> waiting_;
  Index waiting_items_ = 0;
  Index merged_ = 0;
  bool is_merging_ = false;
  std::condition_variable merged_one_;
};

}  // namespace yoke::detail
