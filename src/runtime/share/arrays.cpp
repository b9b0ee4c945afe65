#include "runtime/share/arrays.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/work_checks.hpp"
#include "yoke/core/math.hpp"

namespace yoke::detail {
namespace {

Index bytes_of(const RawUse& use) { return use.size * use.element_bytes; }

bool overlap(const RawUse& a, const RawUse& b) {
  const auto* first_a = static_cast<const char*>(a.data);
  const auto* first_b = static_cast<const char*>(b.data);
  return a.size > 0 && b.size > 0 && a.location == b.location &&
         std::less<>()(first_a, first_b + bytes_of(b)) && std::less<>()(first_b, first_a + bytes_of(a));
}

void check_layout(const std::string& where, const Work& work, std::size_t number, const RawUse& use) {
  if (use.access == Access::read_all || use.access == Access::merge || !use.layout.is_regular()) return;
  const Index each = use.layout.per_item();
  if (each < 1 || each > highest<Index> / 4 || divide_up(use.size, each) != work.items) {
    throw Error(fmt::format(
        "{}: array {} has {} elements, which is not {} for each of {} items{}", where, number, use.size, each,
        work.items,
        use.access == Access::read ? "; for a table that every item may read, use reads_all" : ""));
  }
}

}  // namespace

SharedArrays::SharedArrays(const std::string& where, const Work& work, const std::vector<RawUse>& uses)
    : uses_(uses) {
  for (std::size_t k = 0; k < uses.size(); ++k) {
    if (uses[k].temporary >= 0)
      throw Error(fmt::format("{}: array {} is a Temporary, which only its graph can use", where, k));
    check_array(where, k, uses[k]);
    check_layout(where, work, k, uses[k]);
    merges_ |= uses[k].access == Access::merge;
    for (std::size_t other = 0; other < k; ++other) {
      if ((uses[k].is_written() || uses[other].is_written()) && overlap(uses[k], uses[other])) {
        throw Error(
            fmt::format("{}: arrays {} and {} overlap, and one is written; to work in place, use updates",
                        where, other, k));
      }
    }
  }
}

Location SharedArrays::home() const {
  const auto found = std::ranges::find_if(uses_, [](const RawUse& use) { return !use.location.is_host(); });
  return found == uses_.end() ? Location::host() : found->location;
}

// An output is fetched too if its layout may leave gaps, which `store` would otherwise overwrite.
void SharedArrays::fetch(Runtime& runtime, const Monitor& monitor, Location keeper, Report& report) {
  for (std::size_t k = 0; k < uses_.size(); ++k) {
    RawUse& use = uses_[k];
    if (use.location.is_host() || use.location == keeper) continue;
    const std::shared_ptr<void> memory = allocate_host(bytes_of(use));
    if (use.is_read() || !use.layout.is_regular()) {
      copy_and_wait(runtime, monitor, {memory.get(), use.data, bytes_of(use)}, Location::host(), use.location,
                    report);
    }
    mirrors_.push_back({use, memory});
    use.data = memory.get();
    use.location = Location::host();
  }
}

void SharedArrays::store(Runtime& runtime, const Monitor& monitor, Report& report) {
  for (const Mirror& mirror : mirrors_) {
    const RawUse& use = mirror.original;
    if (!use.is_written()) continue;
    copy_and_wait(runtime, monitor, {use.data, mirror.memory.get(), bytes_of(use)}, use.location,
                  Location::host(), report);
  }
}

RawSlice SharedArrays::slice(std::size_t use, Interval chunk) const {
  const RawUse& array = uses_[use];
  if (array.access == Access::merge) return {chunk, nullptr};
  const Interval wanted = array.access == Access::read_all ? Interval{0, array.size} : array.layout(chunk);
  const Index first = std::clamp<Index>(wanted.first, 0, array.size);
  return {{first, std::clamp(wanted.end, first, array.size)},
          static_cast<char*>(array.data) + first * array.element_bytes};
}

Index SharedArrays::bytes_away_from(Location location, Interval chunk) const {
  Index bytes = 0;
  for (std::size_t k = 0; k < uses_.size(); ++k) {
    if (uses_[k].access == Access::read_all || uses_[k].location == location) continue;
    bytes += std::min(slice(k, chunk).size(), Index{1} << 40) * uses_[k].element_bytes;
  }
  return bytes;
}

Index SharedArrays::whole_bytes_away_from(Location location) const {
  Index bytes = 0;
  for (const RawUse& use : uses_)
    bytes += use.access == Access::read_all && use.location != location ? bytes_of(use) : 0;
  return bytes;
}

Results SharedArrays::room_for_results(Interval chunk) const {
  Results results(merges_ ? uses_.size() : 0);
  for (std::size_t k = 0; k < results.size(); ++k) {
    if (uses_[k].access == Access::merge) results[k] = allocate_host(chunk.size() * uses_[k].element_bytes);
  }
  return results;
}

void SharedArrays::deliver(Interval chunk, Results results) {
  if (!merges_) return;
  std::unique_lock lock(mutex_);
  waiting_.try_emplace(chunk.first, chunk, std::move(results));
  while (!waiting_.empty() && waiting_.begin()->first == merged_) {
    const auto [items, ready] = std::move(waiting_.extract(waiting_.begin()).mapped());
    lock.unlock();
    for (std::size_t k = 0; k < uses_.size(); ++k) {
      if (ready[k]) uses_[k].merge({items, ready[k].get()});
    }
    lock.lock();
    merged_ = items.end;
  }
}

}  // namespace yoke::detail
