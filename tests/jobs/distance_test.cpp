#include <gmock/gmock.h>

#include "support/back_ends.hpp"
#include "support/plain_pairs.hpp"

namespace yoke::test {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyz";
constexpr std::array metrics{Metric::levenshtein, Metric::lcs, Metric::osa};

std::string dna(Index length, unsigned seed) { return random_string<std::string>(length, seed, "ACGT"); }

class Distances : public OnEachBackEnd {
 protected:
  template <class String>
  void expect_plain(const String& a, const String& b, const DistanceOptions& options) const {
    EXPECT_EQ(shown(distance(context(), a, b, options)), shown(plain_edits(a, b, options)))
        << a.size() << " x " << b.size() << ", metric " << static_cast<int>(options.metric);
  }

  template <class String>
  void expect_plain_within(const std::vector<String>& strings, const DistanceOptions& options) const {
    Collected<PairDistance> results;
    const Ragged<typename String::value_type> list(strings);
    distances(context(), within(list), results.sink(), options);
    for (std::size_t a = 0; a < strings.size(); ++a) {
      for (std::size_t b = a + 1; b < strings.size(); ++b)
        results.expect(a, b, plain_edits(strings[a], strings[b], options));
    }
    EXPECT_TRUE(results.is_right()) << "metric " << static_cast<int>(options.metric);
  }

