// From a user's types to the untyped Kernels and Operands that the library's drivers take.
#pragma once

#include <type_traits>

#include "yoke/table/cpu/entry.hpp"
#include "yoke/table/detail/kernels.hpp"

// nvcc and g++ make different functions of the same call, so each has a namespace of its own.
#ifdef __CUDACC__
#include "yoke/table/cuda/entry.cuh"
#define YOKE_COMPILED with_cuda
#else
#define YOKE_COMPILED without_cuda
#endif

namespace yoke::detail {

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
  static_assert(
      Plain<typename P::Cell> && Plain<typename P::South> && Plain<typename P::RowData> &&
          Plain<typename P::ColumnData>,
      "a Cell, and what south(), prepare() and prepare_column() return, must be trivially copyable, default "
      "constructible, and aligned to at most 16 bytes");
  static_assert(
      !given<typename P::Key> || (std::is_arithmetic_v<typename P::Key> && sizeof(typename P::Key) <= 8),
      "keep_max and keep_min rank by a number: give them a function from the cell to one");
  static_assert(
      !P::banded ||
          requires(const P& program) { static_cast<typename P::Value>(program.recurrence.outside()); },
      "band() needs a const function outside() in the recurrence, which returns every Cell outside the band");
}

/// What only the values in a user's recurrence can show.
template <class R>
void check_members([[maybe_unused]] const R& recurrence) {
  if constexpr (HasScoreTable<R>) check_score_table(recurrence.score_table);
}

template <class P>
void write_border(const void* erased, Index row, Span span, void* edge) {
  const P program = *static_cast<const P*>(erased);
  for (Index k = 0; k < span.size(); ++k) {
    static_cast<typename P::South*>(edge)[k] = program.south(program.border(row, span.first + k));
  }
}

template <class P>
void write_last_row(const void* edge, Index columns, void* row) {
  for (Index k = 0; k < columns; ++k) {
    static_cast<typename P::Shape::Line*>(row)[P::column_step > 0 ? k : columns - 1 - k] =
        P::Shape::line(static_cast<const typename P::South*>(edge)[k]);
  }
}

template <class P>
void offer_slot([[maybe_unused]] CandidateSlot& best, [[maybe_unused]] const CandidateSlot& other) {
  if constexpr (given<typename P::Key>) P::offer_to_slot(best, P::from_slot(other));
}

inline namespace YOKE_COMPILED {

/// What the CPU needs for the `strips` schedule, with no names.
template <class P>
Kernels strips_on_cpu() {
  Kernels kernels{};
  kernels.pattern = P::Reads::pattern;
  kernels.sweep = P::Reads::sweep;
  kernels.in_strips = P::in_strips;
  kernels.reads_north = P::Shape::reads_north;
  kernels.reads_above = P::reads_above;
  kernels.reach_west = P::reach_west;
  kernels.reach_east = P::reach_east;
  kernels.ranked = given<typename P::Key>;
  kernels.cell_bytes = sizeof(typename P::Cell);
  kernels.word_bytes = sizeof(WordOf<typename P::Cell>);
  kernels.edge_bytes = sizeof(typename P::South);
  kernels.line_bytes = sizeof(typename P::Shape::Line);
  kernels.program_bytes = sizeof(P);
  kernels.border = write_border<P>;
  if constexpr (P::Shape::two_up || P::column_step < 0) kernels.last_row = write_last_row<P>;
  kernels.offer = offer_slot<P>;
  kernels.cpu = cpu::kernels<P>();
  if constexpr (P::traced) kernels.path = cpu::path_kernels<P>();
  return kernels;
}

template <class P>
Kernels make_kernels() {
  Kernels kernels = strips_on_cpu<P>();
  kernels.name = type_in(function_of<decltype(P::recurrence)>(), false);
  kernels.signature = type_in(function_of<P>(), true);
  if constexpr (P::is_published) kernels.cpu_fronts = cpu::entries<P, FrontTile>({});
#ifdef __CUDACC__
  if constexpr (!P::is_narrow) kernels.cuda = gpu::kernels<P>();
  if constexpr (P::is_published) kernels.cuda_fronts = gpu::fronts_kernel<P>();
#endif
  return kernels;
}

template <class P>
const Kernels& kernels_of() {
  static const Kernels kernels = make_kernels<P>();
  return kernels;
}

}  // namespace YOKE_COMPILED
}  // namespace yoke::detail
