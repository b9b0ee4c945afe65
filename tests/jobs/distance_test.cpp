#include "yoke/jobs/distance.hpp"

#include <rapidcheck.h>

#include "support/back_ends.hpp"
#include "support/plain.hpp"

namespace yoke::test {
namespace {

using namespace std::string_view_literals;

class Distance : public OnEachBackEnd {};
YOKE_ON_EACH_BACK_END(Distance);

TEST_P(Distance, KnownAnswers) {
  EXPECT_EQ(plain_distance("kitten"sv, "sitting"sv), 3);
  EXPECT_EQ(distance(context(), U"kitten"sv, U"sitting"sv).distance, 3);
  EXPECT_EQ(distance(context(), U"ab"sv, U"ba"sv).distance, 2);
  EXPECT_EQ(distance(context(), U"\U00010041"sv, U"A"sv).distance, 1);
}

TEST_P(Distance, EveryShape) {
  for (const Shape shape : shapes) {
    const auto a = random_string<std::u32string>(shape.rows, 1, "ACGT");
    const auto b = random_string<std::u32string>(shape.columns, 2, "ACGT");
    const DistanceResult result = distance(context(), a, b);
    EXPECT_EQ(result.distance, plain_distance(a, b)) << shape.name();
    expect_forced_devices(result.report, shape.cells(), shape.rows);
  }
}

TEST_P(Distance, AnyPair) {
  const auto text =
      rc::gen::scale(6, rc::gen::container<std::vector<char32_t>>(rc::gen::element(U'a', U'b', U'é')));
  EXPECT_TRUE(rc::check([&] {
    const std::vector<char32_t> a = *text;
    const std::vector<char32_t> b = *text;
    RC_ASSERT(distance(context(), a, b).distance == plain_distance(a, b));
  }));
}

TEST_P(Distance, ManyPairsKeepTheirOrder) {
  std::vector<std::u32string> strings;
  for (unsigned k = 0; k <= 300; ++k)
    strings.push_back(random_string<std::u32string>(k % 100 == 0 ? 1500 : 2 + k % 37, k, "xy"));
  Ragged<char32_t> a, b;
  std::vector<Index> expected;
  Index cells = 0;
  for (std::size_t k = 0; k < 300; ++k) {
    const std::u32string& other = strings[k % 50 == 0 ? 300 : k + 1];
    a.push_back(strings[k]);
    b.push_back(other);
    expected.push_back(plain_distance(strings[k], other));
    cells += std::ssize(strings[k]) * std::ssize(other);
  }
  for (const Device device : {context().device(), Device::automatic}) {
    std::vector<Index> found;
    const Report report = distances(context().on(device), zipped(a, b),
                                    [&](const PairDistance& pair) { found.push_back(pair.distance); });
    EXPECT_TRUE(same(found, expected));
    if (device != Device::automatic) expect_forced_devices(report, cells, 2);
  }
}

// Letters that differ only beyond 16 bits.
TEST_P(Distance, ManyPairsOfWideLetters) {
  const Ragged<char32_t> strings(std::vector{U"\U00010041b"sv, U"Ab"sv, U"\U00020041b"sv});
  Ragged<char32_t> many;
  for (Index k = 0; k < 90; ++k) many.push_back(std::span(strings[k % 3].data, 2));
  Index count = 0;
  distances(context(), across(strings, many), [&](const PairDistance& pair) {
    EXPECT_EQ(pair.distance, pair.a == pair.b % 3 ? 0 : 1);
    ++count;
  });
  EXPECT_EQ(count, 270);
}

}  // namespace
}  // namespace yoke::test
