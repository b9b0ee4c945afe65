// A recurrence with its types erased: all that the drivers in the library know of it.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "yoke/core/view.hpp"
#include "yoke/runtime/context.hpp"
#include "yoke/table/detail/tile.hpp"
#include "yoke/table/fronts/geometry.hpp"

namespace yoke::detail {

/// A kernel and its shape. It takes a StripTile, a RangeTile or a FrontTile, and then the Program.
struct Kernel {
  const void* entry = nullptr;  ///< A HostKernel, or a __global__ function that takes both by value.
  int lanes = 0;                ///< Strips: lanes in one.
  int height = 0;               ///< Rows in a strip, or that a range goes down between exchanges.
  int width = 0;                ///< Ranges: columns that one finishes.
  int threads = 1;              ///< In a GPU block.
  int warps_per_scheduler = 1;  ///< GPU strips: as many as are worth running at once.
  Index front_bytes = 0;        ///< Strips: the size of one's front.
};

using HostKernel = void (*)(const void* tile, const void* program);

struct Kernels {
  std::string name;       ///< The recurrence's, for people.
  std::string signature;  ///< The whole program's type, which is the same in every process.
  Pattern pattern;
  bool in_strips;
  bool reads_north;
  bool reads_above;
  int reach_west, reach_east;  ///< How far the row above is read on either side.
  bool ranked;
  Index cell_bytes, word_bytes;
  Index edge_bytes;  ///< The size of a cell of an edge.
  Index program_bytes;

  /// Writes the border cells (row, columns) as an edge holds them.
  void (*border)(const void* program, Index row, Span columns, void* cells);
  void (*offer)(CandidateSlot& best, const CandidateSlot& other);

  std::array<Kernel, 3> cpu;  ///< By Isa.
  std::array<Kernel, 3> cpu_fronts;
  std::vector<Kernel> cuda;  ///< In order of height; none unless nvcc compiled the recurrence.
  Kernel cuda_fronts;

  int lean() const { return in_strips ? reach_east : 0; }
};

/// The T in the compiler's name for a function template: whole, or without its namespaces and arguments.
std::string type_in(std::string_view function, bool whole);

template <class T>
const char* function_of() {
  return __PRETTY_FUNCTION__;
}

/// One of the caller's arrays. Absent if `element_bytes` is 0.
struct Operand {
  void* data = nullptr;
  Index rows = 0;
  Index columns = 0;
  Index stride = 0;
  Index element_bytes = 0;
  Location location = Location::host();

  explicit operator bool() const { return element_bytes != 0; }
};

struct Problem {
  const Kernels* kernels = nullptr;
  const void* program = nullptr;
  Index rows = -1;  ///< Negative until `shape` or an operand gives it.
  Index columns = -1;
  Operand row_input, column_input, cell_input, cell_output, last_row;
};

/// Checks the problem, runs it, and writes the last cell and the best one.
Report solve(const Context& context, Problem& problem, void* last, CandidateSlot& best);

}  // namespace yoke::detail
