// What messages between ranks 0 and 1 cost, and one long table on all ranks.
// Usage: mpirun -n 4 bench_mpi_costs [LETTERS [cpu|gpu|hybrid]]
#include <fmt/core.h>

#include <random>

#include "runtime/ranks/collectives.hpp"
#include "workloads/levenshtein.hpp"
#include "workloads/timing.hpp"
#include "yoke/mpi.hpp"

namespace yoke::bench {
namespace {

using detail::Monitor, detail::Tag, detail::wait_for;

constexpr int runs = 5;

// Half the time there and back.
double one_way_seconds(const Context& context, Index bytes) {
  const int trips = static_cast<int>(std::clamp<Index>((Index{64} << 20) / bytes, 4, 1000));
  const int rank = context.ranks().rank();
  std::vector<char> data(static_cast<std::size_t>(bytes));
  Timing timing;
  detail::on_all_ranks(context, [&] {
    const Monitor monitor(context, "messages", "bytes", bytes);
    detail::Network& network = context.ranks().network();
    for (int run = 0; run < runs; ++run) {
      timing.add([&] {
        for (int k = 0; k < 2 * trips && rank < 2; ++k) {
          wait_for(k % 2 == rank ? *network.send(1 - rank, Tag::band, data.data(), bytes)
                                 : *network.receive(1 - rank, Tag::band, data.data(), bytes),
                   monitor);
        }
      });
    }
    return Report{};
  });
  return timing.median() / (2 * trips);
}

void time_messages(const Context& context) {
  for (const Index bytes : {8, 4 << 10, 64 << 10, 1 << 20, 16 << 20}) {
    const double seconds = one_way_seconds(context, bytes);
    if (context.ranks().rank() > 0) continue;
    fmt::print("message of {} bytes: {:.2f} us, {:.3f} GB/s\n", bytes, 1e6 * seconds,
               1e-9 * static_cast<double>(bytes) / seconds);
  }
}

void time_table(const Context& context, std::size_t letters) {
  std::mt19937 random(1);
  std::vector<char32_t> a(letters), b(letters);
  for (char32_t& letter : a) letter = random() % 4;
  for (char32_t& letter : b) letter = random() % 4;
  DistanceResult result = cell_distance(context, a, b);
  Timing timing;
  for (int run = 0; run < runs; ++run) timing.add([&] { result = cell_distance(context, a, b); });
  if (context.ranks().rank() > 0) return;
  const auto side = static_cast<double>(letters);
  fmt::print(
      "table of {0} x {0} on {1} ranks of {2} threads: distance {3}, {4:.4f} s ({5:.4f} to {6:.4f}), {7:.1f} "
      "G cells/s\n{8}",
      letters, context.ranks().count(), context.threads(), result.distance, timing.median(), timing.least(),
      timing.most(), 1e-9 * side * side / timing.median(), to_string(result.report));
}

Device device_named(std::string_view name) {
  for (const Device device : {Device::cpu, Device::gpu, Device::hybrid}) {
    if (to_string(device) == name) return device;
  }
  throw Error(fmt::format("'{}' is not cpu, gpu or hybrid", name));
}

}  // namespace
}  // namespace yoke::bench

int main(int count, char** words) try {
  using namespace yoke::bench;
  const yoke::Mpi mpi;
  const yoke::Context context = mpi.context({.device = device_named(count > 2 ? words[2] : "cpu")});
  if (context.ranks().count() > 1) time_messages(context);
  time_table(context, count > 1 ? std::stoul(words[1]) : 300'000);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
