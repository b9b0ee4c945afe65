#include <gmock/gmock.h>

#include "runtime/ranks/collectives.hpp"
#include "runtime/ranks/in_order.hpp"
#include "runtime/ranks/machine.hpp"
#include "support/thread_ranks.hpp"

namespace yoke::test {
namespace {

using detail::all_gather, detail::Monitor, detail::on_all_ranks;
using testing::ElementsAre, testing::HasSubstr, testing::StrEq, testing::ThrowsMessage;

const ContextOptions one_thread{.device = Device::cpu, .threads = 1};

std::vector<int> squares(const Context& context) {
  const int rank = context.ranks().rank();
  return all_gather(context.ranks(), Monitor(context, "squares", "items", 1), rank * rank);
}

void expect_usable(const Context& context) {
  on_all_ranks(context, [&] {
    EXPECT_THAT(squares(context), ElementsAre(0, 1, 4));
    return Report{};
  });
}

TEST(Ranks, AllGetTheReportOfAll) {
  on_ranks(3, one_thread, [](const Context& context) {
    const int rank = context.ranks().rank();
    const Report report = on_all_ranks(context, [&] {
      Report own{Device::cpu, "why", 1.0 + rank, {{DeviceKind::cpu, 0, "chip", 10 + rank}}, {"of all"}};
      if (rank == 2) own.notes.emplace_back("of one");
      return on_all_ranks(context, [&] { return own; });
    });
    ASSERT_EQ(report.devices.size(), 3U);
    EXPECT_EQ(report.devices[2].rank, 2);
    EXPECT_EQ(report.devices[2].work, 12);
    EXPECT_EQ(report.seconds, 3);
    EXPECT_THAT(report.notes, ElementsAre("of all", "rank 2: of one"));
    EXPECT_THAT(to_string(report), HasSubstr("rank 1, cpu (chip): 33.3%"));
  });
}

TEST(Ranks, AFailureOfOneReachesAll) {
  on_ranks(3, one_thread, [](const Context& context) {
    for (int failing = 0; failing < 3; ++failing) {
      const auto part = [&] {
        if (context.ranks().rank() == failing) throw DeviceError("on fire");
        squares(context);
        return Report{};
      };
      EXPECT_THAT([&] { on_all_ranks(context, part); }, ThrowsMessage<Error>(StrEq("on fire")));
      expect_usable(context);
    }
  });
}

TEST(Ranks, AnErrorOfAllKeepsItsType) {
  on_ranks(3, one_thread, [](const Context& context) {
    for (int round = 0; round < 20; ++round) {
      const auto part = [&]() -> Report { throw std::range_error(std::to_string(squares(context)[2])); };
      EXPECT_THAT([&] { on_all_ranks(context, part); }, ThrowsMessage<std::range_error>(StrEq("4")));
    }
    expect_usable(context);
  });
}

TEST(Ranks, AStopOnOneCancelsAll) {
  on_ranks(3, one_thread, [](const Context& context) {
    std::stop_source stop;
    if (context.ranks().rank() == 1) stop.request_stop();
    const auto part = [&] {
      squares(context.with_stop(stop.get_token()));
      return Report{};
    };
    EXPECT_THROW(on_all_ranks(context, part), Cancelled);
    expect_usable(context);
  });
}

TEST(Ranks, OneThatHasEndedIsNotWaitedFor) {
  on_ranks(3, one_thread, [](const Context& context) {
    if (context.ranks().rank() == 1) return;
    EXPECT_THAT([&] { expect_usable(context); }, ThrowsMessage<Error>(HasSubstr("rank 1 has ended")));
  });
}

TEST(Ranks, ItemsComeInOrderAndAHeavyOneGoesToAll) {
  constexpr Index count = 1000, heavy = 400;
  std::atomic<Index> runs = 0;
  on_ranks(3, one_thread, [&](const Context& context) {
    Index next = 0;
    const auto cost_before = [](Index item) {
      return static_cast<double>(item * item) + (item > heavy ? 1e7 : 0);
    };
    const auto run = [&](const Context& on, Interval items, std::string& results) {
      EXPECT_EQ(on.ranks().count(), items.first == heavy ? 3 : 1);
      runs += items.size();
      for (Index item = items.first; item < items.end; ++item) results += static_cast<char>(item);
      return Report{};
    };
    const auto take = [&](Interval items, std::string_view results) {
      EXPECT_EQ(items.first, next);
      for (const char result : results) EXPECT_EQ(result, static_cast<char>(next++));
    };
    detail::share_in_order(context, {{0, count}, cost_before, 7, true, run, take});
    EXPECT_EQ(next, count);
  });
  EXPECT_EQ(runs, count + 2);
}

TEST(Ranks, DivideTheCoresOfTheirMachine) {
  const auto divided = [](const std::vector<std::pair<std::size_t, std::size_t>>& ranges) {
    std::vector<cpu_set_t> masks(ranges.size());
    for (std::size_t k = 0; k < ranges.size(); ++k) {
      for (std::size_t core = ranges[k].first; core < ranges[k].second; ++core) CPU_SET(core, &masks[k]);
    }
    return detail::divide_cores(masks);
  };
  EXPECT_THAT(divided({{0, 16}, {0, 16}, {0, 16}}), ElementsAre(6, 5, 5));
  EXPECT_THAT(divided({{0, 8}, {8, 16}, {0, 8}}), ElementsAre(4, 8, 4));
  EXPECT_THAT(divided({{0, 2}, {0, 2}, {0, 2}}), ElementsAre(1, 1, 1));
}

TEST(Ranks, TakeItsGpusInTurn) {
  const auto taken = [](detail::GpuTurn turn, int gpus) {
    std::vector<int> list;
    for (int gpu = 0; gpu < gpus; ++gpu) {
      if (turn.takes(gpu, gpus)) list.push_back(gpu);
    }
    return list;
  };
  EXPECT_THAT(taken({}, 3), ElementsAre(0, 1, 2));
  EXPECT_THAT(taken({1, 2}, 4), ElementsAre(1, 3));
  EXPECT_THAT(taken({2, 4}, 2), ElementsAre(0));
  EXPECT_THAT(taken({3, 4}, 1), ElementsAre(0));
}

}  // namespace
}  // namespace yoke::test
