// Dynamic time warping: how near two series are if either may wait for the other. docs/dtw.md is the guide.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "yoke/runtime/context.hpp"
#include "yoke/table/pairs.hpp"

namespace yoke {

struct DtwOptions {
  Index dimensions = 1;  ///< Numbers in a point. A series holds its points one after another.
  /// Pairs only points i and j with |i − j| ≤ window, widened toward the longer series by the difference.
  std::optional<Index> window{};
  bool search = false;  ///< Compares `a` with the part of `b` that is nearest to it. Not with a window.
  bool path = false;    ///< Finds which points are paired, too.
  /// For `dtw_distances`: of each first series' pairs, only so many, the nearest first, and of equals the
  /// earlier.
  std::optional<Index> top{};
};

struct Dtw {
  /// The root of the least sum of squared differences. It is infinite if just one series is empty.
  double distance = 0;
  Interval b_part{};  ///< All points of `b`, or with `search` the nearest part: of equals, the first to end.
  std::vector<std::array<Index, 2>>
      path{};  ///< If it was asked for: a point of `a` and one of `b`, in order.
};

struct DtwResult : Dtw {
  Report report;
};

/// The series may be in host or GPU memory. The sums have their precision, or with several dimensions are
/// doubles. Throws Error for options that make no sense, and for a NaN or an infinity, with its place.
DtwResult dtw(const Context& context, View<const double> a, View<const double> b,
              const DtwOptions& options = {});
DtwResult dtw(const Context& context, View<const float> a, View<const float> b,
              const DtwOptions& options = {});

struct PairDtw : Dtw {
  Index a = 0, b = 0;  ///< The places of the two series in their lists.
};

/// Calls `sink` with the distance of each pair, as `solve_batch` does: in their order, on any thread, one at
/// a time. The pairs before the first that has a NaN may have been passed on when that is refused.
Report dtw_distances(const Context& context, const Pairs<double>& pairs,
                     const std::function<void(const PairDtw&)>& sink, const DtwOptions& options = {});
Report dtw_distances(const Context& context, const Pairs<float>& pairs,
                     const std::function<void(const PairDtw&)>& sink, const DtwOptions& options = {});

}  // namespace yoke
