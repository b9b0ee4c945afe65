// Making, checking and spoiling arrays of a gigabyte, on all threads.
#pragma once

#include <atomic>
#include <cstring>
#include <span>

#include "workloads/workload.hpp"
#include "yoke/runtime/share.hpp"

namespace yoke::bench {

/// Random bits from a number: the finaliser of SplitMix64.
inline std::uint64_t scrambled(std::uint64_t bits) {
  bits = (bits + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

inline void on_all_threads(const Context& context, Index items, const std::function<void(Chunk)>& body) {
  share(context.on(Device::cpu).unobserved(), {.items = items}, uses(), {.cpu = body});
}

/// Each is `make(index, random bits)`.
template <class Make>
auto made_values(const Context& context, Index count, Make make) {
  std::vector<decltype(make(Index{}, std::uint64_t{}))> values(static_cast<std::size_t>(count));
  on_all_threads(context, count, [&, first = values.data()](Chunk chunk) {
    for (Index k = chunk.first; k < chunk.end; ++k)
      first[k] = make(k, scrambled(static_cast<std::uint64_t>(k)));
  });
  return values;
}

/// A checksum that a double holds exactly. With `place_weight` 0, it is the same for any order.
template <class T>
double digest(const Context& context, const std::vector<T>& values,
              std::uint64_t place_weight = 0x2545f4914f6cdd1d) {
  std::atomic<std::uint64_t> total = 0;
  on_all_threads(context, std::ssize(values), [&](Chunk chunk) {
    std::uint64_t sum = 0;
    for (Index k = chunk.first; k < chunk.end; ++k) {
      std::uint64_t bits = 0;
      std::memcpy(&bits, values.data() + k, sizeof(T));
      sum += scrambled(bits + place_weight * static_cast<std::uint64_t>(k));
    }
    total += sum;
  });
  return static_cast<double>(total >> 11);
}

/// An output's digest, after which it holds zeros.
template <class T>
double take_digest(const Context& context, Placed<T>& output) {
  output.pull(context);
  const double answer = digest(context, output.host());
  on_all_threads(context, std::ssize(output.host()),
                 [&](Chunk chunk) { std::fill_n(output.host().begin() + chunk.first, chunk.size(), T{}); });
  output.push(context);
  return answer;
}

}  // namespace yoke::bench