  // Fronts take one pair at a time.
  std::size_t list_size() const { return GetParam().fronts ? 4 : 24; }
};
YOKE_ON_EACH_BACK_END(Distances);

TEST(ShortDistances, AgreeOnBothSidesOfTheirLimits) {
  const Context context({.device = Device::cpu});
  unsigned seed = 0;
  for (const Index rows : {1, 2, 7, 63, 64, 65}) {
    for (const Index columns : {1, 3, 64, 65, 1024, 1025}) {
      const auto a = random_string<std::u32string>(rows, ++seed, "abc"),
                 b = random_string<std::u32string>(columns, ++seed, "abd");
      // These letters all have one place in the table of masks.
      const auto spread = [](std::u32string text) {
        for (char32_t& letter : text) letter *= 128;
        return text;
      };
      for (const Metric metric : metrics) {
        for (const DistanceOptions& options :
             {DistanceOptions{metric}, {metric, rows / 2}, {.metric = metric, .cigar = true}}) {
          EXPECT_EQ(shown(distance(context, a, b, options)), shown(plain_edits(a, b, options)));
          EXPECT_EQ(shown(distance(context, spread(b), spread(a), options)),
                    shown(plain_edits(b, a, options)));
        }
      }
    }
  }
}

TEST_P(Distances, KnownAnswers) {
  const auto of = [&](const auto& a, const auto& b, const DistanceOptions& options) {
    return shown(distance(context(), a, b, options));
  };
  EXPECT_EQ(of("kitten"sv, "sitting"sv, {.cigar = true}), "3 0 0-7 1X3=1X1=1D");
  EXPECT_EQ(of("kitten"sv, "sitting"sv, {.metric = Metric::lcs}), "5 4 0-7 ");
  EXPECT_EQ(of("kitten"sv, "sitting"sv, {.max_distance = 2}), "3 beyond 0 0-0 ");
  EXPECT_EQ(of("abcd"sv, "acbd"sv, {.metric = Metric::osa, .cigar = true}), "1 0 0-4 1=2X1=");
  EXPECT_EQ(of("CA"sv, "ABC"sv, {.metric = Metric::osa}), "3 0 0-3 ");
  EXPECT_EQ(of("CAT"sv, "CAAAT"sv, {.cigar = true}), "2 0 0-5 1=2D2=");
  EXPECT_EQ(of("needle"sv, "hay neadle hay"sv, {.search = true, .cigar = true}), "1 0 4-10 2=1X3=");
  EXPECT_EQ(of(U"\U00010041b"sv, "Ab"sv, {}), "1 0 0-2 ");
  EXPECT_EQ(
      of(std::vector<std::int64_t>{1, 2}, std::vector{(std::int64_t{1} << 32) + 1, std::int64_t{2}}, {}),
      "1 0 0-2 ");
}

TEST_P(Distances, EveryShape) {
  for (const Shape shape : shapes) {
    const std::string a = dna(shape.rows, 1), b = dna(shape.columns, 2);
    for (const Metric metric : metrics) expect_plain(a, b, {.metric = metric, .cigar = true});
    expect_plain(a, b, {.search = true, .cigar = true});
  }
}

TEST_P(Distances, TheReportCountsWords) {
  const Index words = 70;
  expect_forced_devices(distance(context(), dna(32 * words, 1), dna(2000, 2)).report, words * 2000, words);
}

TEST_P(Distances, ManyPairsInEachAlphabet) {
  std::vector<std::string> few, many;
  std::vector<std::vector<int>> tokens;
  for (unsigned k = 0; k < list_size(); ++k) {
    const Index length = k == 2 ? 0 : k == 7 ? 1100 : 1 + k * 37 % 200;
    few.push_back(k % 2 == 1 ? edited(few.back(), 8, k) + "N" : dna(length, k));
    many.push_back(k % 2 == 1 ? edited(many.back(), 8, k) : random_string<std::string>(length, k, letters));
    tokens.push_back(k % 2 == 1 ? edited(tokens.back(), 8, k)
                                : random_values<int>(length + 300, k, -400, 400));
  }
  few[1] = dna(1100, 1);
  for (const Metric metric : metrics) {
    expect_plain_within(few, {.metric = metric});
    expect_plain_within(many, {.metric = metric, .max_distance = 90, .cigar = true});
    expect_plain_within(std::vector(tokens.begin(), tokens.begin() + std::ssize(tokens) / 2),
                        {.metric = metric});
  }
  expect_plain_within(many, {.metric = Metric::osa, .search = true});
}

TEST_P(Distances, LettersThatOnlyTheSecondHas) {
  expect_plain(dna(300, 1), random_string<std::string>(400, 2, "ACGTNRYKMacgt"), {.cigar = true});
}

TEST_P(Distances, APatternInALongText) {
  if (GetParam().fronts) GTEST_SKIP() << "each window would take thousands of fronts";
  const std::string pattern = dna(70, 1);
  for (const Index place : {0, 5'500, 39'930}) {
    std::string text = dna(40'000, 2);
    text.insert(static_cast<std::size_t>(place), edited(pattern, 10, 3));
    expect_plain(pattern, text, {.search = true, .cigar = true});
  }
}

TEST_P(Distances, StringsOnTheDevice) {
  if (!has_accelerator()) GTEST_SKIP() << "there is no device";
  const std::string a = dna(700, 1), b = edited(a, 10, 2);
  const auto x = placed(std::vector(a.begin(), a.end()), Location::gpu());
  const auto y = placed(std::vector(b.begin(), b.end()), Location::gpu());
  for (const bool cigar : {false, true})
    EXPECT_EQ(shown(distance(context(), x.view(), y.view(), {.cigar = cigar})),
              shown(plain_edits(a, b, {.cigar = cigar})));
}

// Similar throughout, with a long gap each way, and unrelated.
std::vector<std::string> relatives_of(const std::string& a) {
  const std::size_t third = a.size() / 3;
  return {edited(a, 30, 2), dna(900, 3) + a.substr(0, third) + a.substr(third + 1500),
          dna(std::ssize(a) - 333, 4)};
}

TEST_P(Distances, SeveralSlabsAgreeWithOneThread) {
  if (GetParam().fronts) GTEST_SKIP() << "fronts have no slabs";
  const Context one({.device = Device::cpu, .threads = 1});
  const std::string a = dna(36'000, 1);
  for (const std::string& b : relatives_of(a)) {
    const DistanceOptions options{.metric = b.size() % 2 == 0 ? Metric::lcs : Metric::levenshtein,
                                  .cigar = true};
    EXPECT_EQ(shown(distance(context(), a, b, options)), shown(distance(one, a, b, options)));
  }
}

TEST(Distance, SeveralSlabsAgreeWithThePlainTable) {
  const Context context({.device = Device::cpu});
  std::string a = dna(8400, 1);
  a.replace(8190, 4, "ACGT");
  std::vector<std::string> others = relatives_of(a);
  others.push_back(a.substr(0, 8190) + "AGCT" + a.substr(8194));  // a swap across the end of a slab
  for (const std::string& b : others) {
    for (const Metric metric : metrics) {
      const Distance expected = plain_edits(a, b, {.metric = metric, .cigar = true});
      EXPECT_EQ(shown(distance(context, a, b, {metric, expected.distance, false, true})), shown(expected));
      EXPECT_EQ(distance(context, b, a, {metric}).distance, expected.distance);
      EXPECT_TRUE(distance(context, a, b, {metric, expected.distance - 1}).is_beyond);
    }
  }
}

TEST(Distance, SimilarStringsCostFarLess) {
  const std::string a = dna(400'000, 1);
  const Report report = distance(Context({.device = Device::cpu}), a, edited(a, 100, 2)).report;
  EXPECT_LT(report.work_on(DeviceKind::cpu), Index{400'000} / 32 * 400'000 / 10);
}

TEST(Distance, RefusesWhatMakesNoSense) {
  const auto refusal = [](Letters a, const DistanceOptions& options) {
    return [=] { distance(Context(), a, "b"sv, options); };
  };
  using testing::HasSubstr, testing::ThrowsMessage;
  EXPECT_THAT(refusal("a"sv, {.max_distance = -1}), ThrowsMessage<Error>(HasSubstr("negative")));
  EXPECT_THAT(refusal("a"sv, {.metric = Metric::lcs, .search = true}),
              ThrowsMessage<Error>(HasSubstr("search")));
  EXPECT_THAT(refusal(View("a", Index{1} << 30), {}), ThrowsMessage<Error>(HasSubstr("limit")));
}

}  // namespace
}  // namespace yoke::test
