// Every table driver, from several threads on one context, with every observer, failures and cancellations.
#include <atomic>
#include <thread>

#include "table/mixer.hpp"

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

}  // namespace
}  // namespace yoke::test
