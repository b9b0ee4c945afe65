#include "table/path/tracer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "table/execute.hpp"
#include "table/model.hpp"
#include "table/path/guesses.hpp"

namespace yoke::detail {
namespace {

constexpr Index fewest_helped_cells = Index{1} << 25;  // fewer take a GPU longer than the CPU's threads
constexpr Index most_guessed_side = 8192;              // larger squares keep all threads busy one at a time
// Growing by doubling touches twice the pages. But a path that starts inside a vast table may be short.
constexpr Index most_reserved_steps = Index{1} << 21;

Size size_of(const Rectangle& cells) { return {cells.rows.size(), cells.columns.size()}; }

}  // namespace

Tracer::Tracer(const Context& context, const Problem& problem)
    : context_(context.with_progress({}).with_schedule(Schedule::strips)),
      has_first_grid_(context.schedule() == Schedule::strips),
      kernels_(*problem.kernels),
      request_(*problem.path),
      grids_(kernels_),
      memory_(context.runtime(), request_.options.memory_bytes),
      whole_(problem) {
  const Size size{problem.rows, problem.columns};
  const Index budget = request_.options.memory_bytes;
  if (const Index least = grids_.least_bytes(size); budget < least) {
    throw Error(fmt::format(
        "solve: the path through this table needs at least {} bytes, and memory_bytes is {}", least, budget));
  }
}

const Problem& Tracer::first_pass(Location helper) {
  helper_ = helper;
  if (has_first_grid_) add_grid(whole_, request_.options.memory_bytes, helper);
  return whole_.problem();
}

std::optional<Walk> Tracer::follow(const void* last_row, const CandidateSlot& best, Report& report) {
  if (!find_end(last_row, best)) return std::nullopt;
  const Kernel& patch = kernels_.path.patch[0];
  patch_cells_ = allocate_host(patch.front_bytes);
  if (kernels_.in_strips) std::memset(patch_cells_.get(), 0, static_cast<std::size_t>(patch.front_bytes));
  patch_edge_ = allocate_host(patch.width * kernels_.edge_bytes);
  monitor_.emplace(context_, "path", "cells", 0);
  whole_.bring_inputs(context_.runtime(), *monitor_, work_);
  if (const Operand& input = whole_.problem().cell_input; input && !input.location.is_host())
    corridor_.emplace(context_.runtime(), *monitor_, whole_.problem());
  const Index likely_steps = 2 * (std::min(walk_.row, walk_.column) + 1);
  walk_.steps.reserve(static_cast<std::size_t>(std::min(likely_steps, most_reserved_steps)));
  descend(whole_, request_.options.memory_bytes);
  if (corridor_) add_part(work_, corridor_->finish());
  monitor_->conclude(work_);

  // A device's `work` stays its part of the table.
  for (DeviceReport part : work_.devices) {
    part.work = 0;
    const auto is_same = [&](const DeviceReport& known) {
      return known.kind == part.kind && known.index == part.index;
    };
    if (std::ranges::any_of(report.devices, is_same)) add_part(report, part);
  }
  if (walk_.state == Origin::Kind::nowhere) return std::nullopt;
  if (walk_.steps.size() < walk_.steps.capacity() / 4) walk_.steps.shrink_to_fit();
  return std::move(walk_);
}

bool Tracer::find_end(const void* last_row, const CandidateSlot& best) {
  const Problem& problem = whole_.problem();
  const bool has_cells = problem.rows > 0 && problem.columns > 0;
  walk_ = {problem.rows - 1, problem.columns - 1, request_.options.last_part};
  if (request_.last_column) {
    if (problem.columns == 0) return false;
    const Index column = request_.last_column(last_row, problem.columns);
    if (column < 0 || column >= problem.columns) {
      throw Error(
          fmt::format("solve: keep_path() chose column {} of a row that has {}", column, problem.columns));
    }
    walk_.column = kernels_.sweep.leftward ? problem.columns - 1 - column : column;
  } else if (kernels_.ranked) {
    if (!has_cells) return false;
    walk_.row = best.found ? best.row : 0;
    walk_.column = best.found ? best.column : 0;
  }
  return !problem.band || problem.band->holds(walk_.row, walk_.column);
}

bool Tracer::is_in(const Region& region) const {
  return walk_.state == Origin::Kind::neighbour && region.holds(walk_.row, walk_.column);
}

// Follows the walk out of a region that has been computed. `budget` is for its grid and those below.
void Tracer::descend(const Region& region, Index budget) {
  budget -= grids_.bytes(size_of(region.cells()), region.problem().mark_shift);
  if (const Index count = squares_at_once(region, budget); count > 1)
    return descend_by_guesses(region, count, budget / (Guesses::squares_per_thread * count));
  while (is_in(region)) {
    monitor_->check();
    Region part(region, needed_part(region));
    part.problem().is_alone = region.problem().is_alone;
    if (grids_.is_patch(size_of(part.cells()))) {
      walk_through(part);
    } else {
      const bool is_large = cells_in(part.problem(), whole_table(part.problem())) >= fewest_helped_cells;
      compute(part, budget, is_large ? helper_ : Location::host(), work_);
      descend(part, budget);
    }
  }
}

// A square is too small for all threads, so each of `count` computes its own. `budget` is for each square.
void Tracer::descend_by_guesses(const Region& region, Index count, Index budget) {
  Guesses guesses(region, count, [&](Region& square) {
    square.problem().is_alone = true;
    Report unused;
    if (!grids_.is_patch(size_of(square.cells()))) compute(square, budget, Location::host(), unused);
  });
  context_.runtime().cpu().run_tasks([&](const Spawn& spawn) {
    const auto stop = [](Guesses* ended) { ended->stop(); };
    const std::unique_ptr<Guesses, decltype(stop)> under_way(&guesses);
    while (is_in(region)) descend(guesses.enter(walk_.row, walk_.column, spawn), budget);
  });
}

// Where a path can only go up and left, a square serves wherever the path enters it.
Index Tracer::squares_at_once(const Region& region, Index budget) const {
  const int shift = region.problem().mark_shift;
  if (shift == 0 || !kernels_.in_strips || kernels_.reach_east > 0 || region.problem().is_alone) return 1;
  const Size square = grids_.child_of(size_of(region.cells()), shift);
  if (grids_.is_patch(square) || Index{1} << shift > most_guessed_side) return 1;
  const Index each = grids_.bytes(square, grids_.shift_for(square, budget)) + grids_.least_bytes(square);
  return std::min<Index>(context_.threads(), budget / (2 * Guesses::squares_per_thread * each + 1));
}

// The cells that the walk's cell depends on, back to the nearest checkpoints.
Rectangle Tracer::needed_part(const Region& region) const {
  const Rectangle square = region.square_at(walk_.row, walk_.column);
  const Span rows{square.rows.first, walk_.row + 1};
  Span columns = Span{walk_.column, walk_.column + 1}
                     .widened(rows.size() * kernels_.reach_west, rows.size() * kernels_.reach_east)
                     .within(region.cells().columns);
  if (kernels_.in_strips) columns.first = square.columns.first;
  return {rows, columns};
}

void Tracer::add_grid(Region& region, Index budget, Location writer) {
  const Size size = size_of(region.cells());
  region.add_grid(
      writer.is_host() ? grids_.shift_for(size, budget) : grids_.accelerated_shift_for(size, budget), memory_,
      writer);
}

void Tracer::compute(Region& region, Index budget, Location location, Report& report) {
  add_grid(region, budget, location);
  const Worker worker = Model(context_.runtime(), region.problem()).unpaced(location);
  CandidateSlot unused{};
  execute(context_, *monitor_, region.problem(), {worker}, unused, report);
}

void Tracer::walk_through(const Region& patch) {
  const Problem& problem = patch.problem();
  Table table = HostOperands(context_.runtime(), *monitor_, problem).table();
  if (corridor_) table.cell_input = corridor_->inputs_of(patch.cells());
  patch.write_top_edge(patch_edge_.get());
  const PatchTile tile{table, patch_edge_.get(), walk_.column - patch.cells().columns.first,
                       patch_cells_.get()};
  call(kernels_.path.patch[static_cast<std::size_t>(context_.isa())], &tile, problem.program);
  kernels_.path.walk(tile, problem.program, walk_);
}

}  // namespace yoke::detail
