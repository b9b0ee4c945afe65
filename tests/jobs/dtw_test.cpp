#include <gmock/gmock.h>

#include "support/back_ends.hpp"
#include "support/plain_pairs.hpp"

namespace yoke::test {
namespace {

using testing::HasSubstr, testing::ThrowsMessage;

// Few values make ties, and thirds make sums that round.
template <class T>
std::vector<T> series(Index length, unsigned seed) {
  std::vector<T> values = random_values<T>(length, seed, -4, 4);
  for (T& value : values) value /= 3;
  return values;
}

template <class T>
Dtw expected_of(const std::vector<T>& a, const std::vector<T>& b, const DtwOptions& options) {
  return options.dimensions > 1 ? plain_dtw<double>(a, b, options) : plain_dtw<T>(a, b, options);
}

class Warpings : public OnEachBackEnd {
 protected:
  template <class T>
  void expect_plain(Shape shape, const DtwOptions& options) const {
    const std::vector<T> a = series<T>(shape.rows * options.dimensions, 1),
                         b = series<T>(shape.columns * options.dimensions, 2);
    EXPECT_EQ(shown(dtw(context(), a, b, options)), shown(expected_of(a, b, options))) << shape.name();
  }

  // Fronts take one pair at a time.
  template <class T>
  void expect_plain_across(const DtwOptions& options) const {
    std::vector<std::vector<T>> a, b;
    for (unsigned k = 0; k < (GetParam().fronts ? 4U : 70U); ++k)
      (k < 2 ? a : b).push_back(series<T>((k * 11 + 40) % 73 * options.dimensions, k % 60));
    const Ragged<T> x(a), y(b);
    Collected<PairDtw> results;
    dtw_distances(context(), across(x, y), results.sink(), options);
    for (std::size_t i = 0; i < a.size(); ++i) {
      std::vector<std::pair<std::size_t, Dtw>> row;
      row.reserve(b.size());
      for (std::size_t j = 0; j < b.size(); ++j) row.emplace_back(j, expected_of(a[i], b[j], options));
      if (options.top)
        std::ranges::sort(row, {},
                          [](const auto& entry) { return std::pair(entry.second.distance, entry.first); });
      for (const auto& [j, found] : row | std::views::take(options.top.value_or(std::ssize(row))))
        results.expect(i, j, found);
    }
    EXPECT_TRUE(results.is_right());
  }
};
YOKE_ON_EACH_BACK_END(Warpings);

TEST_P(Warpings, KnownAnswers) {
  const std::vector<double> a{0, 3}, b{9, 0, 0, 7, 9};
  EXPECT_EQ(dtw(context(), a, std::vector<double>{3, 3, 7}).distance, 5);
  const DtwResult found = dtw(context(), a, b, {.search = true, .path = true});
  EXPECT_EQ(found.distance, 3);
  EXPECT_THAT(found.path, testing::ElementsAre(std::array<Index, 2>{0, 1}, std::array<Index, 2>{1, 1}));
  EXPECT_EQ(dtw(context(), a, std::vector<double>{4, 0}, {.dimensions = 2}).distance, 5);
}

TEST_P(Warpings, EveryShape) {
  for (const Shape shape : shapes) {
    if (shape.cells() > 1'000'000) continue;
    expect_plain<float>(shape, {});
    expect_plain<double>(shape, {.window = 7, .path = true});
    if (shape.cells() > 20'000) continue;
    expect_plain<double>(shape, {});
    expect_plain<float>(shape, {.search = true, .path = true});
    expect_plain<float>(shape, {.dimensions = 3, .path = true});
  }
}

TEST_P(Warpings, TheReportCountsCells) {
  expect_forced_devices(dtw(context(), series<double>(900, 1), series<double>(700, 2)).report, 900 * 700,
                        900);
}

TEST_P(Warpings, ManyPairsKeepTheirOrder) {
  expect_plain_across<float>({});
  expect_plain_across<double>({});
  expect_plain_across<float>({.window = 0});
  expect_plain_across<double>({.window = 5, .path = true});
  expect_plain_across<double>({.dimensions = 5, .window = 20});
  expect_plain_across<double>({.path = true, .top = 3});
  expect_plain_across<float>({.search = true, .top = 1});
}

TEST_P(Warpings, SeriesOnTheDevice) {
  if (!has_accelerator()) GTEST_SKIP() << "there is no device";
  const std::vector<float> a = series<float>(300, 1), b = series<float>(400, 2);
  const auto x = placed(a, Location::gpu()), y = placed(b, Location::gpu());
  for (const DtwOptions& options : {DtwOptions{}, DtwOptions{.dimensions = 2, .path = true}})
    EXPECT_EQ(shown(dtw(context(), x.view(), y.view(), options)), shown(expected_of(a, b, options)));
}

TEST_P(Warpings, ANumberThatIsNotFiniteIsRefusedWithItsPlace) {
  const std::vector<float> sound = series<float>(100, 1);
  for (const float fault : {std::nanf(""), -std::nanf(""), -highest<float>}) {
    for (const std::size_t place : {0U, 41U, 99U}) {
      std::vector<float> spoilt = sound;
      spoilt[place] = fault;
      const std::string text =
          (std::isnan(fault) ? "a NaN at point " : "an infinity at point ") + std::to_string(place);
      EXPECT_THAT([&] { dtw(context(), sound, spoilt); },
                  ThrowsMessage<Error>(HasSubstr("of b has " + text)));
      EXPECT_THAT([&] { dtw(context(), spoilt, sound, {.window = 2}); },
                  ThrowsMessage<Error>(HasSubstr("of a has " + text)));
      EXPECT_THAT([&] { dtw(context(), sound, spoilt, {.search = true}); },
                  ThrowsMessage<Error>(HasSubstr(text)));
    }
  }
}

TEST(Dtw, RefusesWhatMakesNoSense) {
  const std::vector<double> three{1, 2, 3};
  const auto refusal = [&](const DtwOptions& options) {
    return [&three, options] { dtw(Context(), three, three, options); };
  };
  EXPECT_THAT(refusal({.dimensions = 2}), ThrowsMessage<Error>(HasSubstr("no whole points")));
  EXPECT_THAT(refusal({.dimensions = 0}), ThrowsMessage<Error>(HasSubstr("dimensions")));
  EXPECT_THAT(refusal({.window = -1}), ThrowsMessage<Error>(HasSubstr("negative")));
  EXPECT_THAT(refusal({.window = 1, .search = true}), ThrowsMessage<Error>(HasSubstr("search")));
}

}  // namespace
}  // namespace yoke::test
