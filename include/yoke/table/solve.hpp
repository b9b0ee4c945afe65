// yoke::solve: runs a user's recurrence over a table. docs/recurrences.md is the guide.
#pragma once

#include <algorithm>
#include <concepts>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

#include "yoke/runtime/context.hpp"
#include "yoke/table/arguments.hpp"
#include "yoke/table/best.hpp"
#include "yoke/table/detail/erase.hpp"
#include "yoke/table/detail/narrowing.hpp"

namespace yoke {

/// `best` and `path` can be used only if they were asked for.
template <class Cell, class Key = detail::None, bool HasPath = false>
struct Solution {
  Cell last{};  ///< The sweep's last cell; in a table with no cells, that of the border.
  std::conditional_t<detail::given<Key>, Best<Key>, detail::None> best{};
  std::conditional_t<HasPath, std::optional<Path>, detail::None> path{};  ///< Empty if there is no path.
  bool is_narrow = false;  ///< Whether `narrow` was asked for, and 16 bits were used and did.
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
      return static_cast<Index>(
          chooser(std::span(static_cast<const Line*>(row), static_cast<std::size_t>(columns))));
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
  std::ranges::reverse(walk.steps);
  return {{start.row, start.column, walk.part}, std::move(walk.steps)};
}

/// An input in 16 bits, or nothing if a value does not fit them.
template <class T>
std::optional<std::vector<Narrow>> narrowed(const T* values, Index count) {
  if (!std::all_of(values, values + count, [](T value) { return detail::fits_narrow(value); }))
    return std::nullopt;
  return std::vector<Narrow>(values, values + count);
}

inline namespace YOKE_COMPILED {

template <class P>
void attach(P& program, Problem& problem, std::optional<Index> band_radius) {
  problem.kernels = &kernels_of<P>();
  problem.program = &program;
  program.frame = settle(problem, band_radius);
}

/// Runs a problem that has its operands.
template <class P>
auto solve_program(const Context& context, P program, Problem problem, std::optional<Index> band_radius) {
  detail::attach(program, problem, band_radius);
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

/// A table that is large enough for a GPU to gain by 16 bits seldom fits them, so this is for the CPU alone.
template <class P>
auto solve_narrow(const Context& context, const P& program, const Problem& problem) {
  using To = Narrowing<P, Narrow>;
  static_assert(!P::banded && !P::traced && P::cell_traffic == 0 && given<typename P::RowInput> &&
                    given<typename P::ColumnInput>,
                "narrow() needs rows() and columns(), and goes only with keep_max() and keep_min()");
  using X = std::conditional_t<P::Shape::transposed, typename P::ColumnInput, typename P::RowInput>;
  using Y = std::conditional_t<P::Shape::transposed, typename P::RowInput, typename P::ColumnInput>;
  std::optional<Solution<typename P::Last, typename P::Key>> solution;
  const auto narrow = To::program(program);
  const Index rows = problem.row_input.rows;
  const Index columns = problem.column_input.columns;
  if (!To::holds(narrow.recurrence, rows, columns)) return solution;
  Problem wide = problem;
  P settled = program;
  detail::attach(settled, wide, std::nullopt);
  const std::optional<std::string> reason = reason_for_cpu(context, wide);
  const auto x =
      reason ? detail::narrowed(static_cast<const X*>(problem.row_input.data), rows) : std::nullopt;
  const auto y =
      x ? detail::narrowed(static_cast<const Y*>(problem.column_input.data), columns) : std::nullopt;
  if (!y) return solution;

  Problem copy = problem;
  copy.row_input = as_column(view_of(*x));
  copy.column_input = as_row(view_of(*y));
  auto found = detail::solve_program(context.on(Device::cpu), narrow, copy, std::nullopt);
  solution.emplace();
  if constexpr (To::is_ranked) {
    solution->best = {found.best.value, found.best.row, found.best.column};
    solution->is_narrow = To::holds(narrow.recurrence, rows, columns, found.best.value);
  } else {
    solution->is_narrow = true;
  }
  solution->last = To::widened(found.last);
  solution->report = std::move(found.report);
  solution->report.reason = *reason;
  return solution;
}

template <bool TriesNarrow, class P>
auto solve_in_any_width(const Context& context, const P& program, const Problem& problem,
                        std::optional<Index> band_radius) {
  if constexpr (TriesNarrow) {
    auto first = detail::solve_narrow(context, program, problem);
    if (first && first->is_narrow) return *std::move(first);
    auto solution = detail::solve_program(context, program, problem, band_radius);
    if (first) solution.report.seconds += first->report.seconds;
    return solution;
  } else {
    return detail::solve_program(context, program, problem, band_radius);
  }
}

}  // namespace YOKE_COMPILED
}  // namespace detail

inline namespace YOKE_COMPILED {

/// Fills a table by `recurrence` on the context's devices, and returns a Solution.
///
/// The arguments, in any order, are `rows`, `columns`, `cells`, `shape`, `band`, `narrow` and the `keep_`
/// functions. Throws Error if their sizes disagree, and DeviceError if a forced device is missing or fails.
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
    static_assert(
        std::is_same_v<typename decltype(last_row.data)::Element, typename P::Last>,
        "keep_last_row needs a writable array of the Cell, or of what south() returns if there is one");
  }

  detail::check_members(recurrence);
  detail::Problem problem;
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
  static_assert(!has_role<Role::narrow, Arguments...> || !has_role<Role::last_row, Arguments...>,
                "narrow() needs rows() and columns(), and goes only with keep_max() and keep_min()");
  return detail::solve_in_any_width<has_role<Role::narrow, Arguments...>>(
      context, P{{}, recurrence, output.function, ranking.function, {}, {}}, problem, radius);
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
