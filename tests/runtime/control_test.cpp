// Progress and cancellation, on every back end.
#include <gmock/gmock.h>

#include <atomic>
#include <thread>

#include "support/back_ends.hpp"
#include "support/jobs.hpp"
#include "yoke/runtime/graph.hpp"
#include "yoke/runtime/share.hpp"

namespace yoke::test {
namespace {

using namespace std::chrono_literals;

class Control : public OnEachBackEnd {
 protected:
  // Stops the job from its first progress report, which must come before the end. The context then works on.
  void expect_cancellation(const std::function<void(const Context&)>& job) const {
    std::stop_source stop;
    std::atomic<double> last = 0;
    const auto progress = [&](double fraction) {
      last = fraction;
      stop.request_stop();
    };
    EXPECT_THROW(job(context().with_stop(stop.get_token()).with_progress(progress)), Cancelled);
    EXPECT_LT(last, 1);
    const Jobs small{{50, 70}};
    EXPECT_EQ(small.run(0, context()).first, small.expected(0));
  }
};
YOKE_ON_EACH_BACK_END(Control);

TEST_P(Control, ATableOfManyMinutesIsCancelled) {
  const std::u32string a(is_real_gpu() && !has_little_memory() ? 8'000'000 : 300'000, U'x');
  const std::u32string b(has_little_memory() ? 50'000 : a.size(), U'y');
  const std::u32string tall(has_little_memory() ? 50'000'000 : 0, U'x');
  expect_cancellation([&](const Context& where) { cell_distance(where, tall.empty() ? a : tall, b); });
}

TEST_P(Control, SharedWorkAndGraphsAreCancelled) {
  const auto nap = [](Chunk chunk) { std::this_thread::sleep_for(10us * chunk.size()); };
  expect_cancellation(
      [&](const Context& where) { share(where, {.items = 1'000'000'000}, uses(), {nap, nap}); });
  Graph graph;
  for (int k = 0; k < 10'000; ++k) graph.add({.items = 1000}, uses(), {nap, nap});
  expect_cancellation([&](const Context& where) { graph.run(where); });
}

TEST_P(Control, AStopBeforeTheCallEndsItAtOnce) {
  const std::stop_source stop;
  stop.request_stop();
  const Jobs jobs{{5, 5}};
  for (int which = 0; which < 3; ++which)
    EXPECT_THROW(jobs.run(which, context().with_stop(stop.get_token())), Cancelled);
}

TEST(Progress, RisesToOneAcrossTheStepsOfAJob) {
  std::vector<double> told;
  const Context context = Context({.device = Device::hybrid, .test_devices = {{.delay = 20ms}}})
                              .with_progress([&](double fraction) { told.push_back(fraction); });
  const Jobs jobs;
  std::vector<double> costs(300'000, 1.0);
  const Ragged<char32_t> a(std::vector(3, jobs.a));
  const Ragged<char32_t> b(std::vector(3, jobs.b));
  const std::vector<std::function<void()>> calls{
      [&] { jobs.run(0, context); }, [&] { jobs.run(1, context); },
      [&] { distances(context, zipped(a, b), [](const PairDistance&) {}); },
      [&] { cheapest_path(context, as_matrix(costs, {300, 1000})); }};
  for (const auto& call : calls) {
    told.clear();
    call();
    ASSERT_GT(told.size(), 1U);
    EXPECT_TRUE(std::ranges::is_sorted(told));
    EXPECT_GE(told.front(), 0);
    EXPECT_EQ(told.back(), 1);
    EXPECT_EQ(std::ranges::count(told, 1), 1);
  }
}

TEST(Progress, ComesFromInsideALongTaskAndNotFromEachShortPart) {
  std::vector<double> told;
  const Context context =
      Context({.threads = 1}).with_progress([&](double fraction) { told.push_back(fraction); });
  Graph graph;
  graph.add({.items = 200}, uses(), {[](Chunk chunk) { std::this_thread::sleep_for(1ms * chunk.size()); }});
  graph.run(context);
  EXPECT_THAT(told, testing::Contains(testing::AllOf(testing::Gt(0), testing::Lt(1))));

  told.clear();
  const std::u32string a = U"a";
  for (int part = 0; part < 1000; ++part)
    cell_distance(context.for_part(part / 1000.0, (part + 1) / 1000.0), a, a);
  EXPECT_LT(told.size(), 500U);
  EXPECT_EQ(told.back(), 1);
  EXPECT_THROW(context.for_part(0.5, 0.4), Error);
}

TEST(Stops, AnEarlierTokenStillCounts) {
  const std::stop_source outer, inner;
  outer.request_stop();
  EXPECT_THROW(Jobs({{5, 5}}).run(0, Context().with_stop(outer.get_token()).with_stop(inner.get_token())),
               Cancelled);
}

// The long call ends only when the short one has, or after many minutes.
TEST(Callers, AShortCallDoesNotWaitForALongOne) {
  const Context context({.device = Device::cpu});
  const std::u32string a(8'000'000, U'x');
  std::atomic<bool> is_running = false;
  const std::jthread other([&](const std::stop_token& stop) {
    EXPECT_THROW(
        cell_distance(context.with_stop(stop).with_progress([&](double) { is_running = true; }), a, a),
        Cancelled);
  });
  while (!is_running) std::this_thread::sleep_for(1ms);
  const Jobs jobs;
  for (int which = 0; which < 3; ++which) EXPECT_EQ(jobs.run(which, context).first, jobs.expected(which));
}

TEST(Progress, AnExceptionFromTheCallbackReachesTheCaller) {
  const Context context = Context({.device = Device::hybrid, .test_devices = {{}}}).with_progress([](double) {
    throw std::range_error("enough");
  });
  const std::u32string a(300'000, U'x');
  EXPECT_THROW(cell_distance(context, a, a), std::range_error);
}

}  // namespace
}  // namespace yoke::test
