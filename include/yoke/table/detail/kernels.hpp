// A recurrence with its types erased: all that the drivers in the library know of it.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "yoke/core/view.hpp"
#include "yoke/runtime/context.hpp"
#include "yoke/table/detail/kernel.hpp"
#include "yoke/table/detail/tile.hpp"
#include "yoke/table/fronts/geometry.hpp"
#include "yoke/table/path.hpp"
#include "yoke/table/score_table.hpp"

namespace yoke::detail {

using HostKernel = void (*)(const void* tile, const void* program);

/// A part of a table that is small enough for all its cells to be kept, in `cells`.
struct PatchTile {
  Table table;
  const void* edge;   ///< The row above it.
  Index last_column;  ///< Where the path leaves its last row. Only what that cell depends on is needed.
  void* cells;        ///< At first all zero, for strips.
};

/// A path as far back as it has been followed, in the sweep's rows and columns.
struct Walk {
  Index row = 0, column = 0;
  int part = 0;
  Origin::Kind state = Origin::Kind::neighbour;  ///< Anything else ends the walk.
  std::vector<PathStep> steps{};                 ///< The latest first, as the user counts them.
};

/// What `keep_path` adds to a recurrence's kernels.
struct PathKernels {
  std::array<Kernel, 3> patch;  ///< By Isa.
  /// Follows a walk for as long as it is in a patch that has been computed.
  void (*walk)(const PatchTile& patch, const void* program, Walk& walk);
  /// Makes a copy of the program that of a part. `corner` is null at the border.
  void (*place)(void* program, const Frame& frame, const void* corner);
  /// A whole cell as an edge holds it.
  void (*south)(const void* program, const void* cell, void* passed);
};

struct Kernels {
  std::string name;       ///< The recurrence's, for people.
  std::string signature;  ///< The whole program's type, which is the same in every process.
  Pattern pattern;
  Sweep sweep;
  bool in_strips;
  bool reads_north;
  bool reads_above;
  int reach_west, reach_east;  ///< How far the row above is read on either side.
  bool ranked;
  Index cell_bytes, word_bytes;
  Index edge_bytes;  ///< The size of a cell of an edge.
  Index line_bytes;  ///< And of one of the last row, as the user gets it.
  Index program_bytes;

  /// Writes the border cells (row, columns) as an edge holds them.
  void (*border)(const void* program, Index row, Span columns, void* cells);
  /// Turns the last edge into the user's last row. Null if they are the same.
  void (*last_row)(const void* edge, Index columns, void* row);
  void (*offer)(CandidateSlot& best, const CandidateSlot& other);

  std::array<Kernel, 3> cpu;         ///< By Isa.
  std::array<Kernel, 3> cpu_fronts;  ///< With no entries unless the contributing set is one of the paper's.
  std::vector<Kernel> cuda;          ///< In order of height; none unless it was compiled for a GPU.
  std::string why_no_cuda;           ///< If it is not for lack of nvcc.
  Kernel cuda_fronts;
  PathKernels path;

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
  Index step = 1;           ///< As in a Window, once the operand has been turned to the sweep.
  bool transposed = false;  ///< Whether it is then its columns that are contiguous.

  explicit operator bool() const { return element_bytes != 0; }
};

struct PathRequest {
  Tracing options;
  /// Given the user's last row. If it is empty, the path ends in the best cell, or else in the last.
  std::function<Index(const void* row, Index columns)> last_column{};
};

struct Problem {
  const Kernels* kernels = nullptr;
  const void* program = nullptr;
  Index rows = -1;  ///< Negative until `shape` or an operand gives it.
  Index columns = -1;
  Operand row_input, column_input, cell_input, cell_output, last_row;
  std::optional<Band> band;
  const PathRequest* path = nullptr;
  bool is_alone = false;  ///< Whether it runs on the calling thread, because others run beside it.

  // The tracer of a path sets the rest, which are all on the host. See Marks and Table.
  int mark_shift = 0;
  Operand mark_rows, mark_columns, left_edge;
  std::function<void(void* edge)> top_edge;  ///< Writes it, for a part of a table.
};

/// Throws Error if a table cannot have it.
Band checked_band(Index radius, Index rows, Index columns);

/// Refuses a table beyond its limits, with which devices could differ, or read outside it.
void check_score_table(const ScoreTable& table);

/// Checks the arguments against each other, gives the problem its size and its band, and turns it to the
/// sweep. Returns the program's frame.
Frame settle(Problem& problem, std::optional<Index> band_radius);

/// Why the CPU alone would run a problem, if it would, in strips and from host memory.
std::optional<std::string> reason_for_cpu(const Context& context, const Problem& problem);

struct Outcome {
  Report report;
  CandidateSlot best{};
  std::optional<Walk> walk{};  ///< Of a path that has been followed to its start.
};

/// Runs a settled problem, and writes the last cell as an edge holds it.
Outcome solve(const Context& context, const Problem& problem, void* last);

}  // namespace yoke::detail
