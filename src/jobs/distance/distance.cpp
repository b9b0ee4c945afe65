#include "yoke/jobs/distance.hpp"

#include "jobs/distance/levenshtein.hpp"
#include "table/batch/members.hpp"
#include "yoke/table/solve_batch.hpp"

namespace yoke {
namespace {

bool fits_32_bits(Index a_length, Index b_length) { return std::max(a_length, b_length) < highest<int>; }

template <class Count>
DistanceResult solve_in(const Context& context, View<const char32_t> a, View<const char32_t> b) {
  auto solution = solve(context, detail::Levenshtein<Count>{}, rows(a), columns(b));
  return {solution.last, std::move(solution.report)};
}

// For lists that have a string of billions of letters.
Report one_by_one(const Context& context, const Pairs<char32_t>& pairs, const detail::Members& members,
                  const std::function<void(const PairDistance&)>& sink) {
  const auto string = [](const detail::Side& side, Index k, Location location) {
    return View(static_cast<const char32_t*>(side.data(k)), side.size(k), location);
  };
  const auto count = static_cast<double>(members.order().count());
  Report report;
  for (Index item = 0; item < members.order().count(); ++item) {
    const auto [a, b] = members.order().at(item);
    const DistanceResult one =
        distance(context.for_part(static_cast<double>(item) / count, static_cast<double>(item + 1) / count),
                 string(members.a(), a, pairs.a.location), string(members.b(), b, pairs.b.location));
    report += one.report;
    sink({a, b, one.distance});
  }
  return report;
}

}  // namespace

DistanceResult distance(const Context& context, View<const char32_t> a, View<const char32_t> b) {
  return fits_32_bits(a.size, b.size) ? solve_in<int>(context, a, b) : solve_in<Index>(context, a, b);
}

Report distances(const Context& context, const Pairs<char32_t>& pairs,
                 const std::function<void(const PairDistance&)>& sink) {
  if (!fits_32_bits(pairs.a.value_count, pairs.b.value_count)) {
    const detail::Members members(pairs.kind, pairs.a, pairs.b, std::nullopt);
    if (!fits_32_bits(members.longest_a(), members.longest_b()))
      return one_by_one(context, pairs, members, sink);
  }
  const auto pass_on = [&](const auto& pair) { sink({pair.a, pair.b, pair.last}); };
  return solve_batch(context, detail::Levenshtein<int>{}, pairs, pass_on, narrow());
}

}  // namespace yoke
