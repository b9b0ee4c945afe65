#include "jobs/bundle/arrangement.hpp"

#include <algorithm>
#include <numeric>

namespace yoke::detail::bundling {
namespace {

using List = std::vector<std::int32_t>;

constexpr Index most_slabs = 256;
constexpr Index least_slab_observations = 512;
constexpr Index range_size = Index{1} << 12;

List zeros(Index size) { return List(static_cast<std::size_t>(size)); }

// A counting sort of the items 0 to `count`. Calls `put(place, item)`, and returns where each key starts.
List sort_by_key(Index count, Index keys, const auto& key_of, const auto& put) {
  List starts = zeros(keys + 2);
  for (Index k = 0; k < count; ++k) ++starts.data()[key_of(k) + 2];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (Index k = 0; k < count; ++k) put(starts.data()[key_of(k) + 1]++, static_cast<std::int32_t>(k));
  starts.pop_back();
  return starts;
}

List order_points(const BundleView<const double>& problem, const Tracks& tracks, const Parallel& parallel) {
  const Index cameras = problem.camera_count();
  List firsts = zeros(tracks.points());
  parallel.for_ranges(tracks.points(), range_size, [&](Index first, Index end) {
    for (Index point = first; point < end; ++point) {
      auto least = static_cast<std::int32_t>(cameras);
      for (Index n = 0; n < tracks.length(point); ++n)
        least = std::min(least, problem.camera_indices.data[tracks.observation(point, n)]);
      firsts.data()[point] = least;
    }
  });
  List order(firsts.size());
  const List starts = sort_by_key(
      std::ssize(firsts), cameras + 1, [&](Index k) { return firsts.data()[k]; },
      [&](Index place, std::int32_t point) { order.data()[place] = point; });
  order.resize(static_cast<std::size_t>(starts.data()[cameras]));
  return order;
}

// There are two slabs if there are two points.
List cut_slabs(const List& point_starts) {
  const Index total = point_starts.back(), points = std::ssize(point_starts) - 1;
  const Index size = std::max(divide_up(total, most_slabs), std::min(least_slab_observations, total / 2));
  List starts{0};
  for (std::int32_t k = 1; k < points; ++k) {
    const bool is_full = point_starts.data()[k] - point_starts.data()[starts.back()] >= size;
    if (is_full || (k + 1 == points && starts.size() == 1)) starts.push_back(k);
  }
  starts.push_back(static_cast<std::int32_t>(points));
  return starts;
}

struct Keyed {
  std::int32_t key;
  Term term;
};

// One slab's terms by their keys, and the key and the length of each of its runs.
struct SlabRuns {
  SlabRuns() = default;
  SlabRuns(const std::vector<Keyed>& all, Index keys, Index longest) : terms(all.size()) {
    const List starts = sort_by_key(
        std::ssize(all), keys, [&](Index k) { return all.data()[k].key; },
        [&](Index place, Index k) { terms.data()[place] = all.data()[k].term; });
    for (std::int32_t key = 0; key < keys; ++key) {
      Index left = starts.data()[key + 1] - starts.data()[key];
      for (Index count = divide_up(left, longest); count > 0; --count) {
        runs.push_back({key, static_cast<std::int32_t>(left / count)});
        left -= left / count;
      }
    }
  }

