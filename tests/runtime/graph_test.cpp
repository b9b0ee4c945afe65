// Task graphs on every device, held to running their tasks in order.
#include <gmock/gmock.h>

#include "support/back_ends.hpp"
#include "support/random_graph.hpp"
#include "yoke/runtime/buffer.hpp"

namespace yoke::test {

struct TriplePlusOne {
  YOKE_HD void operator()(Index item, Slice<int> values) const { values[item] = 3 * values[item] + 1; }
};

struct Negate {
  YOKE_HD void operator()(Index item, Slice<const int> in, Slice<int> out) const { out[item] = -in[item]; }
};

class Graphs : public OnEachBackEnd {};
YOKE_ON_EACH_DEVICE_SET(Graphs);

TEST_P(Graphs, RandomOnesGiveTheResultOfRunningInOrder) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    RandomGraph graph(seed, 40, seed % 3 == 0 ? 1 : 5001);
    const Report report = graph.run(context()).report;
    const Index elsewhere = report.work_on(is_real_gpu() ? DeviceKind::gpu : DeviceKind::test);
    EXPECT_EQ(report.work_on(DeviceKind::cpu) + elsewhere, 40);
    EXPECT_EQ(elsewhere > 0, has_accelerator());
    EXPECT_EQ(report.device, context().device());
    if (has_accelerator()) graph.run(context().on(Device::automatic));
  }
}

TEST(Graph, ASliceIsThatOfItsChunkAsInSharedWork) {
  const auto in = random_values<int>(100'000, 1, 0, 1000);
  std::vector<int> out(in.size());
  const auto by_pointer = [](Chunk chunk, Slice<const int> from, Slice<int> to) {
    std::copy_n(from.data, 2 * chunk.size(), to.data);
  };
  Graph graph;
  graph.add({.items = 50'000}, uses(reads(in, 2), writes(out, 2)), {by_pointer});
  graph.run(Context());
  EXPECT_TRUE(same(out, in));
}

TEST_P(Graphs, EmptyOnesAndEmptyTasksRun) {
  Graph graph;
  EXPECT_TRUE(graph.run(context()).tasks.empty());
  std::vector<int> none;
  const auto nothing = graph.temporary<int>(0);
  graph.add({.items = 0}, uses(reads(none), writes(nothing)), each_item(Negate{}));
  graph.add({.items = 0}, uses(reads(nothing), writes(none)), each_item(Negate{}));
  EXPECT_EQ(graph.run(context()).tasks.size(), 2U);
}

TEST_P(Graphs, ArraysMayLiveOnTheGpu) {
  const Buffer<int> there(context(), 3, has_accelerator() ? Location::gpu() : Location::host());
  std::vector<int> here(3), back(3);
  Graph graph;
  graph.add({.items = 3}, uses(updates(there.view())), each_item(TriplePlusOne{}));
  graph.add({.items = 3}, uses(updates(there.view())), {.cpu = [](Chunk chunk, Slice<int> values) {
              for (Index k = chunk.first; k < chunk.end; ++k) values[k] += 10;
            }});
  graph.add({.items = 3}, uses(reads(there.view()), writes(here)), each_item(Negate{}));
  graph.add({.items = 3}, uses(updates(there.view())), each_item(TriplePlusOne{}));
  for (const Device device : {context().device(), Device::cpu, Device::automatic}) {
    copy(context(), std::vector{0, 1, 2}, there.view());
    graph.run(context().on(device));
    copy<int>(context(), there.view(), back);
    EXPECT_THAT(here, testing::ElementsAre(-11, -14, -17));
    EXPECT_THAT(back, testing::ElementsAre(34, 43, 52));
  }
}

TEST_P(Graphs, APipelineMayHoldMoreThanTheDevice) {
  constexpr Index size = 50'000;
  const auto in = random_values<int>(40 * size, 1, 0, 1000);
  std::vector<int> out(in.size()), expected;
  for (const int value : in) expected.push_back(3 * value - 1);
  Graph graph;
  for (Index first = 0; first < std::ssize(in); first += size) {
    const auto middle = graph.temporary<int>(size);
    graph.add({.items = size}, uses(reads(View(in.data() + first, size)), writes(middle)),
              each_item(Negate{}));
    graph.add({.items = size}, uses(updates(middle)), each_item(TriplePlusOne{}));
    graph.add({.items = size}, uses(reads(middle), writes(View(out.data() + first, size))),
              each_item(Negate{}));
  }
  graph.run(context());
  EXPECT_TRUE(same(out, expected));
}

TEST_P(Graphs, ValuesMoveOutOfADeviceThatIsFull) {
  constexpr Index size = 50'000;
  auto values = random_values<int>(40 * size, 1, 0, 1000);
  std::vector<int> expected = values;
  for (int& value : expected) value = 9 * value + 4;
  Graph graph;
  TaskOptions options;
  for (int pass = 0; pass < 2; ++pass) {
    for (Index first = 0; first < std::ssize(values); first += size) {
      const Task task = graph.add({.items = size}, uses(updates(View(values.data() + first, size))),
                                  each_item(TriplePlusOne{}), options);
      if (first + size == std::ssize(values)) options.after = {task};
    }
  }
  graph.run(context());
  EXPECT_TRUE(same(values, expected));
}

TEST_P(Graphs, AnExceptionInAnyBodyReachesTheCallerAndStopsWhatFollows) {
  const auto throwing = [](Chunk /*chunk*/) { throw std::range_error("no"); };
  Graph graph;
  const Task first = graph.add({}, uses(), {throwing, throwing});
  graph.add({}, uses(), {[](Chunk /*chunk*/) { ADD_FAILURE(); }}, {.after = {first}});
  EXPECT_THROW(graph.run(context()), std::range_error);
}

}  // namespace yoke::test
