// Peer: edlib's edit distance and path against yoke's, on one core.
//   cmake --build build --target bench_edlib && build/bench/bench_edlib [LENGTH | --check [GROUPS]]
#include <edlib.h>

#include "peer_check.hpp"
#include "yoke/jobs/distance.hpp"

namespace yoke::bench {
namespace {

struct Found {
  Index distance, end;
};

Found with_edlib(std::string_view a, std::string_view b, EdlibAlignMode mode,
                 EdlibAlignTask task = EDLIB_TASK_DISTANCE) {
  const EdlibAlignResult result =
      edlibAlign(a.data(), static_cast<int>(a.size()), b.data(), static_cast<int>(b.size()),
                 edlibNewAlignConfig(-1, mode, task, nullptr, 0));
  if (result.status != EDLIB_STATUS_OK) throw Error("edlib failed");
  Found found{result.editDistance, result.endLocations[0] + 1};
  edlibFreeAlignResult(result);
  // Where nothing matches, the empty part is the first to end. edlib does not always list it.
  if (mode == EDLIB_MODE_HW && found.distance == std::ssize(a)) found.end = 0;
  return found;
}

void compare(Index length) {
  const Context context = one_core();
  const auto compare_on = [&](std::string_view kind, const StringPair& pair) {
    for (const bool cigar : {false, true}) {
      const EdlibAlignTask task = cigar ? EDLIB_TASK_PATH : EDLIB_TASK_DISTANCE;
      race(fmt::format("edit distance{}, {} {}", cigar ? " and path" : "", length, kind), pair.cells(),
           [&] { return Answers{distance(context, pair.a, pair.b, {.cigar = cigar}).distance}; },
           {"edlib", [&] { return Answers{with_edlib(pair.a, pair.b, EDLIB_MODE_NW, task).distance}; }});
    }
  };
  compare_on("unrelated", unrelated_dna(length));
  compare_on("5% apart", similar_dna(length));
}

void check_pair(const Group& group, Index k, const Distance& ours, Found theirs,
                const DistanceOptions& options) {
  const auto require = [&](std::string_view what, Index found, Index expected) {
    if (found == expected) return;
    group.require(k,
                  fmt::format("with search {}, cigar {} and max_distance {}, {}", options.search,
                              options.cigar, options.max_distance.value_or(-1), what),
                  found, expected);
  };
  const Index most = options.max_distance.value_or(theirs.distance);
  require("the distance", ours.distance, std::min(theirs.distance, most + 1));
  require("is_beyond", ours.is_beyond, theirs.distance > most);
  if (ours.is_beyond) return;
  require("the end", ours.b_part.end, theirs.end);
  const std::string_view a = text_of(group.a[k]);
  const std::string_view part = part_of(text_of(group.b[k]), ours.b_part);
  if (options.cigar) {
    const Index score =
        group.rescore(k, ours.cigar, a, part, 0, 1, [](char x, char y) { return x == y ? 0 : -1; });
    require("the CIGAR's cost", -score, theirs.distance);
  } else if (options.search) {
    require("the distance to the part", with_edlib(a, part, EDLIB_MODE_NW).distance, theirs.distance);
  }
}

Index check_group(const Context& context, Index number) {
  std::string bytes;  // edlib takes at most 255 different ones
  for (int byte = 1; byte < 256; ++byte) bytes += static_cast<char>(byte);
  const std::string_view alphabets[] = {dna, "A", "AB", dna, amino_acids, bytes, dna};
  Group group(number, alphabets[number % std::ssize(alphabets)], 0);
  for (const bool search : {false, true}) {
    std::vector<Found> theirs(static_cast<std::size_t>(group.a.size()));
    for (Index k = 0; Found& found : theirs) {
      found = with_edlib(text_of(group.a[k]), text_of(group.b[k]), search ? EDLIB_MODE_HW : EDLIB_MODE_NW);
      ++k;
    }
    for (const bool cigar : {false, true}) {
      DistanceOptions options{.search = search, .cigar = cigar};
      const auto expected = [&](Index k) { return theirs[static_cast<std::size_t>(k)]; };
      const auto check_one = [&](Index k, std::optional<Index> most) {
        options.max_distance = most;
        check_pair(group, k, distance(context, group.a[k], group.b[k], options), expected(k), options);
      };
      for (Index k = 0; k < group.a.size(); ++k) {
        check_one(k, std::nullopt);
        check_one(k, std::max<Index>(0, expected(k).distance - 1 + group.strings.below(3)));
      }
      for (const std::optional<Index> most : {std::optional<Index>(), std::optional(expected(0).distance)}) {
        options.max_distance = most;
        Index next = 0;
        const auto sink = [&](const PairDistance& pair) {
          group.require(pair.a, "its place in the batch", next++, pair.a);
          check_pair(group, pair.a, pair, expected(pair.a), options);
        };
        distances(context, zipped(group.a, group.b), sink, options);
        group.require(0, "the count of results", next, group.a.size());
      }
    }
  }
  return group.a.size();
}

void check(Index groups) { check_groups(groups, check_group); }

}  // namespace
}  // namespace yoke::bench

int main(int count, char** words) {
  return yoke::bench::run_peer(count, words, yoke::bench::compare, yoke::bench::check);
}
