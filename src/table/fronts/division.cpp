#include "table/fronts/division.hpp"

#include <algorithm>

#include "runtime/runtime.hpp"

namespace yoke::detail {
namespace {

// Untuned, the CPU keeps the fronts that take it about as long as a launch, and a small part of the others.
constexpr Index usual_switch = 4096;
constexpr Index usual_share_divisor = 16;

// What was not given is cut to fit the table, so that both sides have work.
Phases hybrid_phases(const Fronts& fronts, const Context& context) {
  const Phases usual{std::min(usual_switch, most_switch(fronts) / 2),
                     divide_up(fronts.widest(), usual_share_divisor)};
  const Phases known = context.runtime().profile().phases(name_of(fronts.shape)).value_or(usual);
  const FrontsOptions& given = context.settings().fronts;
  const Index t_switch = given.t_switch.value_or(std::min(known.t_switch, most_switch(fronts) * 3 / 4));
  const Index least_share = t_switch > 0 && most_switch(fronts) > 0 ? 0 : 1;
  return {t_switch,
          given.t_share.value_or(std::min(std::max(known.t_share, least_share), fronts.widest() * 3 / 4))};
}

}  // namespace

std::string name_of(FrontShape shape) {
  switch (shape) {
    case FrontShape::anti_diagonal: return "anti-diagonal";
    case FrontShape::knight_move: return "knight-move";
    case FrontShape::horizontal:
    case FrontShape::vertical: return "horizontal";
    default: return "inverted-L";
  }
}

Index most_switch(const Fronts& fronts) {
  if (fronts.is_straight()) return 0;
  return (fronts.count() - 1) / (fronts.is_l() ? 1 : 2);
}

Division::Division(const Problem& problem, const Context& context, Device device) {
  const Kernels& kernels = *problem.kernels;
  const bool as_horizontal = context.settings().fronts.inverted_l_as_horizontal;
  fronts_ = {front_shape(kernels.pattern, kernels.reach_east > 0, as_horizontal), problem.rows,
             problem.columns};
  if (kernels.in_strips) offsets_.push_back(Offset::west);
  if (kernels.reach_west > 0) offsets_.push_back(Offset::north_west);
  if (kernels.reads_north) offsets_.push_back(Offset::north);
  if (kernels.reach_east > 0) offsets_.push_back(Offset::north_east);

  if (device == Device::cpu) return;
  if (device == Device::hybrid) phases_ = hybrid_phases(fronts_, context);
  phases_ = {fronts_.is_straight() ? 0 : std::min(phases_.t_switch, fronts_.count()),
             std::min(phases_.t_share, fronts_.widest())};
  shared_ = Span{fronts_.is_l() ? 0 : phases_.t_switch, fronts_.count() - phases_.t_switch}.within(
      {0, fronts_.count()});
}

Index Division::cut(Index front) const {
  const Span places = fronts_.places(front);
  return shared_.holds(front) ? std::min(places.end, places.first + phases_.t_share) : places.end;
}

Span Division::crossing(Index front, Side writer, Side reader) const {
  if (front < 0) return {};
  const Span written = (this->*writer)(front);
  Span all;
  for (Index later = front + 1; later <= front + Fronts::depth && later < fronts_.count(); ++later) {
    const Span readers = (this->*reader)(later);
    for (const Offset offset : offsets_) {
      const Fronts::Slot slot = fronts_.neighbour(later, offset);
      const Span read = readers.shifted(slot.place).within(written);
      if (slot.front != front || read.empty()) continue;
      all = all.empty() ? read : Span{std::min(all.first, read.first), std::max(all.end, read.end)};
    }
  }
  return all;
}

}  // namespace yoke::detail
