// Ceilings: the GPU's own copy bandwidth, and how fast host data reaches it.
//   cmake --build build --target bench_gpu_copy && build/bench/bench_gpu_copy
#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include <cstring>
#include <functional>
#include <thread>

#include "workloads/timing.hpp"
#include "yoke/core/math.hpp"

namespace {

using yoke::Index;

constexpr Index bytes = Index{1} << 30;

struct Way {
  const char* name;
  double gigabytes;
  std::function<void()> copy;
  yoke::bench::Timing timing{};

  double rate() const { return gigabytes / timing.median(); }
};

void copy_on_all_cores(char* to, const char* from, int threads) {
  const Index part = yoke::detail::divide_up(bytes, threads);
  std::vector<std::jthread> copiers;
  for (Index first = 0; first < bytes; first += part) {
    copiers.emplace_back([=] {
      std::memcpy(to + first, from + first, static_cast<std::size_t>(std::min(part, bytes - first)));
    });
  }
}

}  // namespace

int main() try {
  const yoke::Context context;
  const auto pageable =
      yoke::bench::random_values(bytes, 1, [](unsigned byte) { return static_cast<char>(byte); });
  const yoke::Buffer<char> locked(context, bytes, yoke::Location::host());
  const yoke::Buffer<char> there(context, bytes, yoke::Location::gpu());
  const yoke::Buffer<char> other(context, bytes, yoke::Location::gpu());
  std::vector<char> back(pageable.size());

  constexpr int copies = 8;  // on the GPU in each timed run, so that the wait at its end does not count
  constexpr double size = 1e-9 * bytes;
  std::vector<Way> ways{
      {"all cores, into page-locked memory", size,
       [&] { copy_on_all_cores(locked.data(), pageable.data(), context.threads()); }},
      {"the link, from page-locked memory", size,
       [&] { cudaMemcpy(other.data(), locked.data(), bytes, cudaMemcpyDefault); }},
      {"yoke::copy, from pageable memory", size, [&] { yoke::copy(context, pageable, there.view()); }},
      {"yoke::copy, to pageable memory", size, [&] { yoke::copy<char>(context, there.view(), back); }},
      {"cudaMemcpy, from pageable memory", size,
       [&] { cudaMemcpy(other.data(), pageable.data(), bytes, cudaMemcpyDefault); }},
      {"within the GPU, read plus written", 2 * copies * size, [&] {
         for (int k = 0; k < copies; ++k)
           cudaMemcpyAsync(other.data(), there.data(), bytes, cudaMemcpyDefault);
       }}};
  for (int run = 0; run < 9; ++run) {
    for (Way& way : ways) {
      way.timing.add([&] {
        way.copy();
        if (cudaDeviceSynchronize() != cudaSuccess || cudaGetLastError() != cudaSuccess)
          throw yoke::DeviceError("a copy failed");
      });
    }
    if (back != pageable) throw yoke::Error("the data did not come back whole");
    std::ranges::fill(back, 0);
  }
  fmt::print("{}, in GB/s\n", context.devices()[1].name);
  for (const Way& way : ways) {
    fmt::print("{:<36} {:>7.1f} ({:.1f} to {:.1f})\n", way.name, way.rate(),
               way.gigabytes / way.timing.most(), way.gigabytes / way.timing.least());
  }
  fmt::print("pageable data arrives at {:.0f}% of the lesser of the first two\n",
             100 * ways[2].rate() / std::min(ways[0].rate(), ways[1].rate()));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
