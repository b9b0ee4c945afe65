// A recurrence with its input types and what is kept of it: the one template argument of every kernel.
#pragma once

#include "yoke/core/math.hpp"
#include "yoke/table/detail/tile.hpp"
#include "yoke/table/neighbours.hpp"

namespace yoke::detail {

/// Stands for an input or an output that the caller did not ask for.
struct None {};

template <class T>
inline constexpr bool given = !stdlib::is_same_v<T, None>;

template <class T>
inline constexpr int size_if_given = given<T> ? static_cast<int>(sizeof(T)) : 0;

template <int Bytes>
using Unsigned = stdlib::conditional_t<
    Bytes == 1, stdlib::uint8_t,
    stdlib::conditional_t<Bytes == 2, stdlib::uint16_t,
                          stdlib::conditional_t<Bytes == 4, stdlib::uint32_t, stdlib::uint64_t>>>;

/// A loop over structs vectorises only if they are cut into such words, each with an array of its own.
template <class T>
using WordOf = stdlib::conditional_t<stdlib::is_arithmetic_v<T>, T, Unsigned<alignof(T)>>;

/// A function of a cell to maximise or minimise.
template <class Function, bool Greatest>
struct Ranking {
  static constexpr bool greatest = Greatest;
  Function key;
};
using NoRanking = Ranking<None, true>;

template <class Function, class Argument>
struct ResultOf {
  using Type = stdlib::remove_cvref_t<decltype(stdlib::declval<const Function&>()(
      stdlib::declval<const Argument&>()))>;
};
template <class Argument>
struct ResultOf<None, Argument> {
  using Type = None;
};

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

template <class Recurrence, class Input>
YOKE_HD auto prepared(const Recurrence& recurrence, const Input& x) {
  if constexpr (given<Input> && requires { recurrence.prepare(x); }) {
    return recurrence.prepare(x);
  } else {
    static_assert(
        !requires { &Recurrence::prepare; } && !(given<Input> && requires(Recurrence rule, Input copy) {
          rule.prepare(copy);
        }), "prepare() must be a const function that takes an element of the rows() given to solve");
    return x;
  }
}

/// The row above a cell of a strip: its newest value and the two before it.
template <class South>
struct Above {
  South now, before, earlier;
};

template <class Recurrence, class RowInputType, class ColumnInputType, class CellInputType,
          class Projection = None, class Rank = NoRanking>
struct Program {
  using Reads = typename Recurrence::Reads;
  using Cell = typename Recurrence::Cell;
  using RowInput = RowInputType;
  using ColumnInput = ColumnInputType;
  using CellInput = CellInputType;
  using South = decltype(detail::south_of(stdlib::declval<Recurrence>(), stdlib::declval<Cell>()));
  using RowData = decltype(detail::prepared(stdlib::declval<Recurrence>(), stdlib::declval<RowInput>()));
  using Output = typename ResultOf<Projection, Cell>::Type;
  using Key = typename ResultOf<decltype(Rank::key), Cell>::Type;

  static constexpr bool in_strips = Reads::template has<west>;
  static constexpr int reach_west = Reads::template has<north_west> ? 1 : 0;
  static constexpr int reach_east = Reads::template has<north_east> ? 1 : 0;
  static constexpr int lean = in_strips ? reach_east : 0;
  static constexpr bool reads_above = reach_west + reach_east > 0 || Reads::template has<north>;
  static constexpr int cell_traffic = size_if_given<CellInput> + size_if_given<Output>;

  Recurrence recurrence;
  Projection project;
  Rank rank;

  /// The border cell nearest to a place outside the table.
  YOKE_HD Cell border(Index row, Index column) const { return recurrence.border(row + 1, column + 1); }
  YOKE_HD South south(const Cell& cell) const { return detail::south_of(recurrence, cell); }

  YOKE_HD RowData row_data(const Table& table, Index row) const {
    return detail::prepared(recurrence, read<RowInput>(table.row_input, row, 0));
  }
  YOKE_HD static ColumnInput column_input(const Table& table, Index column) {
    return read<ColumnInput>(table.column_input, 0, column);
  }

  YOKE_HD Cell compute(const Cell& w, const South& nw, const South& n, const South& ne, Index row,
                       Index column, const RowData& x, const ColumnInput& y, const CellInput& c) const {
    return apply<3>(Neighbours<Reads, Cell, South>(w, nw, n, ne, row, column), x, y, c);
  }

  YOKE_HD Cell compute(const Cell& w, const Above<South>& above, Index row, Index column, const RowData& x,
                       const ColumnInput& y, const CellInput& c) const {
    if constexpr (lean != 0) {
      return compute(w, above.earlier, above.before, above.now, row, column, x, y, c);
    } else {
      return compute(w, above.before, above.now, above.now, row, column, x, y, c);
    }
  }

  /// The key that every ranked cell must beat. A NaN beats nothing.
  YOKE_HD static Key worst() {
    if constexpr (!given<Key>) {
      return {};
    } else if constexpr (Rank::greatest) {
      return lowest<Key>;
    } else {
      return highest<Key>;
    }
  }
  YOKE_HD static bool beats(Key a, Key b) { return Rank::greatest ? b < a : a < b; }

  /// The tie rule: of equal keys, the first in row-major order wins.
  YOKE_HD static void offer(Candidate<Key>& best, const Candidate<Key>& other) {
    const bool sooner = other.row != best.row ? other.row < best.row : other.column < best.column;
    if (other.found && (!best.found || beats(other.key, best.key) || (other.key == best.key && sooner))) {
      best = other;
    }
  }
  YOKE_HD static void offer_to_slot(CandidateSlot& slot, const Candidate<Key>& other) {
    Candidate<Key> best = from_slot(slot);
    offer(best, other);
    slot = {0, best.row, best.column, best.found};
    memcpy(&slot.key, &best.key, sizeof(Key));
  }
  YOKE_HD static Candidate<Key> from_slot(const CandidateSlot& slot) {
    Candidate<Key> best{Key{}, slot.row, slot.column, slot.found};
    memcpy(&best.key, &slot.key, sizeof(Key));
    return best;
  }

  template <class T>
  YOKE_HD static T read(const Window& window, Index row, Index column) {
    if constexpr (given<T>) {
      return window.at<const T>(row, column);
    } else {
      return {};
    }
  }

 private:
  // Rotates the `Left` arguments still to be looked at to the back, dropping each None.
  template <int Left, class At, class First, class... Rest>
  YOKE_HD Cell apply(const At& at, const First& first, const Rest&... rest) const {
    if constexpr (Left == 0) {
      return call(at, first, rest...);
    } else if constexpr (given<First>) {
      return apply<Left - 1>(at, rest..., first);
    } else if constexpr (sizeof...(Rest) == 0) {
      return call(at);
    } else {
      return apply<Left - 1>(at, rest...);
    }
  }

  template <class... Arguments>
  YOKE_HD Cell call(const Arguments&... arguments) const {
    static_assert(stdlib::is_invocable_v<const Recurrence&, const Arguments&...>,
                  "a recurrence needs a const operator() that takes `const auto& at` and then one value for "
                  "each input given to solve, in the order row, column, cell");
    return recurrence(arguments...);
  }
};

}  // namespace yoke::detail
