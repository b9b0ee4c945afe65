// Ids that lie close together are looked up in a table, and others are sorted and searched for.
#include "vertex_numbers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <iterator>

namespace yoke::io::detail {
namespace {

using Ids = std::vector<std::int64_t>;

constexpr Index arcs_in_task = 1 << 18;

Ids sorted_ids(const std::int64_t* from, const std::int64_t* to, Index arcs, const Parallel& parallel) {
  std::vector<Ids> runs(static_cast<std::size_t>((arcs + arcs_in_task - 1) / arcs_in_task));
  parallel.for_ranges(arcs, arcs_in_task, [&](Index first, Index end) {
    Ids ids;
    std::unique_copy(from + first, from + end, std::back_inserter(ids));
    ids.insert(ids.end(), to + first, to + end);
    std::ranges::sort(ids);
    runs[static_cast<std::size_t>(first / arcs_in_task)].assign(ids.begin(),
                                                                std::ranges::unique(ids).begin());
  });
  while (runs.size() > 1) {
    const std::size_t kept = (runs.size() + 1) / 2;
    parallel.for_each(std::ssize(runs) / 2, [&](Index pair) {
      const auto k = static_cast<std::size_t>(pair);
      const Ids a = std::exchange(runs[k], {}), b = std::exchange(runs[kept + k], {});
      std::ranges::set_union(a, b, std::back_inserter(runs[k]));
    });
    runs.resize(kept);
  }
  return std::move(runs[0]);
}

}  // namespace

VertexNumbers number_vertices(const Input& input, const std::int64_t* from, const std::int64_t* to,
                              Index arcs, const Parallel& parallel) {
  std::int64_t least = from[0], greatest = from[0];
  for (Index k = 0; k < arcs; ++k) {
    least = std::min(least, std::min(from[k], to[k]));
    greatest = std::max(greatest, std::max(from[k], to[k]));
  }
  const auto offset = [least](std::int64_t id) { return std::size_t(id) - std::size_t(least); };
  require_memory(arcs, 24);
  VertexNumbers numbers{{}, room_for<std::int32_t>(arcs), room_for<std::int32_t>(arcs)};
  Ids& ids = numbers.ids;
  const auto renumber = [&](const auto& number_of) {
    if (std::ssize(ids) > most_sparse_side) input.fail(fmt::format("has over {} vertices", most_sparse_side));
    parallel.for_ranges(arcs, arcs_in_task, [&](Index first, Index end) {
      std::transform(from + first, from + end, numbers.from.get() + first, number_of);
      std::transform(to + first, to + end, numbers.to.get() + first, number_of);
    });
  };

  if (offset(greatest) / 4 > static_cast<std::size_t>(arcs)) {
    ids = sorted_ids(from, to, arcs, parallel);
    renumber([&](std::int64_t id) { return std::int32_t(std::ranges::lower_bound(ids, id) - ids.begin()); });
    return numbers;
  }
  std::vector<std::int32_t> table(offset(greatest) + 1);
  parallel.for_ranges(arcs, arcs_in_task, [&](Index first, Index end) {
    for (Index k = first; k < end; ++k) {
      for (const std::int64_t id : {from[k], to[k]}) {
        // Writing only once keeps the cores from fighting over a hub's entry.
        const std::atomic_ref occurs(table[offset(id)]);
        if (occurs.load(std::memory_order_relaxed) == 0) occurs.store(1, std::memory_order_relaxed);
      }
    }
  });
  for (std::size_t k = 0; k < table.size(); ++k) {
    if (std::exchange(table[k], std::int32_t(ids.size())) != 0) ids.push_back(least + std::int64_t(k));
  }
  renumber([&](std::int64_t id) { return table[offset(id)]; });
  return numbers;
}

}  // namespace yoke::io::detail
