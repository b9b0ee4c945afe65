// solve_batch against a plain table for each pair.
#include "support/batches.hpp"

#include <gmock/gmock.h>

#include "table/mixer.hpp"
#include "yoke/table/solve_batch.hpp"

namespace yoke::test {
namespace {

using AntiDiagonal = Mixer<west, north_west, north>;
using Value = std::uint16_t;
using Places = std::vector<std::pair<Index, Index>>;

Places places(Index a_count, Index b_count, auto is_pair) {
  Places list;
  for (Index a = 0; a < a_count; ++a) {
    for (Index b = 0; b < b_count; ++b) {
      if (is_pair(a, b)) list.emplace_back(a, b);
    }
  }
  return list;
}

Report count_pairs(
    const Context& context, const Pairs<Value>& pairs, const std::function<void()>& each = [] {}) {
  return solve_batch(
      context, AntiDiagonal{}, pairs, [&](const auto& /*pair*/) { each(); }, keep_min(LowBits{}));
}

}  // namespace

class Batches : public OnEachBackEnd {
 protected:
  template <class Recurrence, class... Band>
  void check(const Pairs<Value>& pairs, const Ragged<Value>& a, const Ragged<Value>& b,
             const Places& expected, Band... radius) const {
    std::vector<PairSolution<std::uint32_t, int>> found;
    const Recurrence rule;
    const Report report = solve_batch(
        context(), rule, pairs, [&](const auto& pair) { found.push_back(pair); }, keep_min(LowBits{}),
        band(radius)...);
    ASSERT_EQ(found.size(), expected.size());
    Index cell_count = 0;
    for (std::size_t k = 0; k < found.size() && !HasFailure(); ++k) {
      ASSERT_EQ(std::pair(found[k].a, found[k].b), expected[k]);
      const View<const Value> x = a[found[k].a], y = b[found[k].b];
      const Shape shape{x.size, y.size};
      SCOPED_TRACE("pair " + std::to_string(k) + " of " + shape.name());
      const PlainTable plain(
          rule, shape,
          [&](const auto& at, std::size_t i, std::size_t j) { return rule(at, x.data[i], y.data[j]); },
          radius...);
      EXPECT_EQ(found[k].last, plain.last());
      expect_best(found[k].best, plain, false);
      cell_count += plain.band_cells();
    }
    Index work = 0;
    for (const DeviceReport& part : report.devices) work += part.work;
    EXPECT_EQ(work, cell_count);
    if (expected.size() > 100) expect_forced_devices(report, cell_count, 2);
  }

