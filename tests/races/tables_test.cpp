// Every table driver, from several threads on one context, with every observer, failures and cancellations.
#include <atomic>
#include <thread>

#include "support/batches.hpp"
#include "table/mixer.hpp"
#include "yoke/table/solve_batch.hpp"

namespace yoke::test {
namespace {

// A checksum of all that is kept.
template <class Recurrence>
std::uint64_t answer(const Context& context, Shape shape) {
  auto input = random_values<std::uint8_t>(shape.cells(), 1, 0, 255);
  std::vector<std::uint32_t> output(input.size());
  const auto solution = solve(context, Recurrence{}, cells(as_matrix(input, shape)),
                              keep_cells(as_matrix(output, shape)), keep_max(LowBits{}));
  return std::reduce(output.begin(), output.end(),
                     static_cast<std::uint64_t>(solution.best.row + solution.last));
}

template <class Recurrence>
void stress(Shape shape) {
  const std::uint64_t expected = answer<Recurrence>(Context({.device = Device::cpu, .threads = 1}), shape);
  const Trace trace;
  std::atomic<int> told = 0;
  const Context context =
      Context({.test_devices = {{.fail_at = 40}, {}}}).with_trace(trace).with_progress([&](double) {
        ++told;
      });
  std::stop_source stop;
  std::atomic<int> answered = 0;
  {
    std::vector<std::jthread> callers;
    for (const Device device :
         {Device::automatic, Device::cpu, Device::gpu, Device::hybrid, Device::hybrid}) {
      const Context own = callers.size() == 4 ? context.with_stop(stop.get_token()) : context;
      callers.emplace_back([&, own, device] {
        for (const Schedule schedule : {Schedule::strips, Schedule::fronts}) {
          try {
            EXPECT_EQ(answer<Recurrence>(own.on(device).with_schedule(schedule), shape), expected);
            ++answered;
          } catch (const Error& error) {
            EXPECT_TRUE(device == Device::gpu || device == Device::hybrid) << error.what();
          }
          stop.request_stop();
        }
      });
    }
  }
  EXPECT_GE(answered, 7);  // of ten, one meets the failure and two may be cancelled
  EXPECT_GE(told, answered);
  EXPECT_NE(trace.json().find("Mixer"), std::string::npos);
}

TEST(Races, Strips) { stress<Mixer<west, north_west, north, north_east>>({600, 1000}); }
TEST(Races, Ranges) { stress<Mixer<north_west, north, north_east>>({70, 9000}); }

// Large enough for threads to compute squares ahead of the walk.
TEST(Races, Paths) {
  const auto x = random_values<std::uint8_t>(2100, 1, 0, 255);
  const auto path = [&](const ContextOptions& options) {
    return solve(Context(options), Mixer<west, north_west, north>{}, rows(x), columns(x), keep_path()).path;
  };
  EXPECT_TRUE(path({.device = Device::hybrid, .test_devices = {{}}}) ==
              path({.device = Device::cpu, .threads = 1}));
}

TEST(Races, Batches) {
  const auto list = random_list<std::uint8_t>(lengths(90, 1, 0, 30), 1, 255);
  const auto results = [&](const ContextOptions& options) {
    std::vector<std::uint32_t> found;
    solve_batch(Context(options), Mixer<west, north_west, north>{}, within(list),
                [&](const auto& pair) { found.push_back(pair.last); });
    return found;
  };
  EXPECT_EQ(results({.device = Device::hybrid, .test_devices = {{}}}),
            results({.device = Device::cpu, .threads = 1}));
}

}  // namespace
}  // namespace yoke::test
