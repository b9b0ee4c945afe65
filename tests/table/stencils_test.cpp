// Contributing sets that reach two cells away, and sweeps from other corners.
#include "table/mixer.hpp"

namespace yoke::test {

static_assert(Reads<west, north>::sweep == Sweep{});
static_assert(Reads<east, south_east, south>::sweep == Sweep{.upward = true, .leftward = true});
static_assert(Reads<east, north>::sweep == Sweep{.leftward = true});
static_assert(Reads<west, south>::sweep == Sweep{.upward = true});
static_assert(Reads<north_west, west, south_west>::sweep == Sweep{.transposed = true});
static_assert(Reads<north_east, east, south_east, south>::sweep == Sweep{true, true, true});

class WideStencils : public Conformance {};
YOKE_ON_EACH_DEVICE_SET(WideStencils);

TEST_P(WideStencils, EveryNeighbour) {
  check_every_cell<Widest>(Pattern::knight_move);
  check_every_cell<Widest>(Pattern::knight_move, every_width(140, 300));
}

TEST_P(WideStencils, WithNothingForEachCell) {
  using Rule = Mixer<offset(0, -2), offset(-2, 2), north>;
  check_edges<Rule>();
  check_edges<Rule>(every_width(520, 80));
}

TEST_P(WideStencils, TwoRowsUpInRanges) {
  check_every_cell<Mixer<offset(-2, -1), offset(-2, 1), north>>(Pattern::horizontal_two_sided);
}

TEST(WideStencil, HasNoFronts) {
  const Context context = Context({.device = Device::cpu}).with_schedule(Schedule::fronts);
  const std::vector<std::uint8_t> x(3);
  const std::vector<std::uint16_t> y(3);
  EXPECT_THROW(
      solve(context, Mixer<offset(0, -2), offset(-2, 2), north>{}, keep_min(LowBits{}), rows(x), columns(y)),
      Error);
}

class Sweeps : public Conformance {};
YOKE_ON_EACH_BACK_END(Sweeps);

TEST_P(Sweeps, Backward) {
  check_every_cell<Mixer<east, south_east, south, south_west>>(Pattern::knight_move);
}
TEST_P(Sweeps, ByColumnsFromTheTopRight) {
  check_every_cell<Mixer<north, north_east, east, south_east>>(Pattern::knight_move);
}
TEST_P(Sweeps, ByColumnsInRanges) {
  check_every_cell<Mixer<north_west, west, south_west>>(Pattern::horizontal_two_sided);
}

}  // namespace yoke::test
