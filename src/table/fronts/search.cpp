// Source: "A Novel Heterogeneous Framework for Local Dependency Dynamic Programming Problems", section V-A.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "runtime/runtime.hpp"
#include "runtime/trial.hpp"
#include "table/fronts/division.hpp"
#include "yoke/table/tune_fronts.hpp"

namespace yoke {
namespace {

constexpr std::array parts{0.0,     1.0 / 32, 1.0 / 16, 1.0 / 8,
                           1.0 / 4, 1.0 / 2,  3.0 / 4};  // of the most allowed

std::vector<Index> values_up_to(Index most) {
  std::vector<Index> values;
  for (const double part : parts) {
    const auto value = static_cast<Index>(part * static_cast<double>(most));
    if (values.empty() || value > values.back()) values.push_back(value);
  }
  return values;
}

FrontsTrial quickest(const std::vector<FrontsTrial>& trials) {
  return *std::ranges::min_element(trials, {}, &FrontsTrial::seconds);
}

}  // namespace

FrontsSearch tune_fronts(const Context& context, Pattern pattern, Index rows, Index columns,
                         const TunedJob& job) {
  constexpr Index most_side = Index{1} << 40;
  if (rows < 1 || columns < 1 || rows > most_side || columns > most_side) {
    throw Error(
        fmt::format("tune_fronts: there is nothing to time in a table of {} x {} cells", rows, columns));
  }
  const bool as_horizontal = context.settings().fronts.inverted_l_as_horizontal;
  const detail::Fronts fronts{detail::front_shape(pattern, false, as_horizontal), rows, columns};
  double done = 0;
  const auto time = [&](Index t_switch, Index t_share) {
    const Context trial =
        context.on(Device::hybrid).with_schedule(Schedule::fronts, {t_switch, t_share, as_horizontal});
    constexpr double most_trials = 2 * parts.size();
    ++done;
    return FrontsTrial{
        t_switch, t_share,
        detail::median_seconds(trial.for_part((done - 1) / most_trials, done / most_trials), job)};
  };

  FrontsSearch search;
  if (const Index most = detail::most_switch(fronts); most > 0) {
    for (const Index t_switch : values_up_to(most)) search.switches.push_back(time(t_switch, 0));
    search.best = quickest(search.switches);
  }
  for (const Index t_share : values_up_to(fronts.widest()))
    search.shares.push_back(time(search.best.t_switch, t_share));
  search.best = quickest(search.shares);
  context.runtime().profile().set_phases(name_of(fronts.shape), {search.best.t_switch, search.best.t_share});
  return search;
}

}  // namespace yoke
