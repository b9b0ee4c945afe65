// A way to run a loop on several threads, for code that knows nothing of a Context.
#pragma once

#include <functional>
#include <utility>

#include "yoke/core/config.hpp"

namespace yoke {

/// `Context::parallel` makes one. By default, loops run on the calling thread.
class Parallel {
 public:
  using Body = std::function<void(Index)>;
  using Loop = std::function<void(Index count, const Body& body)>;

  Parallel() = default;
  Parallel(int threads, Loop loop) : threads_(threads), loop_(std::move(loop)) {}

  int threads() const { return threads_; }

  /// Runs body(0) to body(count - 1) in any order, and passes on one of their exceptions.
  void for_each(Index count, const Body& body) const {
    if (loop_) return loop_(count, body);
    for (Index k = 0; k < count; ++k) body(k);
  }

  /// Calls body(first, end) for ranges of at most `most` that make up 0 to `count`.
  template <class RangeBody>
  void for_ranges(Index count, Index most, const RangeBody& body) const {
    for_each((count + most - 1) / most,
             [&](Index k) { body(k * most, count - k * most < most ? count : (k + 1) * most); });
  }

 private:
  int threads_ = 1;
  Loop loop_;
};

}  // namespace yoke
