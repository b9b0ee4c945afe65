// The eight contributing sets that read west.
#include "table/mixer.hpp"

namespace yoke::test {

class StripSets : public Conformance {};
YOKE_ON_EACH_BACK_END(StripSets);

TEST_P(StripSets, ReadsW) { check_every_cell<Mixer<west>>(Pattern::vertical); }
TEST_P(StripSets, ReadsWNw) { check_every_cell<Mixer<west, north_west>>(Pattern::vertical); }
TEST_P(StripSets, ReadsWN) { check_every_cell<Mixer<west, north>>(Pattern::anti_diagonal); }
TEST_P(StripSets, ReadsWNwN) { check_every_cell<Mixer<west, north_west, north>>(Pattern::anti_diagonal); }
TEST_P(StripSets, ReadsWNe) { check_every_cell<Mixer<west, north_east>>(Pattern::knight_move); }
TEST_P(StripSets, ReadsWNwNe) { check_every_cell<Mixer<west, north_west, north_east>>(Pattern::knight_move); }
TEST_P(StripSets, ReadsWNNe) { check_every_cell<Mixer<west, north, north_east>>(Pattern::knight_move); }
TEST_P(StripSets, ReadsWNwNNe) {
  check_every_cell<Mixer<west, north_west, north, north_east>>(Pattern::knight_move);
}

// With per-cell data a CPU strip has 128 rows, and a leaning one spans 160 columns.
TEST_P(StripSets, EveryWidth) {
  if (GetParam().fronts) GTEST_SKIP() << "fronts have no strips";
  check_every_cell<Mixer<west, north_west, north>>(Pattern::anti_diagonal, every_width(140, 100));
  check_every_cell<Mixer<west, north_west, north, north_east>>(Pattern::knight_move, every_width(140, 200));
}

}  // namespace yoke::test
