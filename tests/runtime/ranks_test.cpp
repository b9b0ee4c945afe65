#include <gmock/gmock.h>

#include "runtime/ranks/collectives.hpp"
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

}  // namespace
}  // namespace yoke::test
