// From a problem to its answer: check it, choose devices, run it, and learn from the time that it took.
#include <cstring>

#include "table/check.hpp"
#include "table/choice.hpp"
#include "table/execute.hpp"

namespace yoke::detail {
namespace {

// `device` becomes the one that is chosen.
Report solve_on(const Context& context, Monitor& monitor, const Problem& problem, Device& device, void* last,
                CandidateSlot& best) {
  const Kernels& kernels = *problem.kernels;
  Chooser chooser(context, problem);
  Choice choice = chooser.choose(device);
  device = choice.device;
  Report report{choice.device, std::move(choice.reason), 0, {}};
  const Stopwatch stopwatch;
  const std::shared_ptr<void> edge =
      execute(context, monitor, problem, std::move(choice.workers), best, report);
  chooser.learn(choice.device, stopwatch.seconds());

  const auto* row = static_cast<const char*>(edge.get());
  if (problem.columns == 0) {
    kernels.border(problem.program, problem.rows - 1, {-1, 0}, last);
  } else {
    std::memcpy(last, row + (problem.columns - 1) * kernels.edge_bytes,
                static_cast<std::size_t>(kernels.edge_bytes));
  }
  if (const Operand& target = problem.last_row) {
    copy_and_wait(context.runtime(), monitor, {target.data, row, problem.columns * kernels.edge_bytes},
                  target.location, Location::host(), report);
  }
  return report;
}

}  // namespace

Report solve(const Context& context, Problem& problem, void* last, CandidateSlot& best) {
  settle_shape(problem);
  Monitor monitor(context, problem.kernels->name.c_str(), "cells", problem.rows * problem.columns);
  Report report;
  Device device = context.device();
  try {
    report = solve_on(context, monitor, problem, device, last, best);
  } catch (const DeviceError& error) {
    if (context.device() != Device::automatic) throw;
    // The inputs are never written, so starting again is safe. If they lie on a dead GPU, this throws too.
    best = {};
    monitor.start_over();
    Device cpu = Device::cpu;
    report = solve_on(context, monitor, problem, cpu, last, best);
    // That is what the choice has cost, so a GPU that keeps failing is soon tried only now and then.
    if (device != Device::automatic) Chooser(context, problem).learn(device, monitor.seconds());
    report.reason = "the GPU failed";
    report.notes.push_back(fallback_note(error));
  }
  monitor.conclude(report);
  return report;
}

// g++ writes "[with T = NAME]", and clang "[T = NAME]".
std::string type_in(std::string_view function, bool whole) {
  const std::size_t start = function.find("T = ");
  if (start == std::string_view::npos) return std::string(function);
  std::string_view name = function.substr(start + 4);
  name = name.substr(0, name.rfind(']'));
  if (whole) return std::string(name);
  name = name.substr(0, name.find('<', 1));
  const std::size_t scope = name.rfind("::");
  return std::string(scope == std::string_view::npos ? name : name.substr(scope + 2));
}

}  // namespace yoke::detail
