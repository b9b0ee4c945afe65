// The jobs on arrays against what limits them: a scan against a copy on the same threads, a GPU's runs from
// pageable memory against their transfers alone, and hybrid runs against the host's memory.
//   cmake --build build --target bench_array_ceilings && build/bench/bench_array_ceilings
#include <fmt/core.h>

#include <numeric>
#include <thread>

#include "pair_up.hpp"
#include "workloads/arrays.hpp"
#include "workloads/large.hpp"

namespace yoke::bench {
namespace {

constexpr Index gibibyte = Index{1} << 30;
using Make = std::unique_ptr<Workload> (*)(const Setup&);

std::vector<char> random_bytes(const Context& context) {
  return made_values(context, gibibyte,
                     [](Index /*k*/, std::uint64_t bits) { return static_cast<char>(bits); });
}

// Each thread has one large part, so that memcpy may write around the cache.
void copy_on_threads(int threads, const char* from, char* to) {
  const Index part = detail::divide_up(gibibyte, threads);
  std::vector<std::jthread> copiers;
  for (Index first = 0; first < gibibyte; first += part)
    copiers.emplace_back(
        [=] { std::memcpy(to + first, from + first, std::size_t(std::min(part, gibibyte - first))); });
}

void race(const std::string& title, Make make, const Setup& setup, const std::string& name,
          const std::function<void()>& ceiling) {
  const auto workload = make(setup);
  std::optional<double> expected = workload->other_answer(setup.context);
  if (!expected) {
    workload->run_plain();
    expected = workload->take_answer();
  }
  pair_up(title, [&] { workload->run(setup.context); }, name, ceiling, 9);
  require_answer(workload->take_answer(), *expected, title);
}

void scan_against_copy(const Context& all) {
  const std::vector<char> from = random_bytes(all);
  std::vector<char> to(from.size());
  for (const int threads : {1, all.threads()}) {
    race(fmt::format("scan on {} threads", threads), running_sums,
         {Context({.device = Device::cpu, .threads = threads}), 16384, 16384, Memory::pageable}, "memcpy",
         [&] { copy_on_threads(threads, from.data(), to.data()); });
  }
}

void gpu_against_transfers(const Context& gpu) {
  std::vector<char> from = random_bytes(gpu), to(from.size());
  const Buffer<char> there(gpu, gibibyte, Location::gpu());
  const auto one = [&](const char* title, Make make, Index side, Index up, Index down) {
    race(fmt::format("{} from pageable memory", title), make, {gpu, side, side, Memory::pageable},
         "transfers", [&] {
           copy<char>(gpu, {from.data(), up}, {there.data(), up, there.location()});
           copy<char>(gpu, {there.data(), down, there.location()}, {to.data(), down});
         });
  };
  one("scan", running_sums, 16384, gibibyte, gibibyte);
  one("sort", random_sort, 16384, gibibyte, gibibyte);
  one("histogram", random_histogram, 32768, gibibyte, 0);
  one("convolve", float_convolution, 8192, gibibyte / 4, gibibyte / 4);
  one("bilateral", grey_bilateral, 8192, gibibyte / 16, gibibyte / 16);
}

// The ceiling is a hybrid run with the same traffic, and nothing to compute.
void hybrid_against_memory(const Context& both) {
  const Buffer<std::uint64_t> from(both, gibibyte / 8, Location::host()),
      to(both, gibibyte / 8, Location::host());
  copy<char>(both, random_bytes(both), {reinterpret_cast<char*>(from.data()), gibibyte});
  const Work work{.items = from.size(), .grain = 8192};
  std::atomic<std::uint64_t> sum = 0;
  const auto nothing = [](auto... /*all*/) {};
  race("hybrid histogram", random_histogram, {both, 32768, 32768, Memory::page_locked}, "reading alone", [&] {
    const auto read = [&](Chunk chunk, auto in) { sum += std::reduce(in.data, in.data + chunk.size()); };
    share(both, work, uses(reads(from.view())), {read, nothing});
  });
  race("hybrid scan", running_sums, {both, 16384, 16384, Memory::page_locked}, "copying alone", [&] {
    const auto move = [](Chunk chunk, auto in, auto out) { std::copy_n(in.data, chunk.size(), out.data); };
    share(both, work, uses(reads(from.view()), writes(to.view())), {move, nothing});
  });
}

}  // namespace
}  // namespace yoke::bench

int main() try {
  const yoke::Context context;
  yoke::bench::scan_against_copy(context);
  if (context.gpu_problem()) return 0;
  yoke::bench::gpu_against_transfers(context.on(yoke::Device::gpu));
  yoke::bench::hybrid_against_memory(context.on(yoke::Device::hybrid));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
