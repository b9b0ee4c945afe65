// Tables that ranks share give every rank the answers of one process.
#include <gmock/gmock.h>

#include "support/thread_ranks.hpp"
#include "table/mixer.hpp"
#include "yoke/runtime/share.hpp"

namespace yoke::test {

using testing::Contains, testing::HasSubstr, testing::IsEmpty, testing::ThrowsMessage;

using AntiDiagonal = Mixer<west, north_west, north>;
using Horizontal = Mixer<north_west, north, north_east>;

struct Answers {
  std::vector<std::uint32_t> cells, last_row;
  std::tuple<std::uint32_t, int, Index, Index> last_and_best;
  Report report;
};

template <class Recurrence>
Answers everything(const Context& context, Shape shape) {
  Answers found{std::vector<std::uint32_t>(static_cast<std::size_t>(shape.cells())),
                std::vector<std::uint32_t>(static_cast<std::size_t>(shape.columns)),
                {},
                {}};
  const auto x = random_values<std::uint32_t>(shape.rows, 1, 0, 1 << 30);
  const auto y = random_values<std::uint32_t>(shape.columns, 2, 0, 1 << 30);
  const auto solution = solve(context, Recurrence{}, rows(x), columns(y), keep_max(LowBits{}),
                              keep_cells(as_matrix(found.cells, shape)), keep_last_row(found.last_row));
  found.last_and_best = {solution.last, solution.best.value, solution.best.row, solution.best.column};
  found.report = solution.report;
  return found;
}

Answers in_band(const Context& context, Shape shape, Index radius) {
  const auto x = random_values<std::uint8_t>(shape.rows, 1, 0, 255);
  const auto y = random_values<std::uint16_t>(shape.columns, 2, 0, 65535);
  const auto solution =
      solve(context, AntiDiagonal{}, keep_min(LowBits{}), columns(y), rows(x), band(radius));
  return {
      {}, {}, {solution.last, solution.best.value, solution.best.row, solution.best.column}, solution.report};
}

Index all_work(const Report& report) {
  return report.work_on(DeviceKind::cpu) + report.work_on(DeviceKind::gpu) + report.work_on(DeviceKind::test);
}

void expect_shared(const std::vector<ContextOptions>& ranks,
                   const std::function<Answers(const Context&)>& run) {
  const Answers expected = run(Context({.device = Device::cpu}));
  on_ranks(ranks, [&](const Context& context) {
    const Answers found = run(context);
    EXPECT_EQ(found.last_and_best, expected.last_and_best);
    EXPECT_TRUE(same(found.last_row, expected.last_row));
    EXPECT_TRUE(same(found.cells, expected.cells, std::ssize(found.last_row)));
    EXPECT_EQ(all_work(found.report), all_work(expected.report));
    for (int rank = 0; rank < std::ssize(ranks); ++rank)
      EXPECT_THAT(found.report.devices, Contains(testing::Field(&DeviceReport::rank, rank)));
  });
}

class SharedTables : public OnEachBackEnd {
 protected:
  /// With one rank that has only a thread, at the start, in the middle or at the end.
  std::vector<ContextOptions> ranks(std::size_t count, std::size_t plain) const {
    std::vector<ContextOptions> list(count, GetParam().options);
    if (plain < count) list[plain] = {.device = Device::cpu, .threads = 1};
    return list;
  }

