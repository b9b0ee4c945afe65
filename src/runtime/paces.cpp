#include "runtime/paces.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace yoke::detail {
namespace {

constexpr std::size_t most_timings = 5;
constexpr std::size_t most_keys = 4096;  // more come only from a name for each task, and teach nothing

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[(values.size() - 1) / 2];
}

}  // namespace

SizeClass SizeClass::of(Index rows, Index columns) {
  const auto logarithm = [](Index side) {
    return static_cast<int>(std::lround(std::log2(static_cast<double>(std::max<Index>(side, 1)))));
  };
  return {logarithm(rows), logarithm(columns)};
}

std::optional<Paces::Found> Paces::find(const Key& key, SizeClass size, std::size_t least_timings) const {
  const std::scoped_lock lock(mutex_);
  const auto known = timings_.find(key);
  if (known == timings_.end()) return std::nullopt;
  std::optional<Found> best;
  for (const auto& [other, timings] : known->second) {
    const int distance = std::abs(other.rows - size.rows) + std::abs(other.columns - size.columns);
    if (timings.paces.size() < least_timings || (best && distance > best->distance)) continue;
    best = {median(timings.paces), distance, timings.fresh};
  }
  return best;
}

std::optional<double> Paces::typical(const std::string& device) const {
  const std::scoped_lock lock(mutex_);
  std::vector<double> paces;
  for (const auto& [key, sizes] : timings_) {
    if (key.device != device) continue;
    for (const auto& [size, timings] : sizes) {
      if (timings.paces.size() > 1) paces.push_back(median(timings.paces));
    }
  }
  return paces.empty() ? std::nullopt : std::optional(median(paces));
}

void Paces::record(const Key& key, SizeClass size, double pace) {
  if (!std::isfinite(pace) || pace <= 0) return;
  const std::scoped_lock lock(mutex_);
  if (timings_.size() >= most_keys && !timings_.contains(key)) timings_.clear();
  Timings& timings = timings_[key][size];
  // After a trial, the old timings count as one, and so the better of the two prevails.
  if (std::exchange(timings.claim, 0) >= 1) timings.paces = {median(timings.paces)};
  if (timings.paces.size() >= most_timings) timings.paces.erase(timings.paces.begin());
  timings.paces.push_back(pace);
  ++timings.fresh;
}

bool Paces::pass_over(const Key& key, SizeClass size, double claim) {
  const std::scoped_lock lock(mutex_);
  const auto known = timings_.find(key);
  if (known == timings_.end()) return false;
  const auto found = known->second.find(size);
  return found != known->second.end() && (found->second.claim += claim) >= 1;
}

std::vector<Paces::Entry> Paces::entries() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Entry> entries;
  for (const auto& [key, sizes] : timings_) {
    for (const auto& [size, timings] : sizes) entries.push_back({key, size, timings.paces});
  }
  return entries;
}

void Paces::replace(const std::vector<Entry>& entries) {
  const std::scoped_lock lock(mutex_);
  timings_.clear();
  for (const Entry& entry : entries) timings_[entry.key][entry.size].paces = entry.paces;
}

}  // namespace yoke::detail
