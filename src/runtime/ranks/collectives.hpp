// What all ranks do together. Each calls these in the same order, and a process that is alone may too.
#pragma once

#include <functional>
#include <vector>

#include "runtime/monitor.hpp"
#include "runtime/ranks/network.hpp"
#include "runtime/waiting.hpp"

namespace yoke::detail {

/// Throws Cancelled if a stop is requested first.
void wait_for(Transfer& transfer, const Monitor& monitor, double awake_seconds = longest_awake_wait);

/// Copies one rank's bytes to the others.
void broadcast(const Ranks& ranks, const Monitor& monitor, int from, void* data, Index bytes);

/// `all` has room for `bytes` from each rank.
void all_gather(const Ranks& ranks, const Monitor& monitor, const void* own, void* all, Index bytes);

template <class T>
std::vector<T> all_gather(const Ranks& ranks, const Monitor& monitor, const T& own) {
  std::vector<T> all(static_cast<std::size_t>(ranks.count()));
  all_gather(ranks, monitor, &own, all.data(), Index{sizeof(T)});
  return all;
}

/// Throws Error, on every rank, unless all have the same sizes. `what` has them.
void require_same(const Ranks& ranks, const Monitor& monitor, const char* what,
                  std::initializer_list<Index> sizes);

/// Runs one rank's part of a shared call, and returns the report of all ranks. If it throws on one rank, the
/// others wait no longer, and throw FailedElsewhere with its message, or Cancelled. A rank's own exception
/// keeps its type. The ranks can then make another call. Inside another shared call, it only runs `part`.
Report on_all_ranks(const Context& context, const std::function<Report()>& part);

/// Whether a call with this context is one that all ranks make.
inline bool is_shared(const Context& context) {
  return context.ranks().count() > 1 && context.ranks().network().apart == 0;
}

/// While it lasts, no call is shared: the caller's bodies and sinks run at other times on each rank.
class Apart {
 public:
  explicit Apart(const Context& context)
      : count_(context.ranks().count() > 1 ? &context.ranks().network().apart : nullptr) {
    if (count_ != nullptr) ++*count_;
  }
  Apart(const Apart&) = delete;
  ~Apart() {
    if (count_ != nullptr) --*count_;
  }

 private:
  std::atomic<int>* count_;
};

/// Tells whether work that has failed may be done again, which would confuse ranks that have had a part in
/// it.
class Retry {
 public:
  explicit Retry(const Ranks& ranks)
      : ranks_(ranks), calls_(ranks.count() > 1 ? ranks.network().calls.load() : 0) {}

  bool is_safe() const {
    return ranks_.count() == 1 ||
           (ranks_.network().calls == calls_ && ranks_.network().caller == std::thread::id());
  }

 private:
  const Ranks& ranks_;
  Index calls_;
};

}  // namespace yoke::detail
