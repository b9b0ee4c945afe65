// yoke::solve: runs a user's recurrence over a table. docs/recurrences.md is the guide.
#pragma once

#include <concepts>
#include <type_traits>

#include "yoke/runtime/context.hpp"
#include "yoke/table/arguments.hpp"
#include "yoke/table/cpu/entry.hpp"
#include "yoke/table/detail/kernels.hpp"

// nvcc and g++ make different functions of the same call, so each has a namespace of its own.
#ifdef __CUDACC__
#include "yoke/table/cuda/entry.cuh"
#define YOKE_COMPILED with_cuda
#else
#define YOKE_COMPILED without_cuda
#endif

namespace yoke {

/// What `keep_max` or `keep_min` found. In a table with no cells, the row and the column are -1.
template <class Key>
struct Best {
  Key value{};
  Index row = -1;
  Index column = -1;
};

template <class Cell, class Key = detail::None>
struct Solution {
  Cell last{};  ///< The bottom right cell; in a table with no cells, that of the border.
  Best<Key> best;
  Report report;
};

template <class Cell>
struct Solution<Cell, detail::None> {
  Cell last{};
  Report report;
};

namespace detail {

template <class T>
concept IsArgument = requires { Role{T::role}; };

/// The argument that has a role, or else `otherwise`.
template <Role Wanted, class Otherwise>
auto with_role(const Otherwise& otherwise) {
  return otherwise;
}
template <Role Wanted, class Otherwise, class First, class... Rest>
auto with_role(const Otherwise& otherwise, const First& first, const Rest&... rest) {
  if constexpr (First::role == Wanted) {
    static_assert(((Rest::role != Wanted) && ...),
                  "solve takes each kind of argument once, and not both keep_max and keep_min");
    return first;
  } else {
    return with_role<Wanted>(otherwise, rest...);
  }
}

template <class Found>
using ElementOf = std::remove_const_t<typename decltype(Found::data)::Element>;

template <class T>
Operand operand(MatrixView<T> view) {
  using Element = std::remove_const_t<T>;
  static_assert(std::is_trivially_copyable_v<Element>, "inputs and outputs must be trivially copyable");
  return {const_cast<Element*>(view.data), view.rows,    view.columns, view.stride,
          size_if_given<Element>,          view.location};
}
template <class T>
Operand as_row(View<T> view) {
  return detail::operand(MatrixView<T>(view.data, 1, view.size, view.location));
}
template <class T>
Operand as_column(View<T> view) {
  return detail::operand(MatrixView<T>(view.data, view.size, 1, view.location));
}

template <class T>
concept Plain = std::is_trivially_copyable_v<T> && std::is_default_constructible_v<T> && alignof(T) <= 16;

template <class P>
constexpr void check_program() {
  static_assert(
      std::is_trivially_copyable_v<P>,
      "a recurrence, a projection and a key are copied to each device byte by byte, so they must be "
      "trivially copyable: hold a table in an array, not in a std::vector");
  static_assert(sizeof(P) <= 16384, "a recurrence may take at most 16 KiB");
  static_assert(Plain<typename P::Cell> && Plain<typename P::South> && Plain<typename P::RowData>,
                "a Cell, and what south() and prepare() return, must be trivially copyable, default "
                "constructible, and aligned to at most 16 bytes");
  static_assert(
      !given<typename P::Key> || (std::is_arithmetic_v<typename P::Key> && sizeof(typename P::Key) <= 8),
      "keep_max and keep_min rank by a number: give them a function from the cell to one");
}

inline namespace YOKE_COMPILED {

template <class P>
const Kernels& kernels_of() {
  static const Kernels kernels{
      .name = type_in(function_of<decltype(P::recurrence)>(), false),
      .signature = type_in(function_of<P>(), true),
      .pattern = P::Reads::pattern,
      .in_strips = P::in_strips,
      .reads_north = P::Reads::template has<north>,
      .reads_above = P::reads_above,
      .reach_west = P::reach_west,
      .reach_east = P::reach_east,
      .ranked = given<typename P::Key>,
      .cell_bytes = sizeof(typename P::Cell),
      .word_bytes = sizeof(WordOf<typename P::Cell>),
      .edge_bytes = sizeof(typename P::South),
      .program_bytes = sizeof(P),
      .border =
          [](const void* erased, Index row, Span span, void* edge) {
            const P program = *static_cast<const P*>(erased);
            for (Index k = 0; k < span.size(); ++k) {
              static_cast<typename P::South*>(edge)[k] = program.south(program.border(row, span.first + k));
            }
          },
      .offer =
          []([[maybe_unused]] CandidateSlot& best, [[maybe_unused]] const CandidateSlot& other) {
            if constexpr (given<typename P::Key>) P::offer_to_slot(best, P::from_slot(other));
          },
      .cpu = cpu::kernels<P>(),
      .cpu_fronts = cpu::entries<P, FrontTile>({}),
#ifdef __CUDACC__
      .cuda = gpu::kernels<P>(),
      .cuda_fronts = gpu::fronts_kernel<P>(),
#else
      .cuda = {},
      .cuda_fronts = {},
#endif
  };
  return kernels;
}

}  // namespace YOKE_COMPILED
}  // namespace detail

/// A recurrence names its cell and the neighbours that it reads, and gives the border's values.
/// Its `operator()` is checked when the inputs are known.
template <class R>
concept Recurrence = requires(const R& recurrence, Index index) {
  { R::Reads::pattern } -> std::convertible_to<Pattern>;
  { recurrence.border(index, index) } -> std::convertible_to<typename R::Cell>;
};

inline namespace YOKE_COMPILED {

/// Fills a table by `recurrence` on the context's devices, and returns a Solution.
///
/// The arguments, in any order, are `rows`, `columns`, `cells`, `shape` and the `keep_` functions. Throws
/// Error if their sizes disagree, and DeviceError if a forced device is missing or fails.
template <Recurrence R, detail::IsArgument... Arguments>
auto solve(const Context& context, const R& recurrence, const Arguments&... arguments) {
  using detail::argument, detail::with_role, detail::None, detail::Role;
  const auto size = with_role<Role::shape>(None{}, arguments...);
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
                            decltype(ranking.function)>;
  detail::check_program<P>();
  static_assert(std::is_same_v<typename decltype(output.data)::Element, typename P::Output>,
                "keep_cells needs a writable matrix of exactly the type that the projection returns");
  using LastRow = typename decltype(last_row.data)::Element;
  static_assert(
      !detail::given<LastRow> || std::is_same_v<LastRow, typename P::South>,
      "keep_last_row needs a writable array of the Cell, or of what south() returns if there is one");

  const P program{recurrence, output.function, ranking.function};
  detail::Problem problem;
  problem.kernels = &detail::kernels_of<P>();
  problem.program = &program;
  if constexpr (detail::given<std::remove_const_t<decltype(size)>>) {
    if (size.data.rows < 0 || size.data.columns < 0) throw Error("solve: a shape cannot be negative");
    problem.rows = size.data.rows;
    problem.columns = size.data.columns;
  }
  problem.row_input = detail::as_column(x.data);
  problem.column_input = detail::as_row(y.data);
  problem.cell_input = detail::operand(input.data);
  problem.cell_output = detail::operand(output.data);
  problem.last_row = detail::as_row(last_row.data);

  Solution<typename P::South, typename P::Key> solution;
  detail::CandidateSlot best{};
  solution.report = detail::solve(context, problem, &solution.last, best);
  if constexpr (detail::given<typename P::Key>) {
    solution.best.value = P::worst();
    if (problem.rows > 0 && problem.columns > 0) solution.best.row = solution.best.column = 0;
    if (best.found) solution.best = {P::from_slot(best).key, best.row, best.column};
  }
  return solution;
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

#undef YOKE_COMPILED
