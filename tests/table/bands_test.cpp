// Diagonal bands.
#include "table/mixer.hpp"

namespace yoke::test {

using AntiDiagonal = Mixer<west, north_west, north>;

class Bands : public Conformance {};
YOKE_ON_EACH_DEVICE_SET(Bands);

TEST_P(Bands, OfAnyWidthAndUnequalSides) {
  for (const Index radius : {Index{0}, Index{1}, Index{61}, Index{700}, highest<Index> / 2}) {
    SCOPED_TRACE(radius);
    check_edges<AntiDiagonal>(shapes, radius);
  }
}

TEST_P(Bands, ManyStripsAndPanels) { check_edges<AntiDiagonal>({{5000, 5100}, {5300, 4800}}, Index{150}); }

TEST_P(Bands, WithEveryNeighbour) {
  for (const Index radius : {0, 3, 200}) check_edges<Widest>(shapes, radius);
}

TEST_P(Bands, KeepTheOutsideValueInTheOtherCells) {
  check_every_cell<Mixer<east, south>>(Pattern::anti_diagonal, shapes, Index{9});
}

TEST(Band, CostsOnlyItsOwnCells) {
  const Context context({.device = Device::cpu});
  const std::vector<std::uint8_t> x(2'000'000);
  const std::vector<std::uint16_t> y(x.size());
  const Report report =
      solve(context, AntiDiagonal{}, keep_min(LowBits{}), columns(y), rows(x), band(2)).report;
  EXPECT_EQ(report.work_on(DeviceKind::cpu), 5 * std::ssize(x) - 6);
}

TEST(Band, CannotBeNegativeOrHuge) {
  const Context context({.device = Device::cpu});
  const std::vector<std::uint8_t> x(3);
  const std::vector<std::uint16_t> y(3);
  const View<const std::uint8_t> huge(x.data(), Index{1} << 30);
  EXPECT_THROW(solve(context, AntiDiagonal{}, keep_min(LowBits{}), columns(y), rows(x), band(-1)), Error);
  EXPECT_THROW(solve(context, AntiDiagonal{}, keep_min(LowBits{}), columns(y), rows(huge), band(1)), Error);
}

}  // namespace yoke::test
