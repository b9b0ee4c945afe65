#include "table/path/tracer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "table/execute.hpp"
#include "table/model.hpp"

namespace yoke::detail {
namespace {

constexpr Index fewest_helped_cells = Index{1} << 28;  // fewer take a GPU longer than the CPU's threads
constexpr Index most_guessed_side = 8192;              // larger squares keep all threads busy one at a time

Size size_of(const Rectangle& cells) { return {cells.rows.size(), cells.columns.size()}; }

bool holds(const Region& region, Index row, Index column) {
  return region.cells().rows.holds(row) && region.cells().columns.holds(column);
}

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
  descend(whole_, request_.options.memory_bytes);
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
  return walk_.state == Origin::Kind::neighbour && holds(region, walk_.row, walk_.column);
}

// Follows the walk out of a region that has been computed. `budget` is for its grid and those below.
void Tracer::descend(const Region& region, Index budget) {
  const int shift = region.problem().mark_shift;
  const Size size = size_of(region.cells());
  budget -= grids_.bytes(size, shift);
  const Index at_once = std::max<Index>(1, squares_at_once(region, budget));

  const Index each = budget / (2 * at_once);  // as many again may be left from an earlier guess
  std::list<Region> ready;
  while (is_in(region)) {
    monitor_->check();
    if (at_once > 2) {
      const auto holds_walk = [&](const Region& square) { return is_in(square); };
      if (std::ranges::none_of(ready, holds_walk)) compute_ahead(region, at_once, each, ready);
      const Region& square = *std::ranges::find_if(ready, holds_walk);
      descend(square, each);
      continue;
    }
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

// Where a path can only go up and left, a square serves wherever the path enters it.
Index Tracer::squares_at_once(const Region& region, Index budget) const {
  const int shift = region.problem().mark_shift;
  if (shift == 0 || !kernels_.in_strips || kernels_.reach_east > 0 || region.problem().is_alone) return 1;
  const Size square = grids_.child_of(size_of(region.cells()), shift);
  if (grids_.is_patch(square) || Index{1} << shift > most_guessed_side) return 1;
  const Index each = grids_.bytes(square, grids_.shift_for(square, budget)) + grids_.least_bytes(square);
  return std::min<Index>(context_.threads(), budget / (4 * each + 1));
}

// The square of a region's grid that holds a cell, or the whole region if it has no grid.
Rectangle Tracer::square_at(const Region& region, Index row, Index column) const {
  const int shift = region.problem().mark_shift;
  const auto around = [&](Span lines, Index line) {
    const Index first = lines.first + ((line - lines.first) >> shift << shift);
    return shift == 0 ? lines : Span{first, first + (Index{1} << shift)}.within(lines);
  };
  return {around(region.cells().rows, row), around(region.cells().columns, column)};
}

// The cells that the walk's cell depends on, back to the nearest checkpoints.
Rectangle Tracer::needed_part(const Region& region) const {
  const Rectangle square = square_at(region, walk_.row, walk_.column);
  const Span rows{square.rows.first, walk_.row + 1};
  Span columns = Span{walk_.column, walk_.column + 1}
                     .widened(rows.size() * kernels_.reach_west, rows.size() * kernels_.reach_east)
                     .within(region.cells().columns);
  if (kernels_.in_strips) columns.first = square.columns.first;
  return {rows, columns};
}

// A square is too small for all threads, so each takes one of those that the path is likely to cross: those
// on the straight line to the table's first corner.
void Tracer::compute_ahead(const Region& region, Index count, Index budget, std::list<Region>& ready) {
  ready.remove_if([&](const Region& passed) {
    return passed.cells().rows.first > walk_.row || passed.cells().columns.first > walk_.column;
  });
  while (std::ssize(ready) > count) ready.pop_front();
  const double slope = static_cast<double>(walk_.column + 1) / static_cast<double>(walk_.row + 1);
  const auto scaled = [](Index line, double by) {
    return static_cast<Index>(static_cast<double>(line) * by);
  };
  std::vector<Region*> squares;
  for (Index row = walk_.row, column = walk_.column;
       std::ssize(squares) < count && holds(region, row, column);) {
    const auto [rows, columns] = square_at(region, row, column);
    if (std::ranges::none_of(ready, [&](const Region& known) { return holds(known, row, column); })) {
      const Rectangle part{Span{0, walk_.row + 1}.within(rows), Span{0, walk_.column + 1}.within(columns)};
      squares.push_back(&ready.emplace_back(region, part));
    }
    if (scaled(rows.first, slope) > columns.first) {
      row = rows.first - 1;
      column = std::min(column, scaled(rows.first, slope) - 1);
    } else {
      row = std::clamp(scaled(columns.first, 1 / slope) - 1, rows.first, row);
      column = columns.first - 1;
    }
  }
  context_.runtime().cpu().for_each(std::ssize(squares), [&](Index k) {
    Region& square = *squares[static_cast<std::size_t>(k)];
    square.problem().is_alone = true;
    Report unused;
    if (!grids_.is_patch(size_of(square.cells()))) compute(square, budget, Location::host(), unused);
  });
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
  HostOperands host(context_.runtime(), *monitor_, problem);
  host.fetch(Location::host(), whole_table(problem), work_);
  patch.write_top_edge(patch_edge_.get());
  const PatchTile tile{host.table(), patch_edge_.get(), walk_.column - patch.cells().columns.first,
                       patch_cells_.get()};
  call(kernels_.path.patch[static_cast<std::size_t>(context_.isa())], &tile, problem.program);
  kernels_.path.walk(tile, problem.program, walk_);
}

}  // namespace yoke::detail
