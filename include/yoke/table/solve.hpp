// yoke::solve: runs a user's recurrence over a table. docs/recurrences.md is the guide.
#pragma once

#include <algorithm>
#include <concepts>
#include <optional>
#include <span>
#include <type_traits>

#include "yoke/runtime/context.hpp"
#include "yoke/table/arguments.hpp"
#include "yoke/table/detail/erase.hpp"

namespace yoke {

/// What `keep_max` or `keep_min` found. In a table with no cells, the row and the column are -1.
template <class Key>
struct Best {
  Key value{};
  Index row = -1;
  Index column = -1;
};

/// `best` and `path` can be used only if they were asked for.
template <class Cell, class Key = detail::None, bool HasPath = false>
struct Solution {
  Cell last{};  ///< The sweep's last cell; in a table with no cells, that of the border.
  std::conditional_t<detail::given<Key>, Best<Key>, detail::None> best{};
  std::conditional_t<HasPath, std::optional<Path>, detail::None> path{};  ///< Empty if there is no path.
  Report report;
};

/// A recurrence names its cell and the neighbours that it reads, and gives the border's values.
/// Its `operator()` is checked when the inputs are known.
template <class R>
concept Recurrence = requires(const R& recurrence, Index index) {
  { R::Reads::pattern } -> std::convertible_to<Pattern>;
  { recurrence.border(index, index) } -> std::convertible_to<typename R::Cell>;
};

namespace detail {

template <class Found>
using ElementOf = std::remove_const_t<typename decltype(Found::data)::Element>;

template <class P, class Chooser>
PathRequest path_request(const Argument<Role::path, Tracing, Chooser>& asked) {
  PathRequest request{asked.data};
  if constexpr (given<Chooser>) {
    static_assert(!P::Shape::transposed, "a sweep by columns has no last row in which to end a path");
    using Line = typename P::Shape::Line;
    request.last_column = [chooser = asked.function](const void* row, Index columns) {
      return static_cast<Index>(chooser(std::span(static_cast<const Line*>(row), static_cast<std::size_t>(columns))));
    };
  }
  return request;
}

template <class P>
Best<typename P::Key> best_of(const P& program, const CandidateSlot& slot) {
  if (program.frame.rows == 0 || program.frame.columns == 0) return {P::worst()};
  const Place place = slot.found ? program.place_of(slot.row, slot.column) : program.place_of(0, 0);
  return {slot.found ? P::from_slot(slot).key : P::worst(), place.row, place.column};
}

template <class P>
Path path_of(const P& program, Walk walk) {
  const Place start = program.place_of(walk.row, walk.column);
  std::reverse(walk.steps.begin(), walk.steps.end());
  return {{start.row, start.column, walk.part}, std::move(walk.steps)};
}

/// Runs a problem that has its operands and its kernels.
template <class P>
auto solve_program(const Context& context, P program, Problem problem, std::optional<Index> band_radius) {
  program.frame = settle(problem, band_radius);
  problem.program = &program;
  typename P::South last{};
  Outcome outcome = detail::solve(context, problem, &last);

  Solution<typename P::Last, typename P::Key, P::traced> solution;
  solution.last = program.last_of(last);
  if constexpr (given<typename P::Key>) solution.best = detail::best_of(program, outcome.best);
  if constexpr (P::traced) {
    if (outcome.walk) solution.path = detail::path_of(program, std::move(*outcome.walk));
  }
  solution.report = std::move(outcome.report);
  return solution;
}

}  // namespace detail

inline namespace YOKE_COMPILED {

/// Fills a table by `recurrence` on the context's devices, and returns a Solution.
///
/// The arguments, in any order, are `rows`, `columns`, `cells`, `shape`, `band` and the `keep_` functions.
/// Throws Error if their sizes disagree, and DeviceError if a forced device is missing or fails.
template <Recurrence R, detail::IsArgument... Arguments>
auto solve(const Context& context, const R& recurrence, const Arguments&... arguments) {
  using detail::argument, detail::has_role, detail::with_role, detail::None, detail::Role;
  const auto x = with_role<Role::rows>(argument<Role::rows>(View<None>()), arguments...);
  const auto y = with_role<Role::columns>(argument<Role::columns>(View<None>()), arguments...);
  const auto input = with_role<Role::cells>(argument<Role::cells>(MatrixView<None>()), arguments...);
  const auto last_row = with_role<Role::last_row>(argument<Role::last_row>(View<None>()), arguments...);
  const auto output =
      with_role<Role::projection>(argument<Role::projection>(MatrixView<None>()), arguments...);
  const auto ranking =
      with_role<Role::ranking>(argument<Role::ranking>(None{}, detail::NoRanking{}), arguments...);

  using P = detail::Program<R, detail::ElementOf<decltype(x)>, detail::ElementOf<decltype(y)>,
                            detail::ElementOf<decltype(input)>, decltype(output.function),
                            decltype(ranking.function), has_role<Role::band, Arguments...>,
                            has_role<Role::path, Arguments...>>;
  detail::check_program<P>();
  static_assert(std::is_same_v<typename decltype(output.data)::Element, typename P::Output>,
                "keep_cells needs a writable matrix of exactly the type that the projection returns");
  if constexpr (has_role<Role::last_row, Arguments...>) {
    static_assert(!P::Shape::transposed, "a sweep by columns has no last row to keep");
    static_assert(std::is_same_v<typename decltype(last_row.data)::Element, typename P::Last>,
                  "keep_last_row needs a writable array of the Cell, or of what south() returns if there is one");
  }

  detail::Problem problem;
  problem.kernels = &detail::kernels_of<P>();
  if constexpr (has_role<Role::shape, Arguments...>) {
    const detail::Shape size = with_role<Role::shape>(None{}, arguments...).data;
    if (size.rows < 0 || size.columns < 0) throw Error("solve: a shape cannot be negative");
    problem.rows = size.rows;
    problem.columns = size.columns;
  }
  problem.row_input = detail::as_column(x.data);
  problem.column_input = detail::as_row(y.data);
  problem.cell_input = detail::operand(input.data);
  problem.cell_output = detail::operand(output.data);
  problem.last_row = detail::as_row(last_row.data);
  detail::PathRequest path;
  if constexpr (P::traced) {
    path = detail::path_request<P>(with_role<Role::path>(None{}, arguments...));
    problem.path = &path;
  }
  const auto radius = with_role<Role::band>(argument<Role::band>(std::nullopt), arguments...).data;
  return detail::solve_program(context, P{{}, recurrence, output.function, ranking.function, {}, {}},
                               std::move(problem), radius);
}

/// Only to explain a mistake.
template <Recurrence R, class... Arguments>
  requires(!(detail::IsArgument<Arguments> && ...))
Solution<typename R::Cell> solve(const Context& /*context*/, const R& /*recurrence*/,
                                 const Arguments&... /*arguments*/) {
  static_assert(sizeof(R) == 0, "wrap each input of solve in yoke::rows(), yoke::columns() or yoke::cells()");
  return {};
}

}  // namespace YOKE_COMPILED
}  // namespace yoke
