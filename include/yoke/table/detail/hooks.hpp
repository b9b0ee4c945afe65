// Calls into a user's recurrence: its optional functions, and those that take only the inputs given.
#pragma once

#include "yoke/core/math.hpp"
#include "yoke/table/score_table.hpp"

namespace yoke::detail {

/// Stands for an input or an output that the caller did not ask for.
struct None {};

template <class T>
inline constexpr bool given = !stdlib::is_same_v<T, None>;

template <class T>
inline constexpr int size_if_given = given<T> ? static_cast<int>(sizeof(T)) : 0;

// A hook that is there but cannot be called must not pass for one that is absent.
template <class Recurrence, class Cell>
YOKE_HD auto south_of(const Recurrence& recurrence, const Cell& cell) {
  if constexpr (requires { recurrence.south(cell); }) {
    return recurrence.south(cell);
  } else {
    static_assert(
        !requires { &Recurrence::south; } && !requires(Recurrence rule, Cell copy) { rule.south(copy); },
        "south() must be a const function that takes the Cell by value or by const reference");
    return cell;
  }
}

template <class Recurrence>
concept HasScoreTable = stdlib::is_same_v<decltype(Recurrence::score_table), ScoreTable>;

/// A letter's code in a score table: an int, or a narrow number.
template <class Input>
YOKE_HD auto code_in(const ScoreTable& table, const Input& letter) {
  if constexpr (stdlib::is_arithmetic_v<Input>) {
    static_assert(sizeof(Input) == 1 && stdlib::is_unsigned_v<Input>,
                  "a recurrence with a score_table takes rows() and columns() of std::uint8_t");
    return int{table.code_of[letter]};
  } else {
    return yoke::lookup(table.code_of, letter);
  }
}

template <class Recurrence, class Input>
YOKE_HD auto prepared(const Recurrence& recurrence, const Input& x) {
  if constexpr (HasScoreTable<Recurrence>) {
    return detail::code_in(recurrence.score_table, x) * ScoreTable::stride;
  } else if constexpr (given<Input> && requires { recurrence.prepare(x); }) {
    return recurrence.prepare(x);
  } else {
    static_assert(
        !requires { &Recurrence::prepare; } && !(given<Input> && requires(Recurrence rule, Input copy) {
          rule.prepare(copy);
        }), "prepare() must be a const function that takes an element of the rows() given to solve");
    return x;
  }
}

template <class Recurrence, class Input>
YOKE_HD auto prepared_column(const Recurrence& recurrence, const Input& y) {
  if constexpr (HasScoreTable<Recurrence>) {
    return detail::code_in(recurrence.score_table, y);
  } else if constexpr (given<Input> && requires { recurrence.prepare_column(y); }) {
    return recurrence.prepare_column(y);
  } else {
    static_assert(
        !requires { &Recurrence::prepare_column; } &&
            !(given<Input> && requires(Recurrence rule, Input copy) { rule.prepare_column(copy); }),
        "prepare_column() must be a const function that takes an element of the columns() given to solve");
    return y;
  }
}

/// `function(inputs...)`, without each None. It rotates the `Left` inputs still to be looked at to the back.
YOKE_MAY_CALL_HOST
template <int Left, class Function, class First, class... Rest>
YOKE_HD auto call_with_given(const Function& function, const First& first, const Rest&... rest) {
  if constexpr (Left == 0) {
    return function(first, rest...);
  } else if constexpr (given<First>) {
    return detail::call_with_given<Left - 1>(function, rest..., first);
  } else if constexpr (sizeof...(Rest) == 0) {
    return function();
  } else {
    return detail::call_with_given<Left - 1>(function, rest...);
  }
}

template <class Recurrence, class At>
struct RuleCall {
  const Recurrence& recurrence;
  const At& at;

  template <class... Inputs>
  YOKE_HD typename Recurrence::Cell operator()(const Inputs&... inputs) const {
    static_assert(stdlib::is_invocable_v<const Recurrence&, const At&, const Inputs&...>,
                  "a recurrence needs a const operator() that takes `const auto& at` and then one value for "
                  "each input given to solve, in the order row, column, cell");
    return recurrence(at, inputs...);
  }
};

}  // namespace yoke::detail
