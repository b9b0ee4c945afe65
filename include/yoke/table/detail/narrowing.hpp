// From a recurrence over int to the same one over narrow numbers, and from its results back.
#pragma once

#include "yoke/core/narrow.hpp"
#include "yoke/table/detail/program.hpp"

namespace yoke::detail {

inline constexpr int most_narrow = 32767;

template <class Recurrence, class Number>
struct Rebound {
  static_assert(sizeof(Recurrence) == 0,
                "narrow() needs a recurrence that is a template over its number type, given as Rule<int>");
};
template <template <class, class...> class Rule, class Number, class... More>
struct Rebound<Rule<int, More...>, Number> {
  using Type = Rule<Number, More...>;
};

/// No padding can hide a member of this type.
struct HugeNumber {
  constexpr HugeNumber(Whole auto /*value*/) {}
  char bytes[1 << 15]{};
};

template <class Input>
YOKE_HD bool fits_narrow(Input value) {
  static_assert(Whole<Input>, "narrow() needs inputs that are whole numbers or characters");
  if constexpr (sizeof(Input) == 1 || stdlib::is_same_v<Input, stdlib::int16_t>) {
    return true;
  } else if constexpr (stdlib::is_signed_v<Input>) {
    return -most_narrow <= value && value <= most_narrow;
  } else {
    return value <= Input{most_narrow};
  }
}

/// The CPU's kernels rank by a plain number.
template <class Function>
struct NarrowKey {
  Function key;

  template <class Cell>
  YOKE_HD stdlib::int16_t operator()(const Cell& cell) const {
    return Narrow(key(cell)).value();
  }
};

/// `Wide` is a Program with two inputs, and `Number` is Narrow or Halves.
template <class Wide, class Number>
struct Narrowing {
  using WideRecurrence = decltype(Wide::recurrence);
  using Recurrence = typename Rebound<WideRecurrence, Number>::Type;
  using Function = decltype(decltype(Wide::rank)::key);
  static constexpr bool is_ranked = given<Function>;
  static constexpr bool greatest = decltype(Wide::rank)::greatest;
  using Rank = Ranking<
      stdlib::conditional_t<is_ranked && stdlib::is_same_v<Number, Narrow>, NarrowKey<Function>, Function>,
      greatest>;
  using Type = Program<Recurrence, Number, Number, None, None, Rank>;

  static_assert(sizeof(typename Rebound<WideRecurrence, HugeNumber>::Type) == sizeof(WideRecurrence) &&
                    sizeof(Type) == sizeof(Wide),
                "with narrow(), a recurrence's members must not depend on its number type: make them int");
  static_assert(Numbers<Number, typename Type::Value>::count == Numbers<int, typename Wide::Value>::count,
                "with narrow(), a Cell holds nothing but numbers of the recurrence's type");
  static_assert(
      requires(const Recurrence& rule) { Index{rule.bound(Index{}, Index{})}; },
      "narrow() needs a const function bound(rows, columns) in the recurrence");

  static Type program(const Wide& wide) {
    Type narrow;
    memcpy(static_cast<void*>(&narrow), &wide, sizeof wide);
    return narrow;
  }

  /// Whether the narrow run of a table, with this best key, was right. With the default, whether it may be.
  YOKE_HD static bool holds(const Recurrence& rule, Index rows, Index columns, Index best = 0) {
    if (rows == 0 || columns == 0) return false;
    if constexpr (is_ranked && requires { rule.bound_after(rows, columns, best); }) {
      if (rule.bound_after(rows, columns, best) <= most_narrow) return true;
    }
    return rule.bound(rows, columns) <= most_narrow;
  }

  YOKE_HD static typename Wide::Last widened(const typename Type::Last& last, [[maybe_unused]] int half = 0) {
    using From = Numbers<Number, typename Type::Last>;
    typename Wide::Last wide{};
    for (int k = 0; k < From::count; ++k) {
      if constexpr (stdlib::is_same_v<Number, Narrow>) {
        Numbers<int, typename Wide::Last>::set(wide, k, From::get(last, k).value());
      } else {
        Numbers<int, typename Wide::Last>::set(wide, k, From::get(last, k).half(half));
      }
    }
    return wide;
  }
};

}  // namespace yoke::detail
