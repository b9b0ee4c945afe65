// List ranking against the plain walk from a head that it is told, on one core. Both have huge pages.
//   cmake --build build --target bench_plain_walk && build/bench/bench_plain_walk
#include <algorithm>

#include "pair_up.hpp"
#include "runtime/memory_pool.hpp"
#include "workloads/generators.hpp"
#include "yoke/jobs/rank.hpp"

namespace yoke::bench {
namespace {

void run() {
  constexpr Index size = Index{1} << 27;
  const RandomList list = random_list(Context(), size);
  const auto head = static_cast<int>(std::ranges::find(list.ranks, 0) - list.ranks.begin());
  const std::shared_ptr<void> memory = detail::allocate_host(3 * size * Index{sizeof(int)});
  int *successors = static_cast<int*>(memory.get()), *ours = successors + size, *theirs = ours + size;
  std::ranges::copy(list.successors, successors);
  const Context one_core({.device = Device::cpu, .threads = 1});
  const auto walk = [&] {
    for (int node = head, place = 0; node >= 0; node = successors[node]) theirs[node] = place++;
  };
  pair_up(
      "rank, 2^27 nodes", [&] { rank(one_core, View<const int>(successors, size), View<int>(ours, size)); },
      "the plain walk", walk, 3);
  if (!std::equal(ours, ours + size, list.ranks.begin()) || !std::equal(ours, ours + size, theirs))
    throw Error("the ranks are wrong");
}

}  // namespace
}  // namespace yoke::bench

int main() { return yoke::bench::run_races(yoke::bench::run); }
