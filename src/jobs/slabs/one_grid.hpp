// How a call on slabs begins among ranks.
#pragma once

#include <bit>

#include "runtime/ranks/collectives.hpp"

namespace yoke::detail::slabs {

inline Index bits_of(double value) { return std::bit_cast<Index>(value); }

/// Runs `job` on each rank, once all have been seen to have the same numbers, which `what` names. Inside a
/// body or a sink, it gets a context that works alone.
inline Report on_one_grid(const Context& given, const char* what, std::initializer_list<Index> numbers,
                          const std::function<Report(const Context&)>& job) {
  if (!is_shared(given)) return job(given.with_ranks({}));
  return on_all_ranks(given, [&] {
    const Context quiet = given.unobserved();
    require_same(given.ranks(), Monitor(quiet, "ranks", "items", 1), what, numbers);
    return job(given);
  });
}

}  // namespace yoke::detail::slabs
