// The sparse matrices that a job is given: their checks, and their copies in another memory.
#pragma once

#include <string_view>

#include "jobs/arrays/operands.hpp"
#include "jobs/arrays/steps.hpp"
#include "yoke/core/sparse.hpp"

namespace yoke::detail {

/// These throw Error, with `who` for the job's name. The first two read no array.
void check_shape(std::string_view who, const SparsePattern& pattern, const RawArray* values = nullptr);
void check_square(std::string_view who, const SparsePattern& graph);
/// Of a pattern on the host. The second includes the first.
void check_starts(std::string_view who, const SparsePattern& pattern, const Parallel& parallel);
void check_entries(std::string_view who, const SparsePattern& pattern, const Parallel& parallel);
/// For a pattern, in any memory, in which a kernel has met a fault.
[[noreturn]] void explain_fault(std::string_view who, const SparsePattern& pattern, Steps& steps);

template <class T>
void check_shape(std::string_view who, const SparseView<T>& matrix) {
  const RawArray values = raw_input(matrix.values);
  check_shape(who, matrix, &values);
}

/// An output must lie apart from each array.
void check_apart(std::string_view who, const RawArray& output, const SparsePattern& pattern);

inline SparsePattern placed(Steps& steps, const SparsePattern& pattern, Location location) {
  return {pattern.rows, pattern.columns, steps.placed(pattern.starts, location),
          steps.placed(pattern.indices, location)};
}

template <class T>
SparseView<T> placed(Steps& steps, const SparseView<T>& matrix, Location location) {
  return {placed(steps, static_cast<const SparsePattern&>(matrix), location),
          steps.placed(matrix.values, location)};
}

/// For shared work on rows: their starts with the end of the last, and their entries. `starts` is on the
/// host.
inline Layout starts_layout() {
  return [](Interval rows) { return Interval{rows.first, rows.end + 1}; };
}
inline Layout entries_layout(const Index* starts) {
  return [starts](Interval rows) { return Interval{starts[rows.first], starts[rows.end]}; };
}

/// Calls body(first, end) for ranges of rows that have about `size` entries and rows. The starts must be
/// right.
void for_row_ranges(const Parallel& parallel, const SparsePattern& pattern, Index size,
                    const std::function<void(Index, Index)>& body);

}  // namespace yoke::detail
