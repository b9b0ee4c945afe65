// What all ranks do together. Each calls these in the same order, and a process that is alone may too.
#pragma once

#include <functional>
#include <vector>

#include "runtime/monitor.hpp"
#include "runtime/ranks/network.hpp"

namespace yoke::detail {

/// Throws Cancelled if a stop is requested first.
void wait_for(Transfer& transfer, const Monitor& monitor);

/// `all` has room for `bytes` from each rank.
void all_gather(const Ranks& ranks, const Monitor& monitor, const void* own, void* all, Index bytes);

template <class T>
std::vector<T> all_gather(const Ranks& ranks, const Monitor& monitor, const T& own) {
  std::vector<T> all(static_cast<std::size_t>(ranks.count()));
  all_gather(ranks, monitor, &own, all.data(), Index{sizeof(T)});
  return all;
}

/// Runs one rank's part of a shared call, and returns the report of all ranks. If it throws on one rank, the
/// others wait no longer, and throw an Error with its message, or Cancelled. A rank's own exception keeps its
/// type. The ranks can then make another call. Inside another shared call, it only runs `part`.
Report on_all_ranks(const Context& context, const std::function<Report()>& part);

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
