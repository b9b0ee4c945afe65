// What a recurrence's rule is given as its first argument.
#pragma once

#include "yoke/table/reads.hpp"

namespace yoke {

/// The neighbours and the place of one cell. A neighbour in the cell's own row is a `Cell`, and one in
/// another row is what the recurrence's `south` function returns, if it has one.
template <class Declared, class Source>
class Neighbours {
 public:
  YOKE_HD Neighbours(const Source& source, Index row_index, Index column_index)
      : source_(source), row_(row_index), column_(column_index) {}

#define YOKE_NEIGHBOUR(name)                                                          \
  YOKE_HD decltype(auto) name() const {                                               \
    static_assert(Declared::template has<Offset::name>,                               \
                  "the rule reads at." #name "(): add yoke::" #name " to its Reads"); \
    return source_.template get<Offset::name>();                                      \
  }
  YOKE_NEIGHBOUR(west)
  YOKE_NEIGHBOUR(north_west)
  YOKE_NEIGHBOUR(north)
  YOKE_NEIGHBOUR(north_east)
  YOKE_NEIGHBOUR(east)
  YOKE_NEIGHBOUR(south_east)
  YOKE_NEIGHBOUR(south)
  YOKE_NEIGHBOUR(south_west)
#undef YOKE_NEIGHBOUR

  /// `yoke::neighbour` is easier to call.
  template <Offset Place>
  YOKE_HD decltype(auto) get() const {
    static_assert(Declared::template has<Place>,
                  "the rule reads yoke::neighbour<R, C>(at): add yoke::offset(R, C) to its Reads");
    return source_.template get<Place>();
  }

  /// The cell's place in the inputs and outputs, from 0.
  YOKE_HD Index row() const { return row_; }
  YOKE_HD Index column() const { return column_; }

  /// The same place as `border` and the textbooks count it: the border is 0, so the first cell is (1, 1).
  YOKE_HD Index i() const { return row_ + 1; }
  YOKE_HD Index j() const { return column_ + 1; }

 private:
  const Source& source_;
  Index row_;
  Index column_;
};

/// The neighbour so many rows down and columns to the right: `neighbour<-1, 0>(at)` is `at.north()`.
template <int Rows, int Columns, class At>
YOKE_HD decltype(auto) neighbour(const At& at) {
  return at.template get<offset(Rows, Columns)>();
}

}  // namespace yoke
