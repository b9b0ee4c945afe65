#include "runtime/share/arrays.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/first_error.hpp"
#include "runtime/work_checks.hpp"

namespace yoke::detail {
namespace {

constexpr Index most_waiting_bytes = Index{32} << 20;

Index bytes_of(const RawUse& use) { return use.size * use.element_bytes; }

bool overlap(const RawUse& a, const RawUse& b) {
  const auto* first_a = static_cast<const char*>(a.data);
  const auto* first_b = static_cast<const char*>(b.data);
  return a.is_callers() && b.is_callers() && a.size > 0 && b.size > 0 && a.location == b.location &&
         std::less<>()(first_a, first_b + bytes_of(b)) && std::less<>()(first_b, first_a + bytes_of(a));
}

}  // namespace

SharedArrays::SharedArrays(const std::string& where, const Work& work, const std::vector<RawUse>& uses)
    : uses_(uses) {
  for (std::size_t k = 0; k < uses.size(); ++k) {
    if (uses[k].temporary >= 0)
      throw Error(fmt::format("{}: array {} is a Temporary, which only its graph can use", where, k));
    check_array(where, work, k, uses[k]);
    if (uses[k].is_written() && !uses[k].layout) {
      throw Error(
          fmt::format("{}: array {} is written whole, which only a graph's task can do: devices would "
                      "overwrite each other",
                      where, k));
    }
    if (uses[k].access == Access::merge) result_bytes_ += uses[k].element_bytes;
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

// Outputs are fetched too: `store` would otherwise overwrite what no chunk on the host writes.
void SharedArrays::fetch(Runtime& runtime, const Monitor& monitor, Location keeper, Report& report) {
  for (RawUse& use : uses_) {
    if (use.location.is_host() || use.location == keeper) continue;
    const std::shared_ptr<void> memory = allocate_host(bytes_of(use));
    copy_and_wait(runtime, monitor, {memory.get(), use.data, bytes_of(use)}, Location::host(), use.location,
                  report);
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
  if (array.is_callers()) return slice_of(array, array.data, chunk);
  return {array.layout ? (*array.layout)(chunk) : Interval{0, array.size}, nullptr};
}

Index SharedArrays::bytes_away_from(Location location, Interval chunk) const {
  Index bytes = 0;
  for (std::size_t k = 0; k < uses_.size(); ++k) {
    if (!uses_[k].layout || uses_[k].location == location) continue;
    bytes += std::min(slice(k, chunk).size(), Index{1} << 40) * uses_[k].element_bytes;
  }
  return bytes;
}

Index SharedArrays::whole_bytes_away_from(Location location) const {
  Index bytes = 0;
  for (const RawUse& use : uses_) bytes += !use.layout && use.location != location ? bytes_of(use) : 0;
  return bytes;
}

Results SharedArrays::room_for_results(Interval chunk) const {
  Results results(result_bytes_ > 0 ? uses_.size() : 0);
  for (std::size_t k = 0; k < results.size(); ++k) {
    if (uses_[k].access == Access::merge) results[k] = allocate_host(chunk.size() * uses_[k].element_bytes);
  }
  return results;
}

void SharedArrays::deliver(Interval chunk, Results&& results, const Monitor& monitor) {
  if (result_bytes_ == 0) return;
  std::unique_lock lock(mutex_);
  waiting_[chunk.first] = {chunk, std::move(results)};
  waiting_items_ += chunk.size();
  // Only a merge under way is waited for. A chunk that is yet to come may need this very thread.
  merged_one_.wait(lock,
                   [this] { return !is_merging_ || waiting_items_ <= most_waiting_bytes / result_bytes_; });
  while (!is_merging_ && !waiting_.empty() && waiting_.begin()->first == merged_) {
    const std::pair<Interval, Results> next = std::move(waiting_.extract(waiting_.begin()).mapped());
    is_merging_ = true;
    lock.unlock();
    FirstError error;
    error.guard([&] {
      monitor.check();
      for (std::size_t k = 0; k < uses_.size(); ++k) {
        if (next.second[k]) uses_[k].merge({next.first, next.second[k].get()});
      }
    });
    lock.lock();
    is_merging_ = false;
    waiting_items_ -= next.first.size();
    merged_one_.notify_all();
    error.rethrow();
    merged_ = next.first.end;
  }
}

}  // namespace yoke::detail
