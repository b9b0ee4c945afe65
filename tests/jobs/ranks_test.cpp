// Jobs on pairs give every rank the results of one process, in its order.
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <set>

#include "support/inputs.hpp"
#include "support/thread_ranks.hpp"
#include "yoke/jobs/align.hpp"
#include "yoke/jobs/distance.hpp"
#include "yoke/jobs/dtw.hpp"

namespace yoke::test {
namespace {

using Lines = std::vector<std::string>;
using Job = std::function<Report(const Context&, Lines&)>;

const std::vector<ContextOptions> three_ranks{
    {.device = Device::cpu}, {.device = Device::hybrid, .test_devices = {{}}}, {.threads = 1}};

void expect_same(const Job& job, std::size_t fewest_working_ranks = 3) {
  Lines expected;
  job(Context({.device = Device::cpu}), expected);
  on_ranks(three_ranks, [&](const Context& context) {
    Lines found;
    double progress = 0;
    const Report report = job(context.with_progress([&](double fraction) { progress = fraction; }), found);
    EXPECT_TRUE(same(found, expected));
    EXPECT_EQ(progress, 1);
    std::set<int> working;
    for (const DeviceReport& part : report.devices) working.insert(part.rank);
    EXPECT_GE(working.size(), fewest_working_ranks);
  });
}

Ragged<char> strings(const std::vector<Index>& lengths, unsigned seed) {
  Ragged<char> list;
  for (const Index length : lengths) list.push_back(random_string<std::string>(length, seed++, "ACGT"));
  return list;
}

Job distances_of(const LetterPairs& pairs, const DistanceOptions& options) {
  return [=](const Context& context, Lines& lines) {
    const auto keep = [&](const PairDistance& p) {
      lines.push_back(fmt::format("{} {} {} {} {} {} {} {}", p.a, p.b, p.distance, p.is_beyond, p.length,
                                  p.b_part.first, p.b_part.end, to_string(p.cigar)));
    };
    return distances(context, pairs, keep, options);
  };
}

Job alignments_of(const LetterPairs& pairs, const AlignOptions& options) {
  return [=](const Context& context, Lines& lines) {
    const auto keep = [&](const PairAlignment& p) {
      lines.push_back(fmt::format("{} {} {} {} {} {} {} {}", p.a, p.b, p.score, p.a_part.first, p.a_part.end,
                                  p.b_part.first, p.b_part.end, to_string(p.cigar)));
    };
    return alignments(context, pairs, keep, options);
  };
}

Job warpings_of(const Pairs<float>& pairs, const DtwOptions& options) {
  return [=](const Context& context, Lines& lines) {
    const auto keep = [&](const PairDtw& p) {
      lines.push_back(
          fmt::format("{} {} {} {} {} {}", p.a, p.b, p.distance, p.b_part.first, p.b_part.end, p.path));
    };
    return dtw_distances(context, pairs, keep, options);
  };
}

TEST(SharedPairs, OfUnevenStrings) {
  const auto a = strings(random_values<Index>(17, 1, 0, 200), 10),
             b = strings(random_values<Index>(9, 2, 0, 300), 50);
  expect_same(distances_of(within(a), {}));
  expect_same(distances_of(across(a, b), {.metric = Metric::lcs, .max_distance = 150, .cigar = true}));
  expect_same(distances_of(across(a, b), {.search = true}));
  expect_same(alignments_of(across(a, b), {.score_only = true}));
  expect_same(alignments_of(within(a), {.mode = AlignMode::local}));
  expect_same(alignments_of(across(a, b), {.mode = AlignMode::semiglobal, .top = 2}));
}

TEST(SharedPairs, OfSeries) {
  Ragged<float> a;
  for (unsigned k = 0; k < 14; ++k) a.push_back(random_values<float>(20 + 6 * k, k, -9, 9));
  expect_same(warpings_of(within(a), {.window = 5}));
  expect_same(warpings_of(within(a), {.dimensions = 2, .path = true}));
  expect_same(warpings_of(across(a, a), {.search = true, .top = 1}));
}

TEST(SharedPairs, FewerThanRanks) {
  const auto none = strings({}, 1), two = strings({5, 0}, 1);
  expect_same(distances_of(within(none), {}), 0);
  expect_same(alignments_of(within(two), {}), 0);
  expect_same(alignments_of(zipped(two, two), {.top = 1}), 0);
}

TEST(SharedPairs, ALongOneIsATableOfAllRanks) {
  const auto a = strings({50, 4100, 70}, 1), b = strings({60, 4000, 30}, 7);
  expect_same(alignments_of(zipped(a, b), {.mode = AlignMode::local, .score_only = true}));
  expect_same(alignments_of(zipped(a, b), {}));
  const auto x = strings({30'000}, 1), y = strings({31'000}, 2);
  expect_same(distances_of(zipped(x, y), {}));
  expect_same(distances_of(zipped(x, y), {.cigar = true}));
}

TEST(SharedPairs, ALongPathIsNotShared) {
  const auto x = random_values<float>(2100, 1, -9, 9), y = random_values<float>(2100, 2, -9, 9);
  const DtwResult expected = dtw(Context(), x, y, {.path = true});
  on_ranks(2, {}, [&](const Context& context) {
    const DtwResult found = dtw(context, x, y, {.path = true});
    EXPECT_EQ(found.path, expected.path);
    EXPECT_THAT(found.report.notes,
                testing::Contains(testing::HasSubstr("cannot share a table with a path")));
  });
}

TEST(SharedPairs, ASinkThatThrowsOnOneRankEndsAll) {
  const auto a = strings(std::vector<Index>(20, 30), 1);
  on_ranks(three_ranks, [&](const Context& context) {
    const auto sink = [&](const PairDistance& /*pair*/) {
      if (context.ranks().rank() == 1) throw Error("disk full");
    };
    EXPECT_THAT([&] { distances(context, within(a), sink); }, testing::ThrowsMessage<Error>("disk full"));
  });
}

}  // namespace
}  // namespace yoke::test