  template <class Recurrence, class... Band>
  void check_zipped(const std::vector<Index>& rows, const std::vector<Index>& columns, Band... radius) const {
    const auto a = random_list<Value>(rows, 1, 65535);
    const auto b = random_list<Value>(columns, 100'000, 65535);
    Places expected;
    for (Index k = 0; k < a.size(); ++k) expected.emplace_back(k, k);
    check<Recurrence>(zipped(a, b), a, b, expected, radius...);
  }

  // Tiny or empty, about one lane's worth, alike, and several passes of a whole warp.
  template <class Recurrence, class... Band>
  void check_lengths(Band... radius) const {
    check_zipped<Recurrence>(lengths(700, 1, 0, 9), lengths(700, 2, 0, 9), radius...);
    check_zipped<Recurrence>(lengths(500, 3, 1, 70), lengths(500, 4, 1, 70), radius...);
    check_zipped<Recurrence>(lengths(140, 5, 140, 165), lengths(140, 6, 130, 150), radius...);
    check_zipped<Recurrence>(lengths(40, 7, 1, 1200), lengths(40, 8, 1, 300), radius...);
  }
};
YOKE_ON_EACH_DEVICE_SET(Batches);

TEST_P(Batches, Zipped) { check_lengths<AntiDiagonal>(); }

TEST_P(Batches, Backward) {
  for (const Index radius : {0, 20, 5000})
    check_lengths<Mixer<east, offset(2, 0), offset(0, 2), south_east>>(radius);
}

TEST_P(Batches, LeaningByColumns) {
  for (const Index radius : {1, 5000})
    check_lengths<Mixer<north_west, offset(2, -1), offset(-1, -2)>>(radius);
}

TEST_P(Batches, AcrossAndWithin) {
  const auto a = random_list<Value>(lengths(23, 1, 0, 60), 1, 65535);
  const auto b = random_list<Value>(lengths(51, 2, 20, 40), 100, 65535);
  check<AntiDiagonal>(across(a, b), a, b, places(23, 51, [](Index, Index) { return true; }));
  check<AntiDiagonal>(within(b), b, b, places(51, 51, std::less()));
  check<AntiDiagonal>(across(a, Ragged<Value>()), a, b, {});
  const Ragged<Value> one(std::vector(1, std::vector<Value>(4)));
  check<AntiDiagonal>(within(one), one, one, {});
}

TEST_P(Batches, OneAgainstTheRowsOfAMatrixAnywhere) {
  const Location home = has_accelerator() ? Location::gpu() : Location::host();
  const auto values = random_values<Value>(Index{3000} * 50, 1, 0, 65535);
  const auto buffer = placed(values, home);
  Ragged<Value> many;
  for (std::size_t k = 0; k < 3000; ++k) many.push_back(std::span(values).subspan(k * 50, 41));
  const auto one = random_list<Value>({37}, 2, 65535);
  check<AntiDiagonal>(one_against(one[0], MatrixView(buffer.data(), 3000, 41, 50, home)), one, many,
                      places(1, 3000, [](Index, Index) { return true; }));
}

TEST_P(Batches, LongMembersKeepTheirPlaces) {
  auto rows = lengths(200, 1, 1, 30), columns = lengths(200, 2, 1, 30);
  for (const std::size_t k : {0U, 77U, 78U, 199U}) rows[k] = columns[k] = 1100;
  rows[5] = 2;
  columns[5] = 70'000;
  check_zipped<AntiDiagonal>(rows, columns);
  check_zipped<AntiDiagonal>({1200}, {900});
  for (const Index radius : {3, 1000})  // they are long only in the wider band
    check_zipped<Mixer<east, offset(2, 0), offset(0, 2), south_east>>(rows, columns, radius);
}

TEST_P(Batches, MayExceedTheGpusMemory) {
  check_zipped<AntiDiagonal>(lengths(9000, 1, 1, 3), lengths(9000, 2, 100, 400));
}

TEST_P(Batches, EndWithTheSinksException) {
  const auto list = random_list<Value>(lengths(300, 1, 1, 30), 1, 65535);
  Index calls = 0;
  const auto fail = [&] {
    if (++calls == 1000) throw std::out_of_range("enough");
  };
  EXPECT_THROW(count_pairs(context(), within(list), fail), std::out_of_range);
  EXPECT_EQ(calls, 1000);
}

TEST(Batch, FinishesOnTheCpuIfAGpuFails) {
  const auto list = random_list<Value>(lengths(700, 1, 20, 60), 1, 65535);
  Index calls = 0, cell_count = 0, work = 0;
  for (const auto& [a, b] : places(700, 700, std::less())) cell_count += list[a].size * list[b].size;
  const Context context({.test_devices = {{.fail_at = 6, .stays_failed = true}}});
  const Report report = count_pairs(context, within(list), [&] { ++calls; });
  EXPECT_EQ(calls, 700 * 699 / 2);
  for (const DeviceReport& part : report.devices) work += part.work;
  EXPECT_EQ(work, cell_count);
}

TEST(Ragged, IsEmptyAndUsableAfterAMove) {
  Ragged<Value> list = random_list<Value>({3, 4}, 1, 9);
  const Ragged<Value> taken = std::move(list);
  EXPECT_EQ(list.size(), 0);  // NOLINT(bugprone-use-after-move)
  list.push_back(std::vector<Value>(5));
  EXPECT_EQ(list[0].size, 5);
  EXPECT_EQ(taken[1].size, 4);
}

TEST(Batch, OfNoPairsCompletesItsProgress) {
  double done = 0;
  const Ragged<Value> list = random_list<Value>({3}, 1, 9);
  count_pairs(Context().with_progress([&](double fraction) { done = fraction; }), within(list));
  EXPECT_EQ(done, 1);
}

TEST(Batch, RefusesListsThatMakeNoSense) {
  const Context context({.device = Device::cpu});
  const auto refusal = [](const char* text) {
    return testing::ThrowsMessage<Error>(testing::HasSubstr(text));
  };
  const std::vector<Value> values(10);
  const auto with_starts = [&](std::vector<Index> starts) {
    count_pairs(context, within(RaggedView<Value>{values, starts}));
  };
  EXPECT_THAT([&] { with_starts({0, 5, 11}); }, refusal("starts from 0 to 11, but 10 values"));
  EXPECT_THAT([&] { with_starts({-1, 5, 10}); }, refusal("starts from -1"));
  EXPECT_THAT([&] { with_starts({0, 7, 5, 10}); }, refusal("starts that fall, at place 2"));
  EXPECT_THAT(
      [&] { count_pairs(context, zipped(MatrixView(values.data(), 2, 5), MatrixView(values.data(), 5, 2))); },
      refusal("2 and 5 sequences"));
  EXPECT_THAT([&] { count_pairs(context, within(MatrixView(values.data(), 2, 5, 4))); },
              refusal("a stride of 4"));
}

}  // namespace yoke::test
