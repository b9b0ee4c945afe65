// How much of a device's per-cell input a path fetches, whichever way it runs.
#include <gtest/gtest.h>

#include "support/inputs.hpp"
#include "yoke/runtime/buffer.hpp"
#include "yoke/table/solve.hpp"

namespace yoke::test {
namespace {

// Each cell's input names the neighbour that it came from.
struct Signposts {
  using Cell = std::uint32_t;
  using Reads = yoke::Reads<west, north>;

  Cell border(Index /*i*/, Index /*j*/) const { return 0; }
  Cell operator()(const auto& at, std::uint32_t up) const { return (up != 0 ? at.north() : at.west()) + 1; }
  Origin origin(const auto& /*at*/, Cell /*cell*/, int /*part*/, std::uint32_t up) const {
    return came_from(up != 0 ? north : west);
  }
};

// The inputs fetched for each step of a path that repeats so many steps up, and so many to the left.
Index fetched_for_each_step(Shape shape, Index up, Index left) {
  std::vector<std::uint32_t> signs;
  for (Index i = 0; i < shape.rows; ++i) {
    for (Index j = 0; j < shape.columns; ++j) signs.push_back((i + j) % (up + left) < up ? 1 : 0);
  }
  const Context context({.device = Device::gpu, .test_devices = {{}}});
  const Buffer<std::uint32_t> placed(context, shape.cells(), Location::gpu());
  copy(context, signs, placed.view());
  const auto near = solve(context, Signposts{}, cells(as_matrix(signs, shape)), keep_path());
  const auto far =
      solve(context, Signposts{},
            cells(MatrixView(placed.data(), shape.rows, shape.columns, Location::gpu())), keep_path());
  EXPECT_TRUE(far.path == near.path);
  EXPECT_EQ(far.path.value_or(Path{}).steps.size(), far.last);
  const Index bytes =
      far.report.devices.back().bytes_from_device - near.report.devices.back().bytes_from_device;
  return bytes / 4 / far.last;
}

TEST(Corridor, FollowsAFlatPath) { EXPECT_LT(fetched_for_each_step({300, 9000}, 0, 1), 100); }
TEST(Corridor, FollowsAShallowPath) { EXPECT_LT(fetched_for_each_step({1000, 9000}, 1, 8), 250); }
TEST(Corridor, FollowsADiagonalPath) { EXPECT_LT(fetched_for_each_step({3000, 3000}, 1, 1), 300); }
TEST(Corridor, FollowsAnUprightPath) { EXPECT_LT(fetched_for_each_step({9000, 1000}, 1, 0), 200); }
TEST(Corridor, FollowsStairs) { EXPECT_LT(fetched_for_each_step({3000, 3000}, 300, 300), 600); }

}  // namespace
}  // namespace yoke::test
