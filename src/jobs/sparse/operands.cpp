#include "jobs/sparse/operands.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "jobs/sparse/search.hpp"
#include "yoke/core/math.hpp"

namespace yoke::detail {
namespace {

constexpr Index checked_at_once = Index{1} << 18;

// The first that `is_bad`, or `count`.
Index first_bad(const Parallel& parallel, Index count, const auto& is_bad) {
  std::atomic<bool> any = false;
  parallel.for_ranges(count, checked_at_once, [&](Index first, Index end) {
    unsigned own = 0;
    for (Index k = first; k < end; ++k) own |= static_cast<unsigned>(is_bad(k));
    if (own != 0) any = true;
  });
  Index first = any ? 0 : count;
  while (first < count && !is_bad(first)) ++first;
  return first;
}

}  // namespace

void check_shape(std::string_view who, const SparsePattern& pattern, const RawArray* values) {
  if (std::min(pattern.rows, pattern.columns) < 0 ||
      std::max(pattern.rows, pattern.columns) > most_sparse_side) {
    throw Error(fmt::format("{}: a sparse matrix has 0 to {} rows and columns, not {} x {}", who,
                            most_sparse_side, pattern.rows, pattern.columns));
  }
  if (pattern.starts.size != pattern.rows + 1) {
    throw Error(fmt::format("{}: {} rows need {} starts, not {}", who, pattern.rows, pattern.rows + 1,
                            pattern.starts.size));
  }
  if (values != nullptr && values->size != pattern.entries())
    throw Error(fmt::format("{}: there are {} indices, and {} values", who, pattern.entries(), values->size));
  for (const RawArray& array : {raw_input(pattern.starts), raw_input(pattern.indices),
                                values != nullptr ? *values : raw_input(pattern.starts)}) {
    check_input(who, array);
    if (array.size > 0 && array.location != pattern.location())
      throw Error(fmt::format("{}: a sparse matrix's arrays must all lie in one memory", who));
  }
}

void check_square(std::string_view who, const SparsePattern& graph) {
  if (graph.rows != graph.columns)
    throw Error(fmt::format("{}: a graph's matrix is square, not {} x {}", who, graph.rows, graph.columns));
}

void check_starts(std::string_view who, const SparsePattern& pattern, const Parallel& parallel) {
  const Index* starts = pattern.starts.data;
  if (starts[0] != 0 || starts[pattern.rows] != pattern.entries()) {
    throw Error(fmt::format("{}: the starts must run from 0 to the {} entries, not from {} to {}", who,
                            pattern.entries(), starts[0], starts[pattern.rows]));
  }
  const Index row = first_bad(parallel, pattern.rows, [=](Index k) { return starts[k] > starts[k + 1]; });
  if (row < pattern.rows)
    throw Error(
        fmt::format("{}: row {} starts at {}, and ends at {}", who, row, starts[row], starts[row + 1]));
}

void check_entries(std::string_view who, const SparsePattern& pattern, const Parallel& parallel) {
  check_starts(who, pattern, parallel);
  const std::int32_t* indices = pattern.indices.data;
  const Index entry =
      first_bad(parallel, pattern.entries(), [=, end = std::uint32_t(pattern.columns)](Index k) {
        return static_cast<std::uint32_t>(indices[k]) >= end;
      });
  if (entry == pattern.entries()) return;
  throw Error(fmt::format("{}: row {} has the index {}, and there are {} columns", who,
                          row_of(pattern.starts.data, entry, 0, pattern.rows), indices[entry],
                          pattern.columns));
}

void explain_fault(std::string_view who, const SparsePattern& pattern, Steps& steps) {
  check_entries(who, placed(steps, pattern, Location::host()), steps.threads("check"));
  throw Error(fmt::format("{}: a matrix changed during the call", who));
}

void check_apart(std::string_view who, const RawArray& output, const SparsePattern& pattern) {
  check_apart(who, output, raw_input(pattern.starts));
  check_apart(who, output, raw_input(pattern.indices));
}

void for_row_ranges(const Parallel& parallel, const SparsePattern& pattern, Index size,
                    const std::function<void(Index, Index)>& body) {
  const auto row_at = [&](Index part) {
    const auto rows = std::views::iota(0, static_cast<int>(pattern.rows));
    const auto is_before = [&](int row) { return pattern.starts.data[row] + row < part * size; };
    return std::ranges::partition_point(rows, is_before) - rows.begin();
  };
  parallel.for_each(divide_up(pattern.entries() + pattern.rows, size),
                    [&](Index part) { body(row_at(part), row_at(part + 1)); });
}

}  // namespace yoke::detail
