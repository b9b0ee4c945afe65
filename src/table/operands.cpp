#include "table/operands.hpp"

#include <algorithm>
#include <cstdlib>
#include <vector>

namespace yoke::detail {
namespace {

// The elements of an operand that some cells use.
Rectangle elements_for(const Problem& problem, Part part, Rectangle cells) {
  const auto marks = [&](Span lines) {
    return Span{lines.first >> problem.mark_shift, lines.end >> problem.mark_shift}.within(
        {0, operand_of(problem, part).rows});
  };
  switch (part) {
    case Part::row_input: return {cells.rows, {0, 1}};
    case Part::column_input: return {{0, 1}, cells.columns};
    case Part::left_edge: return {cells.rows.widened(1, 0).within({0, problem.rows}), {0, 1}};
    case Part::mark_rows: return {marks(cells.rows), cells.columns};
    case Part::mark_columns: return {marks(cells.columns), cells.rows};
    default: return cells;
  }
}

}  // namespace

const Operand& operand_of(const Problem& problem, Part part) {
  switch (part) {
    case Part::row_input: return problem.row_input;
    case Part::column_input: return problem.column_input;
    case Part::cell_input: return problem.cell_input;
    case Part::left_edge: return problem.left_edge;
    case Part::mark_rows: return problem.mark_rows;
    case Part::mark_columns: return problem.mark_columns;
    default: return problem.cell_output;
  }
}

Window own_window(const Operand& operand) { return {operand.data, operand.stride, 0, 0, operand.step}; }

Window window_for(const Operand& operand, void* memory, Rectangle elements) {
  Window window{memory, operand.transposed ? 1 : elements.columns.size(), elements.rows.first,
                elements.columns.first, operand.transposed ? elements.rows.size() : 1};
  const auto reverse = [&](Index count, Index& distance) {
    window.data =
        static_cast<char*>(window.data) + std::max<Index>(count - 1, 0) * distance * operand.element_bytes;
    distance = -distance;
  };
  if (operand.stride < 0) reverse(elements.rows.size(), window.stride);
  if (operand.step < 0) reverse(elements.columns.size(), window.step);
  return window;
}

Table bare_table(const Problem& problem) {
  Table table;
  table.rows = problem.rows;
  table.columns = problem.columns;
  table.diagonals = diagonals_of(problem);
  table.marks.shift = problem.mark_shift;
  return table;
}

Index cell_bytes_away_from(const Problem& problem, Location location) {
  const auto bytes = [&](const Operand& operand) {
    return operand.location == location ? 0 : operand.element_bytes;
  };
  return bytes(problem.cell_input) + bytes(problem.cell_output);
}

Copy copy_between(const Window& to, const Window& from, Rectangle elements, Index element_bytes) {
  if (elements.rows.empty() || elements.columns.empty()) return {nullptr, nullptr, 0};
  const auto lowest_address = [&](const Window& window) {
    const Index row = window.stride < 0 ? elements.rows.end - 1 : elements.rows.first;
    const Index column = window.step < 0 ? elements.columns.end - 1 : elements.columns.first;
    const Index offset =
        (row - window.first_row) * window.stride + (column - window.first_column) * window.step;
    return static_cast<char*>(window.data) + offset * element_bytes;
  };
  const bool by_rows = std::abs(to.step) == 1 && std::abs(from.step) == 1;
  const auto pitch = [&](const Window& window) {
    return std::abs(by_rows ? window.stride : window.step) * element_bytes;
  };
  return {lowest_address(to),
          lowest_address(from),
          (by_rows ? elements.columns : elements.rows).size() * element_bytes,
          (by_rows ? elements.rows : elements.columns).size(),
          pitch(to),
          pitch(from)};
}

HostOperands::HostOperands(Runtime& runtime, const Monitor& monitor, const Problem& problem)
    : runtime_(runtime), monitor_(monitor), problem_(problem) {
  for (const Part part : all_parts) {
    const Operand& operand = operand_of(problem, part);
    if (operand.location.is_host()) windows_[static_cast<std::size_t>(part)] = own_window(operand);
  }
}

void HostOperands::fetch(Location user, Rectangle cells, Report& report) {
  for (const Part part : all_parts) {
    if (!needs_mirror(part, user)) continue;
    const Operand& operand = operand_of(problem_, part);
    const auto index = static_cast<std::size_t>(part);
    if (!mirrors_[index]) {
      mirrors_[index] = allocate_host(operand.rows * operand.columns * operand.element_bytes);
      windows_[index] = window_for(operand, mirrors_[index].get(), {{0, operand.rows}, {0, operand.columns}});
    }
    if (part != Part::cell_output) transfer(part, cells, report);
  }
}

void HostOperands::store(Location user, Rectangle cells, Report& report) {
  if (needs_mirror(Part::cell_output, user)) transfer(Part::cell_output, cells, report);
}

Table HostOperands::table() const {
  Table table = bare_table(problem_);
  table.row_input = window(Part::row_input);
  table.column_input = window(Part::column_input);
  table.cell_input = window(Part::cell_input);
  table.cell_output = window(Part::cell_output);
  table.left_edge = window(Part::left_edge);
  table.marks.rows = window(Part::mark_rows);
  table.marks.columns = window(Part::mark_columns);
  return table;
}

bool HostOperands::needs_mirror(Part part, Location user) const {
  const Operand& operand = operand_of(problem_, part);
  return operand && !operand.location.is_host() && operand.location != user;
}

void HostOperands::transfer(Part part, Rectangle cells, Report& report) {
  const Operand& operand = operand_of(problem_, part);
  const Rectangle elements = elements_for(problem_, part, cells);
  if (part == Part::cell_output) {
    copy_and_wait(runtime_, monitor_,
                  copy_between(own_window(operand), window(part), elements, operand.element_bytes),
                  operand.location, Location::host(), report);
  } else {
    copy_and_wait(runtime_, monitor_,
                  copy_between(window(part), own_window(operand), elements, operand.element_bytes),
                  Location::host(), operand.location, report);
  }
}

DeviceOperand::DeviceOperand(Channel& channel, const HostOperands& host, Part part, Rectangle cells)
    : problem_(&host.problem()), part_(part), host_(host.window(part)) {
  const Operand& operand = operand_of(host.problem(), part);
  if (!operand || operand.location == channel.location()) {
    window_ = own_window(operand);
    return;
  }
  const Rectangle elements = elements_for(*problem_, part, cells);
  channel_ = &channel;
  element_bytes_ = operand.element_bytes;
  window_ = window_for(operand, channel.allocate(elements.cells() * element_bytes_), elements);
}

void DeviceOperand::move_to(Index first_row) {
  if (channel_ != nullptr)
    window_.first_row = elements_for(*problem_, part_, {{first_row, first_row}, {}}).rows.first;
}

void DeviceOperand::upload(Rectangle cells) const {
  if (channel_ != nullptr)
    channel_->upload(copy_between(window_, host_, elements_for(*problem_, part_, cells), element_bytes_));
}

void DeviceOperand::download(Rectangle cells) const {
  if (channel_ != nullptr)
    channel_->download(copy_between(host_, window_, elements_for(*problem_, part_, cells), element_bytes_));
}

void* make_relay(Channel& channel, const Kernels& kernels, Index cells) {
  if (channel.device().info().kind != DeviceKind::gpu) return nullptr;
  const Index bytes = cells * relay_bytes(kernels.edge_bytes);
  void* relay = channel.allocate(bytes);
  channel.zero(relay, bytes);
  return relay;
}

void collect_best(Channel& channel, const Kernels& kernels, const CandidateSlot* slots, Index count,
                  CandidateSlot& best) {
  if (!kernels.ranked) return;
  std::vector<CandidateSlot> found(static_cast<std::size_t>(count));
  channel.download({found.data(), slots, count * Index{sizeof(CandidateSlot)}});
  channel.finish();
  for (const CandidateSlot& slot : found) kernels.offer(best, slot);
}

}  // namespace yoke::detail
