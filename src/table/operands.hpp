// Brings the caller's arrays within reach of the devices that use them.
#pragma once

#include <array>
#include <memory>

#include "runtime/channel.hpp"
#include "runtime/runtime.hpp"
#include "table/extent.hpp"

namespace yoke::detail {

/// The operands that kernels use.
enum class Part { row_input, column_input, cell_input, cell_output, left_edge, mark_rows, mark_columns };
inline constexpr std::array all_parts{Part::row_input,   Part::column_input, Part::cell_input,
                                      Part::cell_output, Part::left_edge,    Part::mark_rows,
                                      Part::mark_columns};

const Operand& operand_of(const Problem& problem, Part part);

/// The bytes for each cell of the per-cell operands that are not at `location`.
Index cell_bytes_away_from(const Problem& problem, Location location);

Window own_window(const Operand& operand);
/// Some of an operand's elements, with no gaps, in other memory. They lie in the same directions.
Window window_for(const Operand& operand, void* memory, Rectangle elements);

/// A table with no windows.
Table bare_table(const Problem& problem);

/// Copies a rectangle of elements between two windows that both hold it, in the same directions.
Copy copy_between(const Window& to, const Window& from, Rectangle elements, Index element_bytes);

/// The operands as the host sees them. One that lives on a GPU gets a mirror if another device needs it.
/// A mirror is as large as its operand, but only the parts that are used take up pages.
class HostOperands {
 public:
  HostOperands(Runtime& runtime, const Monitor& monitor, const Problem& problem);

  /// Before a run: fetches the inputs of these cells that the device at `user` cannot reach.
  void fetch(Location user, Rectangle cells, Report& report);
  /// After it: sends the outputs of these cells to where they belong.
  void store(Location user, Rectangle cells, Report& report);

  const Problem& problem() const { return problem_; }
  const Window& window(Part part) const { return windows_[static_cast<std::size_t>(part)]; }
  Table table() const;

 private:
  bool needs_mirror(Part part, Location user) const;
  void transfer(Part part, Rectangle cells, Report& report);

  Runtime& runtime_;
  const Monitor& monitor_;
  const Problem& problem_;
  std::array<Window, all_parts.size()> windows_;
  std::array<std::shared_ptr<void>, all_parts.size()> mirrors_;
};

/// One operand on an accelerator: the caller's own memory if it lives there, or else room for a rectangle.
class DeviceOperand {
 public:
  DeviceOperand() = default;
  DeviceOperand(Channel& channel, const HostOperands& host, Part part, Rectangle cells);

  /// Reuses the room for as many rows further down.
  void move_to(Index first_row);
  /// These do nothing for an operand that is absent or lives on the device.
  void upload(Rectangle cells) const;
  void download(Rectangle cells) const;

  const Window& window() const { return window_; }

 private:
  Channel* channel_ = nullptr;  // null if nothing has to move
  const Problem* problem_ = nullptr;
  Part part_{};
  Index element_bytes_ = 0;
  Window host_, window_;
};

/// The rows through which a GPU's warps hand on so many cells. Other devices need none.
void* make_relay(Channel& channel, const Kernels& kernels, Index cells);

/// Folds the candidates that an accelerator's kernels left into `best`. No batch may be in flight.
void collect_best(Channel& channel, const Kernels& kernels, const CandidateSlot* slots, Index count,
                  CandidateSlot& best);

}  // namespace yoke::detail
