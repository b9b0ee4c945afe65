#include "yoke/jobs/sort.hpp"

#include <cmath>
#include <numeric>

#include "support/arrays.hpp"
#include "support/faults.hpp"
#include "yoke/core/math.hpp"

namespace yoke::test {
namespace {

using testing::ElementsAre, testing::HasSubstr;

template <class T>
std::vector<Index> plain_order(const std::vector<T>& keys, bool descending = false) {
  std::vector<Index> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [descending, all = keys.data()](Index a, Index b) {
    if (std::isnan(all[a]) != std::isnan(all[b])) return !std::isnan(all[a]);
    if (std::isnan(all[a]) || all[a] == all[b]) return a < b;
    return descending ? all[b] < all[a] : all[a] < all[b];
  });
  return order;
}

template <class T>
std::vector<T> picked(const std::vector<T>& values, const std::vector<Index>& order) {
  std::vector<T> result;
  result.reserve(order.size());
  for (const Index k : order) result.push_back(values[static_cast<std::size_t>(k)]);
  return result;
}

// With the extremes and many ties. All NaNs are one negative NaN.
template <class T>
std::vector<T> awkward_keys(Index size) {
  std::vector<T> keys = random_bits<T>(size, 5);
  const T nan = std::is_integral_v<T> ? T{1} : -std::numeric_limits<T>::quiet_NaN();
  const T special[] = {0, static_cast<T>(-T{0}), lowest<T>, highest<T>, nan};
  for (std::size_t k = 0; k < keys.size(); ++k) {
    if (k * k % 23 < 5) keys[k] = special[k * k % 23];
    if (std::isnan(keys[k])) keys[k] = nan;
  }
  return keys;
}

class Sort : public OnArrays {
 protected:
  template <class T>
  void expect_sorted(const std::vector<T>& keys, bool descending) const {
    const Index size = std::ssize(keys);
    SCOPED_TRACE(testing::Message() << size << " of " << typeid(T).name()
                                    << (descending ? ", descending" : ""));
    const std::vector<Index> order = plain_order(keys, descending);
    std::vector<T> sorted(keys.size());
    expect_devices(yoke::sort(context(), keys, sorted, {descending}).report, size, size);
    EXPECT_TRUE(same_bits(sorted, picked(keys, order)));

    std::vector<Index> indices(keys.size());
    expect_devices(argsort(context(), keys, indices, {descending}).report, size, size);
    EXPECT_TRUE(same(indices, order));

    const std::vector<float> values = random_bits<float>(size, 6);
    std::vector<float> moved(keys.size());
    sorted.assign(keys.size(), 1);
    sort_pairs(context(), keys, values, sorted, moved, {descending});
    EXPECT_TRUE(same_bits(sorted, picked(keys, order)));
    EXPECT_TRUE(same_bits(moved, picked(values, order)));
  }
};
YOKE_ON_EACH_DEVICE_SET(Sort);

TEST_P(Sort, IsStableForEveryType) {
  for_each_number([&]<class T>(T /*zero*/) {
    for (const Index size : {0, 1, 2, 3, 17, 129, 4863, 4865, 20'011}) {
      expect_sorted(awkward_keys<T>(size), false);
      expect_sorted(awkward_keys<T>(size), true);
    }
  });
}

TEST_P(Sort, TakesKeysOfAnySpread) {
  constexpr Index size = 140'001;
  std::vector<std::int32_t> keys = random_bits<std::int32_t>(size, 7);
  expect_sorted(keys, false);
  for (std::int32_t& key : keys) key >>= key & 31;
  expect_sorted(keys, true);
  std::ranges::sort(keys);
  expect_sorted(keys, false);
  expect_sorted(keys, true);
  expect_sorted(std::vector<std::uint64_t>(size, 9), false);
  expect_sorted(random_values<double>(size, 8, -1, 1), false);
  expect_sorted(awkward_keys<float>(size), true);
}

TEST_P(Sort, StreamsAnArrayLargerThanTheCachesFromAnyAlignment) {
  constexpr std::uint32_t size = 1 << 22, step = 2654435761;
  std::vector<std::uint32_t> keys(size), sorted(size + 1);
  for (std::uint32_t k = 0; k < size; ++k) keys[k] = k * step % size;
  std::vector<std::uint64_t> values(keys.begin(), keys.end());
  sort_pairs(context(), keys, values, std::span(sorted).subspan(1), values);
  std::iota(keys.begin(), keys.end(), 0);
  EXPECT_TRUE(same({sorted.begin() + 1, sorted.end()}, keys));
  EXPECT_TRUE(same(values, {keys.begin(), keys.end()}));
}

TEST_P(Sort, PutsNansOfAnyBitsLastAsTheCpuDoes) {
  const std::vector<float> keys = random_bits<float>(60'000, 9);
  for (const bool descending : {false, true}) {
    std::vector<Index> order(keys.size()), on_cpu(keys.size());
    std::vector<float> sorted(keys.size());
    argsort(context(), keys, order, {descending});
    argsort(context().on(Device::cpu), keys, on_cpu, {descending});
    yoke::sort(context(), keys, sorted, {descending});
    EXPECT_TRUE(same(order, on_cpu));
    EXPECT_TRUE(same_bits(sorted, picked(keys, order)));
    EXPECT_TRUE(std::ranges::is_partitioned(sorted, [](float key) { return !std::isnan(key); }));
  }
}

TEST_P(Sort, WorksInPlaceAndBetweenAnyMemories) {
  const std::vector<float> keys = awkward_keys<float>(30'000);
  const auto values = random_bits<std::uint64_t>(30'000, 10);
  const std::vector<Index> order = plain_order(keys);
  for (const Location from : places()) {
    for (const Location to : places()) {
      const Buffer<float> own = placed(keys, from), sorted = placed(keys, to);
      const Buffer<std::uint64_t> moved = placed(values, to);
      const Buffer<Index> indices(context(), own.size(), to);
      yoke::sort(context(), own.view(), sorted.view());
      argsort(context(), own.view(), indices.view());
      EXPECT_TRUE(same_bits(fetched(own), keys));
      sort_pairs(context(), own.view(), moved.view(), own.view(), moved.view());
      EXPECT_TRUE(same_bits(fetched(sorted), picked(keys, order)));
      EXPECT_TRUE(same_bits(fetched(own), picked(keys, order)));
      EXPECT_TRUE(same(fetched(indices), order));
      EXPECT_TRUE(same(fetched(moved), picked(values, order)));
    }
  }
}

TEST_P(Sort, PartitionsPageLockedArraysOnEveryDevice) {
  const auto check = [&]<class T>(const std::vector<T>& keys, bool descending) {
    const std::vector<Index> order = plain_order(keys, descending);
    const std::vector<double> values = random_values<double>(std::ssize(keys), 13, 0, 1'000'000);
    const Buffer<T> in = placed(keys, Location::host()),
                    out = placed(std::vector<T>(keys.size()), Location::host());
    const Buffer<double> moved = placed(std::vector<double>(keys.size()), Location::host());
    yoke::sort(context(), in.view(), out.view(), {descending});
    EXPECT_TRUE(same_bits(fetched(out), picked(keys, order)));
    sort_pairs(context(), in.view(), placed(values, Location::host()).view(), out.view(), moved.view(),
               {descending});
    EXPECT_TRUE(same(fetched(moved), picked(values, order)));
  };
  std::vector<float> floats = random_bits<float>(150'001, 12);
  for (std::size_t k = 0; k < floats.size(); ++k) {
    if (std::isnan(floats[k])) floats[k] = -std::numeric_limits<float>::quiet_NaN();
    if (k % 101 == 0) floats[k] = k % 2 == 0 ? 0.0F : -0.0F;
  }
  check(floats, true);
  check(random_values<std::int64_t>(150'001, 12, -1'000'003, 1'000'000), true);
  check(random_bits<int>(400'001, 12), false);
}

TEST(Sorts, GiveKnownAnswers) {
  const Context context;
  std::vector keys{3, -1, 3, 0};
  std::vector<Index> order(4);
  argsort(context, keys, order, {.descending = true});
  EXPECT_THAT(order, ElementsAre(0, 2, 3, 1));
  yoke::sort(context, keys, keys);
  EXPECT_THAT(keys, ElementsAre(-1, 0, 3, 3));
}

TEST(Sorts, RefuseArraysThatDoNotFit) {
  const Context context;
  std::vector<Index> a(4), b(4), c(4), more(5);
  EXPECT_THAT(refusal([&] { yoke::sort(context, a, more); }),
              HasSubstr("an input has 4 elements, and an output 5"));
  EXPECT_THAT(refusal([&] { sort_pairs(context, a, more, b, more); }), HasSubstr("4 keys, and 5 values"));
  EXPECT_THAT(refusal([&] { argsort(context, a, a); }), HasSubstr("overlaps"));
  EXPECT_THAT(refusal([&] { sort_pairs(context, a, b, b, a); }), HasSubstr("overlaps"));
  EXPECT_THAT(refusal([&] { sort_pairs(context, a, b, c, c); }), HasSubstr("overlaps"));
}

TEST(Sorts, LoseNoKeyInPlaceWhenAChosenDeviceFails) {
  const auto keys = random_bits<int>(400'000, 11);
  const auto expected = picked(keys, plain_order(keys));
  expect_recovery_from_each_fault({.threads = 1}, [&](const Context& context) {
    std::vector<int> own = keys;
    const Report report = yoke::sort(context, own, own).report;
    EXPECT_TRUE(same(own, expected));
    return report;
  });
}

}  // namespace
}  // namespace yoke::test
