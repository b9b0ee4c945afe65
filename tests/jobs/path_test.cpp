#include "yoke/jobs/path.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "support/back_ends.hpp"
#include "support/inputs.hpp"
#include "yoke/core/math.hpp"

namespace yoke::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

template <class Sum, class Cost>
PathResult<Sum> plain_path(MatrixView<Cost> costs) {
  std::vector<Sum> sums(static_cast<std::size_t>(costs.rows * costs.columns));
  const MatrixView<Sum> total(sums.data(), costs.rows, costs.columns);
  const auto column_before = [&](Index i, Index j) {
    Index best = j;
    for (const Index k : {j - 1, j + 1}) {
      if (k >= 0 && k < costs.columns && total(i - 1, k) < total(i - 1, best)) best = k;
    }
    return best;
  };
  for (Index i = 0; i < costs.rows; ++i) {
    for (Index j = 0; j < costs.columns; ++j)
      total(i, j) = costs(i, j) + (i > 0 ? total(i - 1, column_before(i, j)) : 0);
  }
  const Sum* last = &total(costs.rows - 1, 0);
  std::vector<Index> columns{std::min_element(last, last + costs.columns) - last};
  for (Index i = costs.rows - 1; i > 0; --i) columns.push_back(column_before(i, columns.back()));
  return {last[columns.front()], {columns.rbegin(), columns.rend()}, {}};
}

class CheapestPath : public OnEachBackEnd {
 protected:
  template <class Sum, class Cost>
  void check(std::int64_t low, std::int64_t high) const {
    for (const Shape shape : shapes) {
      if (shape.cells() == 0) continue;
      SCOPED_TRACE(shape.name());
      auto values = random_values<Cost>(shape.cells(), 1, low, high);
      const MatrixView<const Cost> costs = as_matrix(values, shape);
      const PathResult<Sum> expected = plain_path<Sum>(costs);
      const PathResult<Sum> found = cheapest_path(context(), costs);
      EXPECT_EQ(found.cost, expected.cost);
      EXPECT_TRUE(same(found.columns, expected.columns));
      EXPECT_TRUE(same(cheapest_path(context(), costs, {.memory_bytes = 40 * shape.columns}).columns,
                       expected.columns));
      expect_forced_devices(found.report, shape.cells() * (sizeof(Cost) == 8 ? 2 : 1), shape.columns);

      const PathResult<Sum> bare = cheapest_path(context(), costs, {.cost_only = true});
      EXPECT_EQ(bare.cost, expected.cost);
      EXPECT_TRUE(bare.columns.empty());
    }
  }

  template <class Cost>
  auto path(std::vector<Cost> values, Shape shape) const {
    return cheapest_path(context(), as_matrix(values, shape));
  }
};
YOKE_ON_EACH_BACK_END(CheapestPath);

TEST_P(CheapestPath, BytesWithManyTies) { check<std::int64_t, std::uint8_t>(0, 3); }
TEST_P(CheapestPath, SumsBeyond32Bits) {
  check<std::int64_t, std::int32_t>(2'000'000'000, highest<std::int32_t>);
}
TEST_P(CheapestPath, NegativeCosts) { check<std::int64_t, std::int64_t>(-(Index{1} << 50), Index{1} << 50); }
TEST_P(CheapestPath, Doubles) { check<double, double>(-(Index{1} << 60), Index{1} << 60); }

TEST_P(CheapestPath, KnownAnswer) {
  const auto result = path<std::int32_t>({5, 5, 1, 5, 1, 5, 1, 5, 5, 5, 2, 5}, {4, 3});
  EXPECT_EQ(result.cost, 5);
  EXPECT_THAT(result.columns, ElementsAre(2, 1, 0, 1));
}

// So little memory makes a launch lower than a kernel's block, or no multiple of it.
TEST_P(CheapestPath, CheckpointsMayFallAnywhereInALaunch) {
  if (context().device() != Device::gpu || !has_little_memory()) GTEST_SKIP() << "launches are whole blocks";
  const Shape shape{700, 3000};
  auto values = random_values<std::int32_t>(shape.cells(), 1, 0, 99);
  const MatrixView<const std::int32_t> costs = as_matrix(values, shape);
  const auto expected = plain_path<std::int64_t>(costs).columns;
  ContextOptions options = GetParam().options;
  for (options.gpu_memory = 900'000; options.gpu_memory < 2'600'000; options.gpu_memory += 200'000)
    EXPECT_TRUE(same(cheapest_path(Context(options), costs).columns, expected)) << options.gpu_memory;
}

// The valley runs straight, at the steepest slope, and then turns sharply, at any place in a patch.
TEST_P(CheapestPath, FetchesOnlyWhatIsNearThePathFromAGpu) {
  if (context().device() != Device::gpu || GetParam().fronts || has_little_memory())
    GTEST_SKIP() << "the costs would be fetched for the first pass too";
  const Shape shape{4100, 9000};
  std::vector<std::uint8_t> costs(static_cast<std::size_t>(shape.cells()), 9);
  std::vector<Index> valley;
  for (Index row = 0, column = 10; row < shape.rows; ++row) {
    column += row < 700 ? 0 : row < 2500 ? 1 : row / 333 % 2 * 2 - 1;
    valley.push_back(column);
    as_matrix(costs, shape)(row, column) = 0;
  }
  const auto buffer = placed(costs, Location::gpu());
  const auto found = cheapest_path(
      context(), MatrixView<const std::uint8_t>(buffer.data(), shape.rows, shape.columns, Location::gpu()));
  EXPECT_TRUE(same(found.columns, valley));
  EXPECT_LT(found.report.devices.back().bytes_from_device, shape.cells() / 3);
}

TEST_P(CheapestPath, InfinityIsAWall) {
  constexpr double wall = highest<double>;
  EXPECT_THAT(path<double>({0, 9, 9, wall, wall, 1}, {2, 3}).columns, ElementsAre(2, 2));
  const auto blocked = path<double>({1, 2, wall, wall, 3, 4}, {3, 2});
  EXPECT_EQ(blocked.cost, wall);
  EXPECT_TRUE(blocked.columns.empty());
}

TEST_P(CheapestPath, RefusesWhatCannotBeSummed) {
  const auto refusal = [](const char* text) { return testing::ThrowsMessage<Error>(HasSubstr(text)); };
  EXPECT_THAT([&] { path<double>({1, 2, 3, std::nan("")}, {2, 2}); },
              refusal("row 1, column 1 (from 0) is NaN"));
  EXPECT_THAT([&] { path<double>({1, lowest<double>}, {1, 2}); }, refusal("minus infinity"));
  EXPECT_THAT([&] { path<double>({1e308, 1e308}, {2, 1}); }, refusal("might overflow"));
  EXPECT_THAT([&] { path<Index>({lowest<Index> / 2, lowest<Index> / 2, -1}, {3, 1}); },
              refusal("might overflow"));
  EXPECT_THAT([&] { path<double>({}, {0, 3}); }, refusal("no cells"));
}

}  // namespace
}  // namespace yoke::test
