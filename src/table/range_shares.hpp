// One device's range of columns, for patterns that do not read west.
//
// A range keeps two edges of its own, wider than itself by the halo. For each block of rows it takes its
// neighbours' columns from a shared row, goes down, and puts what they will need into another.
#pragma once

#include <array>
#include <vector>

#include "table/run.hpp"

namespace yoke::detail {

/// A block of rows, with the shared rows before and after it.
struct Exchange {
  Span rows;
  Window above, below;
};

/// What the two kinds of range have in common.
struct RangeGeometry {
  RangeGeometry(const Run& run, const Share& share);

  /// The columns to take from the shared row before a block, and to give to it afterwards.
  std::array<Span, 2> taken(Span rows) const;
  std::array<Span, 2> given(Span rows) const;

  Span own;
  Span known;  ///< With the halo.
  Index table_rows, table_columns, halo;
};

class CpuRange {
 public:
  CpuRange(const Run& run, const Share& share);

  static Index threads_for(Index columns, int threads);

  void advance(const Exchange& exchange);
  void conclude();

 private:
  double advance_block(Span rows, Span computed);

  const Run& run_;
  Worker& worker_;
  const RangeGeometry geometry_;
  std::array<std::shared_ptr<void>, 2> memory_;
  std::array<Window, 2> edges_;
  std::vector<CandidateSlot> best_;
};

class DeviceRange {
 public:
  DeviceRange(const Run& run, const Share& share);

  /// Starts a block, and sends the inputs of the next one after it.
  void start(const Exchange& exchange);
  /// Waits until the block's columns are in the shared row.
  void finish();
  void conclude();

 private:
  struct Block {
    DeviceOperand row_input, cell_input;
  };

  void send_inputs(Block& block, Span rows);

  const Run& run_;
  Worker& worker_;
  const RangeGeometry geometry_;
  const Kernel& kernel_;
  const Index ranges_;  // as the kernel cuts them
  Channel channel_;
  std::array<Block, 2> blocks_;
  DeviceOperand cell_output_, marks_;
  RangeTile tile_{};
};

}  // namespace yoke::detail
