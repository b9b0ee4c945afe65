// How shared work is dealt. The clock is simulated, so no figure here depends on the machine.
#include <gtest/gtest.h>

#include <cmath>
#include <map>

#include "runtime/share/knee.hpp"
#include "support/simulated_sharing.hpp"

namespace yoke::test {
namespace {

using detail::Dealer;
using detail::Knee;

// An item's relative cost, by its place in the range, from 0 to 1.
using Weight = double (*)(double);

double even(double /*place*/) { return 1; }
double rising(double place) { return std::pow(100, place); }
double falling(double place) { return std::pow(100, -place); }
double costly_end(double place) { return place < 0.9 ? 1 : 100; }
double patchy(double place) { return static_cast<int>(place * 64) % 10 == 3 ? 100 : 1; }

std::vector<double> costs_of(Weight weight, Index items, double seconds) {
  std::vector<double> costs(static_cast<std::size_t>(items));
  for (std::size_t k = 0; k < costs.size(); ++k) costs[k] = weight(double(k) / double(items));
  const double scale = seconds / std::reduce(costs.begin(), costs.end());
  for (double& cost : costs) cost *= scale;
  return costs;
}

// Beside an accelerator that any item fills, and that never waits: the efficiency, and the sizes of its
// chunks.
std::pair<double, std::vector<Index>> beside_ideal(const std::function<double(Index)>& cost,
                                                   double accelerator_rate) {
  constexpr Index items = 200'000;
  constexpr int threads = 8;
  constexpr double thread_rate = 1e5;
  std::vector<double> before{0};
  for (Index item = 0; item < items; ++item) before.push_back(before.back() + cost(item));
  const Work work{.items = items};
  double now = 0;
  Dealer dealer(work, [&] { return now; });
  struct Taker {
    Dealer::Hand* hand;
    Interval chunk;
    double seconds;
  };
  std::multimap<double, Taker> by_end;
  Dealer::Hand* accelerator = &dealer.seat(Dealer::accelerator_appetite(1));
  by_end.emplace(0, Taker{accelerator, {}, 0});
  for (int k = 0; k < threads; ++k) by_end.emplace(0, Taker{&dealer.seat(Dealer::thread_appetite()), {}, 0});
  std::vector<Index> sizes;
  while (!by_end.empty()) {
    auto [hand, chunk, seconds] = by_end.begin()->second;
    now = by_end.extract(by_end.begin()).key();
    if (!chunk.empty()) dealer.finish(*hand, chunk, seconds, seconds);
    chunk = dealer.take(*hand, [](Interval /*chunk*/) { return true; });
    if (chunk.empty()) {
      dealer.leave(*hand);
      continue;
    }
    seconds = (before[std::size_t(chunk.end)] - before[std::size_t(chunk.first)]) /
              (hand == accelerator ? accelerator_rate : thread_rate);
    if (hand == accelerator) sizes.push_back(chunk.size());
    by_end.emplace(now + seconds, Taker{hand, chunk, seconds});
  }
  EXPECT_EQ(dealer.grains_left(), 0);
  return {before.back() / (threads * thread_rate + accelerator_rate) / now, sizes};
}

TEST(Dealer, ChunksShrinkAndAllFinishTogetherWhateverTheCostsAndRates) {
  const std::vector<std::function<double(Index)>> costs{
      [](Index) { return 1.0; }, [](Index item) { return item < 190'000 ? 1.0 : 100.0; },
      [](Index item) { return item < 10'000 ? 100.0 : 1.0; },
      [](Index item) { return item / 5000 % 7 == 3 ? 100.0 : 1.0; }};
  for (const auto& cost : costs) {
    for (const double rate : {1e4, 8e5, 3e7}) EXPECT_GT(beside_ideal(cost, rate).first, 0.95) << rate;
  }
  const std::vector<Index> sizes = beside_ideal(costs[0], 8e5).second;
  EXPECT_TRUE(std::is_sorted(std::ranges::max_element(sizes), sizes.end(), std::greater<>()));
  EXPECT_LT(10 * sizes.back(), std::ranges::max(sizes));
}

TEST(Dealer, KeepsAGpuFullWhateverTheCostsAndRates) {
  for (const Weight weight : {even, rising, falling, costly_end, patchy}) {
    const std::vector<double> costs = costs_of(weight, 1 << 19, 4);
    for (const SimulatedMachine& machine :
         {SimulatedMachine{}, {.gpu_lanes = 128, .gpu_speed = 2}, {.gpu_lanes = 1024, .gpu_speed = 64}}) {
      EXPECT_GT(SimulatedSharing(machine, costs).efficiency(), 0.9)
          << machine.gpu_speed << " " << weight(0.05);
    }
  }
}

TEST(Dealer, AJumpInCostAmongTheFirstChunksDoesNotStarveTheGpu) {
  const std::vector<double> costs = costs_of(patchy, 1 << 18, 2);
  for (unsigned k = 1; k <= 16; ++k) {
    EXPECT_GT(SimulatedSharing({.start_seconds = k * 1e-4, .seed = k}, costs).efficiency(), 0.92) << k;
  }
}

TEST(Dealer, ChanceAmongTheFirstItemsDoesNotStarveTheGpu) {
  for (unsigned seed = 1; seed <= 10; ++seed) {
    std::mt19937 random(seed);
    std::vector<double> costs(100'000);
    for (double& cost : costs) cost = 8e-8 * double(1 + random() % 1000);
    const SimulatedMachine machine{.gpu_lanes = 1024, .seed = seed, .is_forced = true};
    EXPECT_GT(SimulatedSharing(machine, costs).efficiency(), 0.85) << seed;
  }
}

TEST(Dealer, AGpuStepsAsideForQuickThreadsUntilTheyAreOverdue) {
  const Work work{.items = 100'000};
  double now = 0;
  Dealer dealer(work, [&] { return now; });
  const auto any = [](Interval /*chunk*/) { return true; };
  Dealer::Hand& gpu = dealer.seat(Dealer::accelerator_appetite(1));
  Dealer::Hand& thread = dealer.seat(Dealer::thread_appetite());
  dealer.finish(gpu, dealer.take(gpu, any), 0.01, 0.01);
  dealer.finish(thread, dealer.take(thread, any), 1e-8, 1e-8);
  ASSERT_FALSE(dealer.take(thread, any).empty());
  EXPECT_TRUE(dealer.take(gpu, any).empty());
  now = 0.001;
  EXPECT_FALSE(dealer.take(gpu, any).empty());
}

Index floor_after(std::initializer_list<std::pair<Index, double>> chunks) {
  Knee knee(16, 256);
  for (const auto& [items, seconds] : chunks) knee.note(items, seconds);
  return knee.floor();
}

TEST(Knee, RisesToTheLanesWhileChunksTakeNoLonger) {
  EXPECT_EQ(floor_after({}), 16);
  EXPECT_EQ(floor_after({{16, 1e-3}}), 64);
  EXPECT_EQ(floor_after({{16, 1e-3}, {64, 1.1e-3}}), 256);
  EXPECT_EQ(floor_after({{16, 1e-3}, {64, 1.1e-3}, {4096, 1e-3}, {65536, 1e-3}}), 512);
}

TEST(Knee, StaysLowForItemsThatFillTheDevice) {
  EXPECT_EQ(floor_after({{16, 1e-3}, {64, 4e-3}, {256, 4e-3}}), 32);
}

TEST(Knee, IsNotMisledByAJumpInCostOrByALateLaunch) {
  EXPECT_EQ(floor_after({{16, 3e-5}, {64, 1e-3}, {256, 1e-3}}), 512);
  EXPECT_EQ(floor_after({{16, 3e-5}, {64, 1.2e-4}, {256, 3e-5}}), 512);
}

TEST(Knee, IsNotMisledByTheCostliestOfMoreItems) {
  EXPECT_EQ(floor_after({{1, 1e-3}, {4, 4e-3}}), 16);
  EXPECT_EQ(floor_after({{16, 1e-3}, {64, 2e-3}, {256, 3e-3}}), 512);
}

}  // namespace
}  // namespace yoke::test
