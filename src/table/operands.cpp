#include "table/operands.hpp"

#include <algorithm>
#include <vector>

namespace yoke::detail {
namespace {

// The elements of an operand that some cells use.
Rectangle elements_for(Part part, Rectangle cells) {
  if (part == Part::row_input) cells.columns = {0, 1};
  if (part == Part::column_input) cells.rows = {0, 1};
  return cells;
}

Window own_window(const Operand& operand) { return {operand.data, operand.stride, 0, 0}; }

}  // namespace

const Operand& operand_of(const Problem& problem, Part part) {
  switch (part) {
    case Part::row_input: return problem.row_input;
    case Part::column_input: return problem.column_input;
    case Part::cell_input: return problem.cell_input;
    default: return problem.cell_output;
  }
}

Index cell_bytes_away_from(const Problem& problem, Location location) {
  const auto bytes = [&](const Operand& operand) {
    return operand.location == location ? 0 : operand.element_bytes;
  };
  return bytes(problem.cell_input) + bytes(problem.cell_output);
}

Copy copy_between(const Window& to, const Window& from, Rectangle elements, Index element_bytes) {
  if (elements.rows.empty() || elements.columns.empty()) return {nullptr, nullptr, 0};
  const auto corner = [&](const Window& window) {
    const Index offset = (elements.rows.first - window.first_row) * window.stride + elements.columns.first -
                         window.first_column;
    return static_cast<char*>(window.data) + offset * element_bytes;
  };
  return {corner(to),
          corner(from),
          elements.columns.size() * element_bytes,
          elements.rows.size(),
          to.stride * element_bytes,
          from.stride * element_bytes};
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
      windows_[index] = {mirrors_[index].get(), operand.columns, 0, 0};
    }
    if (part != Part::cell_output) transfer(part, cells, report);
  }
}

void HostOperands::store(Location user, Rectangle cells, Report& report) {
  if (needs_mirror(Part::cell_output, user)) transfer(Part::cell_output, cells, report);
}

Table HostOperands::table() const {
  return {problem_.rows, problem_.columns, windows_[0], windows_[1], windows_[2], windows_[3]};
}

bool HostOperands::needs_mirror(Part part, Location user) const {
  const Operand& operand = operand_of(problem_, part);
  return operand && !operand.location.is_host() && operand.location != user;
}

void HostOperands::transfer(Part part, Rectangle cells, Report& report) {
  const Operand& operand = operand_of(problem_, part);
  const Rectangle elements = elements_for(part, cells);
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
    : part_(part), host_(host.window(part)) {
  const Operand& operand = operand_of(host.problem(), part);
  if (!operand || operand.location == channel.location()) {
    window_ = own_window(operand);
    return;
  }
  const Rectangle elements = elements_for(part, cells);
  channel_ = &channel;
  element_bytes_ = operand.element_bytes;
  window_ = {channel.allocate(elements.cells() * element_bytes_), elements.columns.size(),
             elements.rows.first, elements.columns.first};
}

void DeviceOperand::move_to(Index first_row) {
  if (channel_ != nullptr) window_.first_row = first_row;
}

void DeviceOperand::upload(Rectangle cells) const {
  if (channel_ != nullptr)
    channel_->upload(copy_between(window_, host_, elements_for(part_, cells), element_bytes_));
}

void DeviceOperand::download(Rectangle cells) const {
  if (channel_ != nullptr)
    channel_->download(copy_between(host_, window_, elements_for(part_, cells), element_bytes_));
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
