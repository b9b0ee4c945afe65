// Many pairs: short ones side by side on the CPU, and the rest one after another, each on the whole context.
#include "runtime/stopwatch.hpp"
#include "yoke/jobs/distance.hpp"
#include "yoke/runtime/share.hpp"

namespace yoke {
namespace {

constexpr double fewest_cells_for_a_gpu = 1 << 28;
constexpr double cells_in_a_call = 1 << 14;  // the time of a call that does nothing

double cells(const StringPair& pair) {
  return static_cast<double>(pair.a.size) * static_cast<double>(pair.b.size);
}

bool is_short(Device device, const StringPair& pair) {
  return (device == Device::automatic || device == Device::cpu) && pair.a.location.is_host() &&
         pair.b.location.is_host() && cells(pair) < fewest_cells_for_a_gpu;
}

}  // namespace

DistancesResult distances(const Context& context, std::span<const StringPair> pairs) {
  const detail::Stopwatch stopwatch;
  std::vector<std::size_t> order, long_ones;
  for (std::size_t k = 0; k < pairs.size(); ++k)
    (is_short(context.device(), pairs[k]) ? order : long_ones).push_back(k);
  // A single pair is better spread over the threads than given to one.
  const std::size_t short_count = order.size() > 1 ? order.size() : 0;
  order.insert(order.end(), long_ones.begin(), long_ones.end());
  std::vector<double> cost_before{0};
  for (const std::size_t k : order)
    cost_before.push_back(cost_before.back() + cells(pairs[k]) + cells_in_a_call);
  const auto part = [&](std::size_t first, std::size_t end) {
    return context.for_part(cost_before[first] / cost_before.back(), cost_before[end] / cost_before.back());
  };

  DistancesResult result{std::vector<Index>(pairs.size()), {}};
  if (short_count > 0) {
    const Context inner = context.on(Device::cpu).unobserved();
    const Work work{.name = "distances",
                    .items = static_cast<Index>(short_count),
                    .cost_before = [&](Index item) { return cost_before[static_cast<std::size_t>(item)]; }};
    const auto compare = [&](Chunk chunk) {
      for (const std::size_t k : std::span(order).subspan(static_cast<std::size_t>(chunk.first),
                                                          static_cast<std::size_t>(chunk.size()))) {
        result.distances[k] = distance(inner, pairs[k].a, pairs[k].b).distance;
      }
    };
    result.report = share(part(0, short_count), work, uses(), {.cpu = compare});
    if (context.device() == Device::automatic)
      result.report.reason = "short pairs run side by side on the CPU";
    result.report.devices.front().work = 0;  // in cells, as for the other pairs
    for (const std::size_t k : std::span(order).first(short_count))
      result.report.devices.front().work += pairs[k].a.size * pairs[k].b.size;
  }
  for (std::size_t place = short_count; place < order.size(); ++place) {
    const std::size_t k = order[place];
    const DistanceResult one = distance(part(place, place + 1), pairs[k].a, pairs[k].b);
    result.distances[k] = one.distance;
    result.report += one.report;
  }
  result.report.seconds = stopwatch.seconds();
  return result;
}

}  // namespace yoke
