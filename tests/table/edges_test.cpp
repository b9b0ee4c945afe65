// Tables with no per-cell data: every strip shape, and sizes beyond what one launch holds.
#include "table/mixer.hpp"

namespace yoke::test {

using AntiDiagonal = Mixer<west, north_west, north>;
using KnightMove = Mixer<north_east, north, north_west, west>;
using Horizontal = Mixer<north_west, north, north_east>;

class Edges : public Conformance {
 protected:
  // The planner picks one GPU kernel by the table's size. This offers it each of them alone. On two
  // multiprocessors, the strips of the last shape take turns.
  template <class Recurrence>
  void check_each_gpu_kernel() const {
    using P = detail::Program<Recurrence, std::uint8_t, std::uint16_t, detail::None, detail::None,
                              detail::Ranking<LowBits, false>>;
    const P program{};
    for (const detail::Kernel& kernel : detail::kernels_of<P>().cuda) {
      detail::Kernels kernels = detail::kernels_of<P>();
      kernels.cuda = {kernel};
      for (const Shape shape : {Shape{1, 70},
                                {kernel.height, 40},
                                {kernel.height + 1, 700},
                                {3 * kernel.height - 3, 5000},
                                {25 * kernel.height + 1, 1700}}) {
        SCOPED_TRACE(shape.name() + " in strips of " + std::to_string(kernel.height));
        auto x = random_values<std::uint8_t>(shape.rows, 1, 0, 255);
        auto y = random_values<std::uint16_t>(shape.columns, 2, 0, 65535);
        const PlainTable plain(Recurrence{}, shape, [&](const auto& at, std::size_t i, std::size_t j) {
          return Recurrence{}(at, x[i], y[j]);
        });
        std::vector<std::uint32_t> last_row(y.size());
        detail::Problem problem;
        problem.kernels = &kernels;
        problem.program = &program;
        problem.row_input = detail::as_column(detail::view_of(x));
        problem.column_input = detail::as_row(detail::view_of(y));
        problem.last_row = detail::as_row(detail::view_of(last_row));
        std::uint32_t last = 0;
        detail::settle(problem, std::nullopt);
        const detail::CandidateSlot slot = detail::solve(context(), problem, &last).best;
        ASSERT_TRUE(same(last_row, plain.last_row()));
        expect_best(Best<int>{P::from_slot(slot).key, slot.row, slot.column}, plain.projected(LowBits{}),
                    false, shape);
      }
    }
  }
};
YOKE_ON_EACH_BACK_END(Edges);

TEST_P(Edges, AntiDiagonal) { check_edges<AntiDiagonal>(); }
TEST_P(Edges, KnightMove) { check_edges<KnightMove>(); }
TEST_P(Edges, Vertical) { check_edges<Mixer<west>>(); }
TEST_P(Edges, Horizontal) { check_edges<Horizontal>(); }

// The highest CPU strip has 512 rows, and a leaning one spans 576 columns.
TEST_P(Edges, EveryWidth) {
  if (GetParam().fronts) GTEST_SKIP() << "fronts have no strips";
  check_edges<AntiDiagonal>(every_width(520, 100));
  check_edges<KnightMove>(every_width(520, 600));
}

TEST_P(Edges, EachGpuKernel) {
  if (!is_real_gpu()) GTEST_SKIP() << "only a GPU has several shapes";
  check_each_gpu_kernel<AntiDiagonal>();
  check_each_gpu_kernel<KnightMove>();
}

// Two multiprocessors hold at most 128 warps, and a strip has at most 1024 rows.
TEST_P(Edges, MoreStripsThanTheGpuHolds) {
  check_edges<AntiDiagonal>({{150'001, 130}});
  check_edges<KnightMove>({{150'001, 130}});
}

TEST_P(Edges, MoreRangesThanTheGpuHolds) { check_edges<Horizontal>({{150, 60'001}}); }

TEST_P(Edges, ManyPanels) { check_edges<KnightMove>({{700, 40'000}}); }

}  // namespace yoke::test
