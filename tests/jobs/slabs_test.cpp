// The slabs' driver, with a stencil of its own in which every layer within reach counts.
#include <gtest/gtest.h>

#include <random>

#include "jobs/slabs/stepper.hpp"
#include "runtime/ranks/collectives.hpp"
#include "support/thread_ranks.hpp"

namespace yoke::test {
namespace {

using detail::slabs::Pass;
using detail::slabs::Side;
using detail::slabs::Stencil;
using Word = std::uint64_t;

constexpr Index words = 16;  // in a layer, of which the first is used

Word mixed(Word sum, Word value) { return sum * 0x9e3779b97f4a7c15 + (value ^ value >> 29); }

// `value(layer)` is asked only for layers of the grid, or for any if it is periodic.
Word next_value(const Stencil& stencil, Index layer, const auto& value) {
  Word sum = 1;
  for (Index other = layer - stencil.reach; other <= layer + stencil.reach; ++other) {
    if (stencil.is_periodic || (other >= 0 && other < stencil.layers)) sum = mixed(sum, value(other));
  }
  return sum;
}

Stencil mixing(Index layers, Index reach, bool is_periodic) {
  Stencil stencil{"mix", "mix", layers, is_periodic, reach, 1, 1, 8 * words, {0, 8}, {0, 8}, 1, 2, {}, {}};
  stencil.step.on_cpu = stencil.step.stand_in = [shape = stencil](const Pass& pass) {
    const auto place = [&](Index layer) {
      return ((pass.wraps ? (layer + shape.layers) % shape.layers : layer) - pass.first_layer) * words;
    };
    for (Index layer = pass.rows.first; layer < pass.rows.end; ++layer) {
      static_cast<Word*>(pass.to)[place(layer)] =
          next_value(shape, layer,
                     [&](Index other) { return static_cast<const Word*>(pass.from)[place(other)]; }) +
          static_cast<const Word*>(pass.fixed)[place(layer)];
    }
  };
  stencil.fixed_layer_bytes = 8 * words;
  // A test device's memory is the host's.
  stencil.fill_fixed = [](Interval some, void* to, Location /*location*/, Report& /*report*/) {
    for (Index k = 0; k < some.size(); ++k)
      static_cast<Word*>(to)[k * words] = static_cast<Word>(some.first + k);
  };
  return stencil;
}

void step_plainly(const Stencil& stencil, std::vector<Word>& grid) {
  const std::vector<Word> old = grid;
  for (Index layer = 0; layer < stencil.layers; ++layer) {
    const auto value = [&](Index other) {
      return old[static_cast<std::size_t>((other + stencil.layers) % stencil.layers)];
    };
    grid[static_cast<std::size_t>(layer)] = next_value(stencil, layer, value) + static_cast<Word>(layer);
  }
}

void step_with_a_wandering_border(const Context& context, const Stencil& stencil) {
  detail::Steps steps(context, "mix", "steps", 1, Location::host());
  detail::slabs::Stepper stepper(steps, stencil, 0.5);
  const auto each_layer = [&](const auto& visit) {
    for (const Side* side : stepper.sides()) {
      for (Index layer = side->layers().first; layer < side->layers().end; ++layer)
        visit(static_cast<std::size_t>(layer), *reinterpret_cast<Word*>(side->at(stepper.grid(), layer)));
    }
  };
  std::vector<Word> expected(static_cast<std::size_t>(stencil.layers), 5);
  each_layer([](std::size_t /*layer*/, Word& value) { value = 5; });
  stepper.exchange();
  std::mt19937 random(static_cast<unsigned>(context.ranks().rank()));
  for (Index round = 0; round < 12; ++round) {
    stepper.advance(1 + round % 3, false);
    steps.wait();
    for (Index step = 0; step <= round % 3; ++step) step_plainly(stencil, expected);
    if (stepper.gpu_layers() > 0)
      stepper.give_gpu(stepper.gpu_layers_for(static_cast<double>(random() % 5) / 4));
    each_layer(
        [&](std::size_t layer, Word value) { EXPECT_EQ(value, expected[layer]) << layer << ", " << round; });
  }
}

TEST(Slabs, TheBorderMayMoveAnywhereBetweenSteps) {
  for (const int ranks : {1, 2, 3}) {
    on_ranks(
        ranks, {.device = Device::hybrid, .threads = 2, .test_devices = {{}}}, [&](const Context& context) {
          for (const Index layers : {2, 5, 6, 19}) {
            for (const int kind : {0, 1, 2, 3}) {
              SCOPED_TRACE(testing::Message() << ranks << " ranks, " << layers << " layers, kind " << kind);
              detail::on_all_ranks(context, [&] {
                step_with_a_wandering_border(context, mixing(layers, 1 + kind % 2, kind >= 2));
                return Report();
              });
            }
          }
        });
  }
}

}  // namespace
}  // namespace yoke::test
