// Task graphs with devices that fail, and with arguments that are wrong.
#include <atomic>

#include "support/faults.hpp"
#include "support/random_graph.hpp"

namespace yoke::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

const auto any = [](Chunk /*chunk*/, auto... /*slices*/) {};

TEST(GraphFaults, AutomaticMakesLostValuesAgainOnTheCpu) {
  for (unsigned seed = 0; seed < 8; ++seed) {
    SCOPED_TRACE(seed);
    RandomGraph graph(seed, 25, 100);
    expect_recovery_from_each_fault({}, [&](const Context& context) { return graph.run(context).report; });
  }
}

TEST(GraphFaults, OneOfTwoDevicesMayFail) {
  RandomGraph graph(1, 60, 100);
  for (Index step = 0; step < 40; ++step) graph.run(Context({.test_devices = {{}, faulty(1, step)}}));
}

TEST(GraphFaults, ADeviceThatStartsLateMayFail) {
  RandomGraph graph(3, 40, 100);
  for (Index step = 0; step < 20; ++step)
    graph.run(Context({.test_devices = {{.fail_at = step, .start_up = std::chrono::milliseconds(2)}}}));
}

TEST(GraphFaults, DevicesThatAreOftenFullMayFailToo) {
  for (unsigned seed = 0; seed < 30; ++seed) {
    RandomGraph graph(seed, 60, 1024);
    for (const Index arrays : {3, 4, 5}) {
      const TestDevice small{.memory_bytes = arrays * 4096};
      graph.run(Context({.test_devices = {small, small}}));
      graph.run(Context({.test_devices = {{.memory_bytes = small.memory_bytes, .fail_at = 2 * seed}}}));
    }
  }
}

TEST(GraphFaults, AForcedDeviceGivesAnError) {
  RandomGraph graph(2, 25, 100);
  for (const Device device : {Device::gpu, Device::hybrid}) {
    expect_error_at_each_fault(device, [&](const Context& context) { graph.run(context); });
  }
}

TEST(GraphFaults, ACpuOnlyTaskRunsOnce) {
  std::atomic<int> runs = 0;
  Graph graph;
  const auto value = graph.temporary<int>(1);
  std::vector<int> out(1);
  const auto twice = [](Chunk /*one*/, Slice<int> number) { number[0] *= 2; };
  graph.add({"source"}, uses(writes(value)), {[&](Chunk /*one*/, Slice<int> number) { number[0] = ++runs; }});
  for (int k = 0; k < 4; ++k)
    graph.add({"twice"}, uses(updates(value)), {twice, twice}, {.cpu_seconds = 1, .gpu_seconds = 0});
  graph.add({"sink"}, uses(reads(value), writes(out)),
            {[](Chunk /*one*/, auto in, auto result) { result[0] = in[0]; }});
  expect_recovery_from_each_fault({}, [&](const Context& context) {
    runs = 0;
    Report report = graph.run(context).report;
    EXPECT_EQ(out[0], 16);
    EXPECT_EQ(report.work_on(DeviceKind::cpu), report.notes.empty() ? 2 : 6);
    return report;
  });
}

TEST(GraphFaults, ATaskWithNoCpuBodyCannotFallBack) {
  Graph graph;
  graph.add({"kernel"}, uses(), {.test = any});
  EXPECT_THAT([&] { graph.run(Context({.test_devices = {{.fail_at = 0}}})); },
              ThrowsMessage<DeviceError>(HasSubstr("failed")));
  EXPECT_THAT([&] { graph.run(Context({.device = Device::cpu})); },
              ThrowsMessage<DeviceError>(HasSubstr("task 'kernel': there is no CPU body")));
}

TEST(Graph, SaysWhatIsWrongAndAddsNothing) {
  Graph graph, other;
  std::vector<int> ten(10), more(10);
  const auto unwritten = graph.temporary<int>(3);
  const auto foreign = other.temporary<int>(3);
  const Task stranger = other.add({}, uses(), {any});
  graph.add({}, uses(reads_all(View(ten.data() + 2, 5))), {any});
  const auto expect = [](const char* text, const auto& call) {
    EXPECT_THAT(call, ThrowsMessage<Error>(HasSubstr(text)));
  };
  expect("task 't': array 1 overlaps",
         [&] { graph.add({"t"}, uses(writes_all(more), reads_all(ten)), {any}); });
  expect("array 0 overlaps", [&] { graph.add({}, uses(reads_all(View(ten.data() + 6, 2))), {any}); });
  expect("no earlier task writes", [&] { graph.add({}, uses(updates_all(unwritten)), {any}); });
  expect("another graph", [&] { graph.add({}, uses(writes_all(foreign)), {any}); });
  expect("another graph", [&] { graph.add({}, uses(), {any}, {.after = {stranger}}); });
  expect("given twice", [&] { graph.add({}, uses(reads_all(more), writes_all(more)), {any}); });
  expect("only share takes", [&] { graph.add({}, uses(merges<int>([](int) {})), {any}); });
  expect("cannot take -1 seconds", [&] { graph.add({}, uses(), {any}, {.cpu_seconds = -1}); });
  expect("10 elements, which is not 1 for each of 1 items",
         [&] { graph.add({}, uses(writes(more)), {any}); });
  expect("only partly written",
         [&] { graph.add({}, uses(writes(more, [](Interval items) { return items; })), {any}); });
  expect("cannot have -1 elements", [&] { graph.temporary<int>(-1); });
  EXPECT_EQ(graph.add({}, uses(writes_all(View(more.data(), 4)), writes_all(View(ten.data() + 7, 3))), {any})
                .number(),
            1);
  EXPECT_EQ(graph.run(Context()).tasks.size(), 2U);
}

}  // namespace
}  // namespace yoke::test