  template <class Recurrence>
  void check(const std::vector<ContextOptions>& list, Shape shape) const {
    SCOPED_TRACE(shape.name());
    expect_shared(list, [&](const Context& on) { return everything<Recurrence>(on, shape); });
  }
};
YOKE_ON_EACH_DEVICE_SET(SharedTables);

TEST_P(SharedTables, InBands) {
  check<AntiDiagonal>(ranks(3, 3), {5003, 841});
  check<AntiDiagonal>(ranks(2, 0), {130, 32'300});
}

TEST_P(SharedTables, WithTheKnightMoveFromAnotherCorner) {
  check<Mixer<east, offset(1, 1), south, offset(1, -2), offset(2, 0)>>(ranks(3, 1), {2101, 2003});
}

TEST_P(SharedTables, InRanges) {
  check<Horizontal>(ranks(3, 3), {2500, 1701});
  check<Horizontal>(ranks(2, 1), {150, 28'001});
}

TEST_P(SharedTables, WithAWideBand) {
  expect_shared(ranks(3, 3), [](const Context& on) { return in_band(on, {9000, 7000}, 2500); });
}

TEST(SharedTable, OfRowsThatReadNothingAbove) {
  expect_shared({{}, {}, {}}, [](const Context& on) { return everything<Mixer<west>>(on, {2101, 2003}); });
}

TEST(SharedTable, ThatCannotBeSharedSaysSo) {
  const auto check = [](const char* why, const std::function<Answers(const Context&)>& run) {
    const Answers expected = run(Context());
    EXPECT_THAT(expected.report.notes, IsEmpty());
    on_ranks(2, {}, [&](const Context& context) {
      const Answers found = run(context);
      EXPECT_EQ(found.last_and_best, expected.last_and_best);
      EXPECT_THAT(found.report.notes, Contains(HasSubstr(why)));
    });
  };
  check("a band of less", [](const Context& on) { return in_band(on, {30'000, 30'000}, 100); });
  check("so thin", [](const Context& on) { return everything<Horizontal>(on, {8000, 600}); });
  check("fronts", [](const Context& on) {
    return everything<Horizontal>(on.with_schedule(Schedule::fronts), {1000, 4200});
  });
}

TEST(SharedTable, InABodyIsEachRanksOwn) {
  on_ranks(2, {.device = Device::cpu}, [](const Context& context) {
    share(context, {.items = 1 + context.ranks().rank()}, uses(), {.cpu = [&](Chunk /*chunk*/) {
            EXPECT_EQ(in_band(context, {2100, 2100}, 2100).report.devices.size(), 1U);
          }});
  });
}

TEST(SharedTable, MustBeTheSameOnAllRanks) {
  on_ranks(2, {}, [](const Context& context) {
    const Shape shape{2100 + context.ranks().rank(), 2100};
    EXPECT_THAT([&] { in_band(context, shape, 2100); },
                ThrowsMessage<Error>(HasSubstr("not given the same table")));
  });
}

TEST(SharedTable, EndsOnAllRanksIfADeviceOfOneFails) {
  const Shape shape{3000, 3000};
  const auto expected = in_band(Context(), shape, 3000).last_and_best;
  for (Index step = 0; step < 9; ++step) {
    std::vector<ContextOptions> ranks(3, {.device = Device::cpu});
    ranks[static_cast<std::size_t>(step % 3)] = {.device = Device::gpu, .test_devices = {{.fail_at = step}}};
    on_ranks(ranks, [&](const Context& context) {
      EXPECT_THROW(in_band(context, shape, 3000), Error);
      EXPECT_EQ(in_band(context.on(Device::cpu), shape, 3000).last_and_best, expected);
    });
  }
}

template <class N>
struct Matches {
  using Cell = N;
  using Reads = yoke::Reads<west, north_west, north>;

  YOKE_HD Index bound(Index rows, Index /*columns*/) const { return rows + 1; }
  YOKE_HD Cell border(Index /*i*/, Index /*j*/) const { return 0; }
  YOKE_HD Cell operator()(const auto& at, N x, N y) const {
    return yoke::max(at.west(), at.north(), where(x == y, at.north_west() + 1, N(0)));
  }
};

TEST(SharedTable, IsNarrowOnlyIfAllRanksWouldBe) {
  const auto x = random_values<int>(2500, 1, 0, 3), y = random_values<int>(2000, 2, 0, 3);
  const auto run = [&](const Context& on) {
    return solve(on, Matches<int>{}, rows(x), columns(y), narrow());
  };
  const int expected = run(Context()).last;
  for (const Device second : {Device::cpu, Device::gpu}) {
    on_ranks({{.device = Device::cpu}, {.device = second, .test_devices = {{}}}},
             [&](const Context& context) {
               const auto solution = run(context);
               EXPECT_EQ(solution.last, expected);
               EXPECT_EQ(solution.is_narrow, second == Device::cpu);
             });
  }
}

}  // namespace yoke::test
