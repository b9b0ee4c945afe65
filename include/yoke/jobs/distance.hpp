// Edit distances: the fewest edits that turn one string into another. docs/distance.md is the guide.
#pragma once

#include <functional>
#include <optional>

#include "yoke/jobs/cigar.hpp"
#include "yoke/jobs/letters.hpp"
#include "yoke/runtime/context.hpp"

namespace yoke {

/// Which edits there are. Each costs 1.
enum class Metric {
  levenshtein,  ///< Insertions, deletions and substitutions.
  lcs,          ///< Insertions and deletions, which leave a longest common subsequence.
  osa,          ///< Levenshtein's, and swaps of two neighbours that are not edited again.
};

struct DistanceOptions {
  Metric metric = Metric::levenshtein;
  std::optional<Index> max_distance{};  ///< Greater distances are not worked out.
  bool search = false;  ///< Compares `a` with the part of `b` that is nearest to it. Not for Metric::lcs.
  bool cigar = false;   ///< Finds the edits too.
};

struct Distance {
  Index distance = 0;      ///< `max_distance` + 1 if it is beyond that.
  bool is_beyond = false;  ///< If so, the fields below are empty.
  Index length = 0;        ///< With Metric::lcs: of the common subsequence.
  Interval b_part{};       ///< All of `b`, or with `search` the nearest part: of equals, the first to end.
  Cigar cigar{};           ///< If it was asked for. Gaps lie leftmost, and a swap is "2X".
};

struct DistanceResult : Distance {
  Report report;
};

/// The strings may be in host or GPU memory. Throws Error for options that make no sense, and for a string of
/// 2³⁰ letters or more.
DistanceResult distance(const Context& context, Letters a, Letters b, const DistanceOptions& options = {});

struct PairDistance : Distance {
  Index a = 0, b = 0;  ///< The places of the two strings in their lists.
};

/// Calls `sink` with the distance of each pair, as `solve_batch` does: in their order, on any thread, one at
/// a time.
Report distances(const Context& context, const LetterPairs& pairs,
                 const std::function<void(const PairDistance&)>& sink, const DistanceOptions& options = {});

}  // namespace yoke
