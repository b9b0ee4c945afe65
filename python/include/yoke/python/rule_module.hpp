// What the Python package gets from a recurrence that it has compiled for the CPU and loaded.
#pragma once

#include "yoke/python/members.hpp"
#include "yoke/table/detail/kernels.hpp"

namespace yoke::python {

struct RuleModule {
  detail::Kernels kernels;
  std::array<detail::Kernel, 3> lanes{};                                    ///< For a batch, by Isa.
  Index row_bytes = 0, column_bytes = 0, cell_bytes = 0, output_bytes = 0;  ///< Of the operands' elements.
  Index record_bytes = 0;  ///< Of a batch's Record, which also serves for one table.

  /// Constructs the Program.
  void (*make)(void* program, const Parameter* parameters, const LookupTable* tables) = nullptr;
  void (*place)(void* program, const detail::Frame& frame) = nullptr;
  void (*conclude)(const void* program, const void* last, const detail::CandidateSlot& best,
                   void* record) = nullptr;
  Path (*path_of)(const void* program, detail::Walk walk) = nullptr;
};

/// The module's one symbol, `yoke_describe`.
using Describe = void (*)(RuleModule& module);

}  // namespace yoke::python
