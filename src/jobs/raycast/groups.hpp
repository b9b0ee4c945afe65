// A parallel sort for items whose order begins with a small number.
#pragma once

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

#include "jobs/arrays/relaxed.hpp"
#include "runtime/memory_pool.hpp"
#include "yoke/core/parallel.hpp"

namespace yoke::detail::rays {

/// Calls `visit(k)` from 0 to `count`, for quick visits.
void for_each_index(const Parallel& threads, Index count, const auto& visit) {
  threads.for_ranges(count, 4096, [&](Index first, Index end) {
    for (Index k = first; k < end; ++k) visit(k);
  });
}

/// Uninitialised, so that its pages are first touched by the threads that fill it.
template <class T>
class Array {
 public:
  explicit Array(Index size) : memory_(allocate_host(size * Index{sizeof(T)})), size_(size) {}

  Index size() const { return size_; }
  T* data() const { return static_cast<T*>(memory_.get()); }
  T& operator[](Index index) const { return data()[index]; }

 private:
  std::shared_ptr<void> memory_;
  Index size_;
};

template <class Item>
class Groups {
 public:
  /// `list(k, add)` calls `add(group, item)` for the items of source k. It is called twice for each source.
  Groups(const Parallel& threads, Index groups, Index sources, const auto& list) : bounds_(groups + 1) {
    std::fill_n(bounds_.data(), groups + 1, 0);
    for_each_index(threads, sources, [&](Index k) {
      list(k, [&](Index group, const Item& /*item*/) { relaxed::add(&bounds_[group + 1], 1); });
    });
    const relaxed::Counter last = bounds_[groups];
    std::exclusive_scan(bounds_.data(), bounds_.data() + groups + 1, bounds_.data(), relaxed::Counter{0});
    items_ = Array<Item>(static_cast<Index>(bounds_[groups] + last));
    for_each_index(threads, sources, [&](Index k) {
      list(k, [&](Index group, const Item& item) {
        items_.data()[relaxed::add(&bounds_[group + 1], 1)] = item;
      });
    });
    threads.for_ranges(groups, 256, [&](Index first, Index end) {
      for (Index group = first; group < end; ++group) std::sort((*this)[group].begin(), (*this)[group].end());
    });
  }

  std::span<Item> operator[](Index group) const {
    return {items_.data() + bounds_[group], items_.data() + bounds_[group + 1]};
  }
  std::span<Item> all() const { return {items_.data(), items_.data() + items_.size()}; }

 private:
  Array<relaxed::Counter> bounds_;
  Array<Item> items_{0};
};

}  // namespace yoke::detail::rays
