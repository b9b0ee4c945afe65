// scan_by and sort_by, on elements of several sizes.
#include <gmock/gmock.h>

#include <numeric>

#include "support/arrays.hpp"
#include "yoke/jobs/scan_by.hpp"
#include "yoke/jobs/sort_by.hpp"

namespace yoke::test {

// x -> scale * x + shift, and a count. They do not commute.
template <class T>
struct Affine {
  T scale, shift, count;
  bool operator==(const Affine&) const = default;
};

struct Compose {
  template <class T>
  YOKE_HD Affine<T> operator()(Affine<T> first, Affine<T> then) const {
    return {T(first.scale * then.scale), T(first.shift * then.scale + then.shift),
            T(first.count + then.count)};
  }
};

struct LatestOver {
  int floor;
  YOKE_HD int operator()(int earlier, int later) const { return later > floor ? later : earlier; }
};

struct ByShift {
  YOKE_HD bool operator()(const Affine<unsigned>& a, const Affine<unsigned>& b) const {
    return a.shift > b.shift;
  }
};

namespace {

template <class T>
std::vector<Affine<T>> random_maps(Index size, Index most_shift) {
  std::vector<Affine<T>> maps;
  for (const T shift : random_values<T>(size, 3, 0, most_shift))
    maps.push_back({T(2 * maps.size() + 1), shift, 1});
  return maps;
}

class OwnOperators : public OnArrays {
 protected:
  void SetUp() override {
    OnArrays::SetUp();
#ifndef __CUDACC__
    if (!IsSkipped() && is_real_gpu()) GTEST_SKIP() << "nvcc did not compile this file";
#endif
  }

  template <class T, class Operator>
  void expect_scans(const std::vector<T>& in, Operator op, T first) const {
    std::vector<T> out(in.size()), expected(in.size());
    expect_devices(scan_by(context(), in, out, op).report, std::ssize(in), std::ssize(in));
    std::partial_sum(in.begin(), in.end(), expected.begin(), op);
    EXPECT_TRUE(same(out, expected));
    out = in;
    exclusive_scan_by(context(), out, out, op, first);
    std::exclusive_scan(in.begin(), in.end(), expected.begin(), first, op);
    EXPECT_TRUE(same(out, expected));
  }
};
YOKE_ON_EACH_DEVICE_SET(OwnOperators);

TEST_P(OwnOperators, ScanInOrder) {
  for (const Index size : lengths) {
    SCOPED_TRACE(size);
    expect_scans(random_maps<std::uint8_t>(size, 255), Compose{}, {3, 5, 7});
    expect_scans(random_maps<std::uint64_t>(size, 1000), Compose{}, {3, 5, 7});
    expect_scans(random_values<int>(size, 4, 0, 50'000), LatestOver{49'997}, -1);
  }
}

TEST_P(OwnOperators, SortStably) {
  for (const Index size : lengths) {
    for (const Index most : {0, 5, 1'000'000}) {
      auto in = random_maps<unsigned>(size, most), out = in, expected = in;
      std::ranges::sort(expected, {},
                        [](auto map) { return std::pair(~map.shift, map.scale); });  // scales rise
      expect_devices(sort_by(context(), in, out, ByShift{}).report, size, size);
      EXPECT_TRUE(same(out, expected)) << size;
      sort_by(context(), in, in, ByShift{});
      EXPECT_TRUE(same(in, expected)) << size;
    }
  }
}

#ifndef __CUDACC__
TEST(OwnOperator, PassesOnItsException) {
  std::vector<int> values(2'000'000, 1);
  values[1'000'000] = -1;
  const auto add = [](int a, int b) { return b < 0 ? throw std::range_error("negative") : a + b; };
  EXPECT_THROW(scan_by(Context(), values, values, add), std::range_error);
}

TEST(OwnOperator, SeesOnlyAlignedElements) {
  struct alignas(64) Wide {
    int key, place;
  };
  std::vector<Wide> values;
  for (const int key : random_values<int>(50'000, 8, 0, 999))
    values.push_back({key, static_cast<int>(values.size())});
  sort_by(Context(), values, values, [](const Wide& a, const Wide& b) {
    const volatile std::uintptr_t addresses =
        reinterpret_cast<std::uintptr_t>(&a) | reinterpret_cast<std::uintptr_t>(&b);
    return addresses % 64 == 0 ? a.key < b.key : throw std::range_error("misaligned");
  });
  EXPECT_TRUE(
      std::ranges::is_sorted(values, {}, [](const Wide& each) { return std::pair(each.key, each.place); }));
}

TEST(OwnOperator, NeedsNvccForAGpu) {
  std::vector values{2, 1};
  const Context gpu({.device = Device::gpu});
  EXPECT_THAT(refusal([&] { scan_by(gpu, values, values, std::plus<>()); }), testing::HasSubstr("nvcc"));
  EXPECT_THAT(refusal([&] { sort_by(gpu, values, values, std::less<>()); }), testing::HasSubstr("nvcc"));
}
#endif

}  // namespace
}  // namespace yoke::test
