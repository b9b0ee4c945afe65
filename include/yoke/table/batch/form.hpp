// How one pass over a batch computes: in the user's numbers, or in narrow ones.
#pragma once

#include "yoke/table/batch/tile.hpp"
#include "yoke/table/detail/narrowing.hpp"

namespace yoke::detail {

template <class Wide, class Number>
struct ProgramIn {
  using Type = typename Narrowing<Wide, Number>::Type;
};
template <class Wide>
struct ProgramIn<Wide, None> {
  using Type = Wide;
};

/// `Number` is Narrow, Halves, or None for the wide pass, which takes what a narrow one has left.
template <class Wide, class X, class Y, bool HasNarrowPass, class Number = None>
struct Form {
  using P = typename ProgramIn<Wide, Number>::Type;
  using Turned = Turn<P, X, Y>;
  using Result = Record<typename Wide::Last, typename Wide::Key, HasNarrowPass>;
  template <class Other>
  using In = Form<Wide, X, Y, HasNarrowPass, Other>;

  static constexpr bool is_narrow = given<Number>, has_narrow_pass = HasNarrowPass;
  static constexpr bool is_ranked = given<typename Wide::Key>;
  /// Two tables in one number have the same rows and columns only if they are swept from the top left.
  static constexpr bool can_be_packed = Wide::reach_east == 0 && Wide::has_plain_rows && Wide::row_step > 0;
  /// Members in one number.
  static constexpr int pack = stdlib::is_same_v<Number, Halves> ? 2 : 1;

  /// Whether this pass can do a member, as far as is known before it starts, or with the best key after.
  YOKE_HD static bool can_do([[maybe_unused]] const P& program, [[maybe_unused]] const Member& member,
                             [[maybe_unused]] Index best = 0) {
    if constexpr (is_narrow) {
      return yoke::max(member.rows, member.columns) <= most_narrow &&
             Narrowing<Wide, Number>::holds(program.recurrence, member.rows, member.columns, best);
    } else {
      return true;
    }
  }

  /// Whether every `step`th of a member's inputs, from `first` on, fits this pass's numbers.
  YOKE_HD static bool fits([[maybe_unused]] const Member& member, [[maybe_unused]] int first = 0,
                           [[maybe_unused]] int step = 1) {
    int misfits = 0;
    if constexpr (is_narrow) {
      for (Index k = first; k < member.rows; k += step)
        misfits |= !detail::fits_narrow(static_cast<const X*>(member.x)[k]);
      for (Index k = first; k < member.columns; k += step)
        misfits |= !detail::fits_narrow(static_cast<const Y*>(member.y)[k]);
    }
    return misfits == 0;
  }

  /// Writes a member's record, unless narrow numbers did not do. `half` says which of a pack it is.
  template <class Key>
  YOKE_HD static bool conclude(const P& program, const Member& member, const Frame& frame,
                               const typename P::South& last, [[maybe_unused]] Candidate<Key> best,
                               [[maybe_unused]] int half = 0) {
    Result result{};
    if constexpr (is_ranked) {
      const Place place = P::place_of(frame, best.found ? best.row : 0, best.found ? best.column : 0);
      if (frame.rows == 0 || frame.columns == 0) {
        result.best = {Wide::worst()};
      } else {
        result.best = {best.found ? static_cast<typename Wide::Key>(best.key) : Wide::worst(), place.row,
                       place.column};
      }
      if constexpr (is_narrow) {
        if (!best.found || !can_do(program, member, best.key)) return false;
      }
    }
    if constexpr (is_narrow) {
      result.last = Narrowing<Wide, Number>::widened(program.last_of(last), half);
      result.is_narrow = true;
    } else {
      result.last = program.last_of(last);
    }
    *static_cast<Result*>(member.record) = result;
    return true;
  }

  /// The wide pass does this for a table with no cells.
  YOKE_HD static void conclude_empty(const P& program, const Member& member, Index radius) {
    const Frame frame = Turned::of(member).frame(radius);
    conclude(program, member, frame, program.south(program.border(frame.rows - 1, frame.columns - 1, frame)),
             Candidate<typename P::Key>{});
  }
};

}  // namespace yoke::detail