  struct Run {
    std::int32_t key, length;
  };
  std::vector<Term> terms;
  std::vector<Run> runs;
};

// `list_terms(point, all)` appends a point's terms.
RunList make_runs(Steps& steps, const List& slab_starts, Index keys, Index longest, const auto& list_terms) {
  const Parallel parallel = steps.threads("arrange");
  std::vector<SlabRuns> slabs(slab_starts.size() - 1);
  parallel.for_each(std::ssize(slabs), [&](Index slab) {
    std::vector<Keyed> all;
    for (std::int32_t k = slab_starts.data()[slab]; k < slab_starts.data()[slab + 1]; ++k) list_terms(k, all);
    slabs.data()[slab] = {all, keys, longest};
  });
  RunList list{.terms = {}, .starts = {0}, .key_starts = {}, .by_key = {}, .slab_starts = {0}};
  List key_of;
  for (const SlabRuns& slab : slabs) {
    for (const auto [key, length] : slab.runs) {
      key_of.push_back(key);
      list.starts.push_back(list.starts.back() + length);
    }
    list.slab_starts.push_back(static_cast<std::int32_t>(key_of.size()));
  }
  list.terms = steps.allocate<Term>(list.starts.back(), Location::host());
  parallel.for_each(std::ssize(slabs), [&](Index slab) {
    std::ranges::copy(slabs.data()[slab].terms,
                      list.terms.data + list.starts.data()[list.slab_starts.data()[slab]]);
  });
  list.by_key.resize(key_of.size());
  list.key_starts = sort_by_key(
      std::ssize(key_of), keys, [&](Index run) { return key_of.data()[run]; },
      [&](Index place, std::int32_t run) { list.by_key.data()[place] = run; });
  return list;
}

}  // namespace

Tracks::Tracks(const BundleView<const double>& problem, const Parallel& parallel) {
  const std::int32_t* const point_of = problem.point_indices.data;
  const Index count = problem.observation_count(), points = problem.point_count();
  if (!std::is_sorted(point_of, point_of + count)) {
    sorted_ = zeros(count);
    starts_ = sort_by_key(
        count, points, [&](Index k) { return point_of[k]; },
        [&](Index place, std::int32_t k) { sorted_.data()[place] = k; });
    return;
  }
  starts_ = zeros(points + 1);
  parallel.for_ranges(points + 1, range_size, [&](Index first, Index end) {
    auto k = static_cast<std::int32_t>(std::lower_bound(point_of, point_of + count, first) - point_of);
    for (Index point = first; point < end; ++point) {
      while (k < count && point_of[k] < point) ++k;
      starts_.data()[point] = k;
    }
  });
}

Arrangement::Arrangement(Steps& steps, const BundleView<const double>& problem, const Tracks& tracks,
                         bool has_pairs)
    : cameras(problem.camera_count()),
      pairs(has_pairs ? pair_key(0, cameras) : 0),
      order(order_points(problem, tracks, steps.threads("arrange"))),
      point_starts(order.size() + 1),
      camera_of(steps.allocate<std::int32_t>(problem.observation_count(), Location::host())),
      pixels(steps.allocate<Pair>(problem.observation_count(), Location::host())) {
  for (std::size_t k = 0; k < order.size(); ++k)
    point_starts[k + 1] = point_starts[k] + static_cast<std::int32_t>(tracks.length(order[k]));
  slab_starts = cut_slabs(point_starts);
  steps.threads("arrange").for_ranges(std::ssize(order), range_size, [&](Index first, Index end) {
    for (Index k = first; k < end; ++k) {
      for (Index start = point_starts.data()[k], place = start; place < point_starts.data()[k + 1]; ++place) {
        const Index source = tracks.observation(order.data()[k], place - start);
        camera_of.data[place] = problem.camera_indices.data[source];
        pixels.data[place] = {problem.pixels.data[2 * source], problem.pixels.data[2 * source + 1]};
      }
    }
  });

  const std::int32_t* const starts = point_starts.data();
  by_camera = make_runs(steps, slab_starts, cameras, longest_camera_run,
                        [&](std::int32_t point, std::vector<Keyed>& all) {
                          for (std::int32_t a = starts[point]; a < starts[point + 1]; ++a)
                            all.push_back({camera_of.data[a], {a, point}});
                        });
  by_pair.slab_starts.resize(slab_starts.size());
  if (!has_pairs) return;
  // A camera that sees a point twice makes a pair with itself, in both orders.
  by_pair = make_runs(steps, slab_starts, pairs, longest_pair_run, [&](Index point, std::vector<Keyed>& all) {
    for (std::int32_t a = starts[point]; a < starts[point + 1]; ++a) {
      for (std::int32_t b = starts[point]; b < starts[point + 1]; ++b) {
        const Index i = camera_of.data[a], j = camera_of.data[b];
        if (a != b && i <= j) all.push_back({static_cast<std::int32_t>(pair_key(i, j)), {a, b}});
      }
    }
  });
}

Span Arrangement::span(Index first_slab, Index end_slab) const {
  const auto of = [&](const List& starts) {
    return Interval{starts.data()[first_slab], starts.data()[end_slab]};
  };
  return {{first_slab, end_slab}, of(slab_starts), of(by_camera.slab_starts), of(by_pair.slab_starts)};
}

}  // namespace yoke::detail::bundling
