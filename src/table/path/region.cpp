#include "table/path/region.hpp"

#include <cstring>

namespace yoke::detail {
namespace {

const char* element(const Operand& operand, Index row, Index column) {
  return static_cast<const char*>(operand.data) +
         (row * operand.stride + column * operand.step) * operand.element_bytes;
}

Operand cut(Operand operand, Span rows, Span columns) {
  if (!operand) return operand;
  operand.data = const_cast<char*>(element(operand, rows.first, columns.first));
  operand.rows = rows.size();
  operand.columns = columns.size();
  return operand;
}

}  // namespace

Region::Region(const Problem& problem)
    : problem_(problem),
      frame_{problem.rows, problem.columns, problem.band.value_or(Band{}), 0, 0, problem.columns},
      cells_(whole_table(problem)) {}

Region::Region(const Region& parent, Rectangle part) : frame_(parent.frame_), cells_(part) {
  const Problem& outer = parent.problem_;
  const Span rows = part.rows.shifted(-parent.cells_.rows.first);
  const Span columns = part.columns.shifted(-parent.cells_.columns.first);
  frame_.first_row = part.rows.first;
  frame_.first_column = part.columns.first;
  frame_.part_columns = columns.size();
  problem_.kernels = outer.kernels;
  problem_.rows = rows.size();
  problem_.columns = columns.size();
  problem_.row_input = cut(outer.row_input, rows, {0, 1});
  problem_.column_input = cut(outer.column_input, {0, 1}, columns);
  problem_.cell_input = cut(outer.cell_input, rows, columns);
  if (outer.band)
    problem_.band = {outer.band->lowest + static_cast<int>(rows.first - columns.first), outer.band->width};
  problem_.top_edge = [this](void* edge) { write_top_edge(edge); };
  top_ = parent.top_at(rows.first, columns.first);
  if (const char* left = outer.kernels->in_strips ? parent.left_at(rows.first, columns.first) : nullptr)
    problem_.left_edge = {const_cast<char*>(left), rows.size(), 1, 1, outer.kernels->cell_bytes};
  place(parent);
}

// Makes the program.
void Region::place(const Region& parent) {
  const Kernels& kernels = *problem_.kernels;
  program_ = allocate_host(kernels.program_bytes);
  std::memcpy(program_.get(), parent.problem_.program, static_cast<std::size_t>(kernels.program_bytes));
  problem_.program = program_.get();
  const Index row = cells_.rows.first - parent.cells_.rows.first;
  const Index column = cells_.columns.first - parent.cells_.columns.first;
  // Far from a band, a checkpoint has never been written.
  const bool is_near = !problem_.band || problem_.band->near(-1).holds(-1);
  if (problem_.left_edge && is_near) {
    if (row == 0 && column == 0) {
      corner_ = parent.corner_;
    } else {
      own_corner_ = allocate_host(kernels.edge_bytes);
      corner_ = static_cast<const char*>(own_corner_.get());
      if (row > 0) {
        kernels.path.south(program_.get(), parent.left_at(row - 1, column), own_corner_.get());
      } else if (top_ != nullptr) {
        corner_ = top_ - kernels.edge_bytes;
      } else {
        kernels.border(parent.problem_.program, -1, {column - 1, column}, own_corner_.get());
      }
    }
  }
  kernels.path.place(program_.get(), frame_, corner_);
}

void Region::add_grid(int shift, MarkMemory& memory, Location writer) {
  const Kernels& kernels = *problem_.kernels;
  const Marks marks{shift, {}, {}};
  const Index row_count = marks.count(problem_.rows);
  const Index column_count = kernels.in_strips ? marks.count(problem_.columns) : 0;
  const Index row_bytes = round_up(row_count * problem_.columns * kernels.edge_bytes, 64);
  const Index bytes = row_bytes + column_count * problem_.rows * kernels.cell_bytes;
  marks_ = memory.take(bytes, writer);
  problem_.mark_shift = shift;
  if (row_count > 0)
    problem_.mark_rows = {marks_.get(), row_count, problem_.columns, problem_.columns, kernels.edge_bytes};
  if (column_count > 0) {
    problem_.mark_columns = {static_cast<char*>(marks_.get()) + row_bytes, column_count, problem_.rows,
                             problem_.rows, kernels.cell_bytes};
  }
}

void Region::bring_inputs(Runtime& runtime, const Monitor& monitor, Report& report) {
  const std::array operands{&problem_.row_input, &problem_.column_input};
  for (std::size_t k = 0; k < operands.size(); ++k) {
    Operand& operand = *operands[k];
    if (!operand || operand.location.is_host()) continue;
    const Rectangle all{{0, operand.rows}, {0, operand.columns}};
    inputs_[k] = allocate_host(all.cells() * operand.element_bytes);
    const Window mirror = window_for(operand, inputs_[k].get(), all);
    copy_and_wait(runtime, monitor, copy_between(mirror, own_window(operand), all, operand.element_bytes),
                  Location::host(), operand.location, report);
    operand.data = mirror.data;
    operand.stride = mirror.stride;
    operand.step = mirror.step;
    operand.location = Location::host();
  }
}

Rectangle Region::square_at(Index row, Index column) const {
  const int shift = problem_.mark_shift;
  const auto around = [&](Span lines, Index line) {
    const Index first = lines.first + ((line - lines.first) >> shift << shift);
    return Span{first, first + (Index{1} << shift)}.within(lines);
  };
  return shift == 0 ? cells_ : Rectangle{around(cells_.rows, row), around(cells_.columns, column)};
}

void Region::write_top_edge(void* edge) const {
  const Kernels& kernels = *problem_.kernels;
  const Span all{0, problem_.columns};
  const Span saved = top_ == nullptr ? Span{} : problem_.band ? problem_.band->near(-1).within(all) : all;
  const auto at = [&](Index column) { return static_cast<char*>(edge) + column * kernels.edge_bytes; };
  kernels.border(problem_.program, -1, {0, saved.first}, edge);
  if (!saved.empty())
    Copy{at(saved.first), top_ + saved.first * kernels.edge_bytes, saved.size() * kernels.edge_bytes}.run();
  kernels.border(problem_.program, -1, {saved.end, all.end}, at(saved.end));
}

// The cell above one of the region's own, which is on a row of the grid.
const char* Region::top_at(Index row, Index column) const {
  if (row > 0) return element(problem_.mark_rows, (row >> problem_.mark_shift) - 1, column);
  return top_ == nullptr ? nullptr : top_ + column * problem_.kernels->edge_bytes;
}

// And the cell to the left of one that is on a column of it.
const char* Region::left_at(Index row, Index column) const {
  if (column > 0) return element(problem_.mark_columns, (column >> problem_.mark_shift) - 1, row);
  return problem_.left_edge ? element(problem_.left_edge, row, 0) : nullptr;
}

}  // namespace yoke::detail
