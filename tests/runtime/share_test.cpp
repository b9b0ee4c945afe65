// Work sharing on every device, held to plain loops.
#include "yoke/runtime/share.hpp"

#include <gmock/gmock.h>

#include <numeric>

#include "support/back_ends.hpp"
#include "support/inputs.hpp"
#include "yoke/runtime/buffer.hpp"

namespace yoke::test {

using Word = std::uint32_t;

struct MixItem {
  YOKE_HD void operator()(Index item, Slice<const Word> table, Slice<const Word> in, Slice<Word> out,
                          Slice<Word> both) const {
    out[item] = table[in[item] % table.size()] + Word(item);
    both[item] = both[item] * 3 + in[item];
  }
};

struct SumRow {
  YOKE_HD void operator()(Index row, Slice<const Index> starts, Slice<const Word> values,
                          Slice<Word> sums) const {
    sums[row] = 0;
    for (Index k = starts[row]; k < starts[row + 1]; ++k) sums[row] += values[k];
  }
};

struct FillRun {
  YOKE_HD void operator()(Index item, Slice<Word> out) const {
    for (Index k = item * 7; k < yoke::min(item * 7 + 7, out.end); ++k) out[k] = Word(item);
  }
};

struct Reciprocal {
  YOKE_HD void operator()(Index item, Slice<float> value, Slice<Index> place) const {
    value[item] = (item % 2 == 0 ? 1.0F : -1e4F) / static_cast<float>(item + 1);
    place[item] = item;
  }
};

class Sharing : public OnEachBackEnd {
 protected:
  void check_mix(const Context& where, Index count, Location inputs, Location outputs) const {
    const auto table = random_values<Word>(1000, 1, 0, 1 << 30);
    const auto in = random_values<Word>(count, 2, 0, 1 << 30);
    std::vector<Word> out(in.size()), both = random_values<Word>(count, 3, 0, 1 << 30);
    const std::array buffers{placed(table, inputs), placed(in, inputs), placed(out, outputs),
                             placed(both, outputs)};
    const Report report = share(where, {.items = count},
                                uses(reads_all(buffers[0].view()), reads(buffers[1].view()),
                                     writes(buffers[2].view()), updates(buffers[3].view())),
                                each_item(MixItem{}));
    for (std::size_t k = 0; k < in.size(); ++k) {
      out[k] = table[in[k] % 1000] + Word(k);
      both[k] = both[k] * 3 + in[k];
    }
    EXPECT_TRUE(same(fetched(buffers[2]), out));
    EXPECT_TRUE(same(fetched(buffers[3]), both));
    if (where.device() == context().device()) expect_forced_devices(report, count, count);
  }
};
YOKE_ON_EACH_DEVICE_SET(Sharing);

TEST_P(Sharing, EveryKindOfArrayAtEverySize) {
  for (const Index count : {0, 1, 2, 3, 127, 129, 4097, 1'000'003}) {
    SCOPED_TRACE(count);
    check_mix(context(), count, Location::host(), Location::host());
  }
}

TEST_P(Sharing, ArraysOnTheGpu) {
  const Location far = has_accelerator() ? Location::gpu() : Location::host();
  for (const Device device : {context().device(), Device::cpu, Device::automatic}) {
    check_mix(context().on(device), 30'001, far, far);
    check_mix(context().on(device), 30'001, far, Location::host());
    check_mix(context().on(device), 30'001, Location::host(), far);
  }
}

TEST_P(Sharing, RowsOfUnevenLength) {
  const Index rows = 20'000;
  std::vector<Index> starts = random_values<Index>(rows + 1, 1, 0, 99);
  starts[777] = 20'000;
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), Index{0});
  const auto at = [&](Index row) { return starts[static_cast<std::size_t>(row)]; };
  const auto values = random_values<Word>(starts.back(), 2, 0, 1000);
  std::vector<Word> sums(rows), expected;
  for (Index row = 0; row < rows; ++row)
    expected.push_back(std::reduce(values.begin() + at(row), values.begin() + at(row + 1)));

  const Report report =
      share(context(), {.items = rows, .cost_before = at},
            uses(reads(starts, [](Interval items) { return Interval{items.first, items.end + 1}; }),
                 reads(values, [&](Interval items) { return Interval{at(items.first), at(items.end)}; }),
                 writes(sums)),
            each_item(SumRow{}));
  EXPECT_TRUE(same(sums, expected));
  expect_forced_devices(report, rows, rows);
}

TEST_P(Sharing, ChunksStartOnTheGrainAndTheLastItemMayBeShort) {
  std::vector<Word> out(7 * 5000 + 2), expected;
  for (Word k = 0; k < out.size(); ++k) expected.push_back(k / 7);
  Bodies<Word> bodies = each_item(FillRun{});
  for (auto* body : {&bodies.cpu, &bodies.gpu, &bodies.test}) {
    if (!*body) continue;
    *body = [inner = *body](Chunk chunk, Slice<Word> slice) {
      EXPECT_EQ(chunk.first % 100, 0);
      EXPECT_EQ(slice.first, 7 * chunk.first);
      inner(chunk, slice);
    };
  }
  share(context(), {.items = 5001, .grain = 100}, uses(writes(out, 7)), bodies);
  EXPECT_TRUE(same(out, expected));
}

TEST_P(Sharing, ResultsAreMergedInOrderSoFloatsAgreeToTheBit) {
  const Index count = 500'000;
  float sum = 0;
  Index next = 0;
  share(context(), {.items = count},
        uses(merges<float>([&](float value) { sum += value; }),
             merges<Index>([&](Index place) { next += place == next ? 1 : 0; })),
        each_item(Reciprocal{}));
  float expected = 0;
  for (Index item = 0; item < count; ++item)
    expected += (item % 2 == 0 ? 1.0F : -1e4F) / static_cast<float>(item + 1);
  EXPECT_EQ(sum, expected);
  EXPECT_EQ(next, count);
}

TEST_P(Sharing, AnExceptionInAnyBodyReachesTheCaller) {
  const auto body = [](Chunk chunk) {
    if (chunk.first <= 5000 && 5000 < chunk.end) throw std::range_error("item 5000");
  };
  for (const Device device : {context().device(), Device::automatic}) {
    EXPECT_THAT([&] { share(context().on(device), {.items = 100'000}, uses(), {body, body}); },
                testing::ThrowsMessage<std::range_error>("item 5000"));
  }
  check_mix(context(), 1000, Location::host(), Location::host());
}

}  // namespace yoke::test
