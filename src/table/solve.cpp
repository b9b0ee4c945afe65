// From a problem to its answer: check it, choose devices, run it, and learn from the time that it took.
#include <cstring>

#include "runtime/ranks/collectives.hpp"
#include "table/choice.hpp"
#include "table/execute.hpp"
#include "table/path/tracer.hpp"
#include "table/ranks/rank_plan.hpp"

namespace yoke::detail {
namespace {

std::shared_ptr<void> last_row_of(const Problem& problem, std::shared_ptr<void> edge) {
  const Kernels& kernels = *problem.kernels;
  if (kernels.last_row == nullptr) return edge;
  std::shared_ptr<void> row = allocate_host(problem.columns * kernels.line_bytes);
  kernels.last_row(edge.get(), problem.columns, row.get());
  return row;
}

// `device` becomes the one that is chosen.
Outcome solve_on(const Context& context, Monitor& monitor, const Problem& asked, Device& device, void* last,
                 const Ranks& ranks = {}) {
  std::optional<Tracer> tracer;
  if (asked.path != nullptr) tracer.emplace(context, asked);
  const Kernels& kernels = *asked.kernels;
  const Problem part = typical_part(ranks, asked);
  Chooser chooser(context, part);
  Choice choice = chooser.choose(device);
  device = choice.device;
  Outcome outcome{{choice.device, std::move(choice.reason), 0, {}}};
  const Problem& problem = tracer ? tracer->first_pass(choice.workers.back().location) : asked;
  const Stopwatch stopwatch;
  const std::shared_ptr<void> edge =
      execute(context, monitor, problem, std::move(choice.workers), outcome.best, outcome.report, ranks);
  if (ranks.count() == 1) chooser.learn(choice.device, stopwatch.seconds());

  if (problem.columns == 0) {
    kernels.border(problem.program, problem.rows - 1, {-1, 0}, last);
  } else {
    std::memcpy(last, static_cast<const char*>(edge.get()) + (problem.columns - 1) * kernels.edge_bytes,
                static_cast<std::size_t>(kernels.edge_bytes));
  }
  if (!problem.last_row && !tracer) return outcome;
  const std::shared_ptr<void> row = last_row_of(problem, edge);
  if (const Operand& target = problem.last_row) {
    copy_and_wait(context.runtime(), monitor, {target.data, row.get(), problem.columns * kernels.line_bytes},
                  target.location, Location::host(), outcome.report);
  }
  if (tracer) outcome.walk = tracer->follow(row.get(), outcome.best, outcome.report);
  return outcome;
}

// A GPU that fails ends the call: the other ranks could not follow a second try.
Outcome solve_together(const Context& context, const Problem& problem, void* last) {
  Outcome outcome;
  outcome.report = on_all_ranks(context, [&] {
    Monitor monitor(context, problem.kernels->name.c_str(), "cells", cells_in(problem, whole_table(problem)));
    Device device = context.device();
    outcome = solve_on(context, monitor, problem, device, last, context.ranks());
    monitor.conclude(outcome.report);
    return outcome.report;
  });
  return outcome;
}

std::optional<std::string> own_reason_for_cpu(const Context& context, const Problem& problem) {
  if (context.schedule() != Schedule::strips || !problem.row_input.location.is_host() ||
      !problem.column_input.location.is_host())
    return std::nullopt;
  if (context.device() == Device::gpu || context.device() == Device::hybrid) return std::nullopt;
  Choice choice = Chooser(context, problem).choose(context.device());
  return choice.device == Device::cpu ? std::optional(std::move(choice.reason)) : std::nullopt;
}

}  // namespace

Outcome solve(const Context& context, const Problem& problem, void* last) {
  std::optional<std::string> why_alone;
  if (is_for_ranks(context, problem)) {
    why_alone = why_not_shared(context, problem);
    if (!why_alone) return solve_together(context, problem, last);
  }
  Monitor monitor(context, problem.kernels->name.c_str(), "cells", cells_in(problem, whole_table(problem)));
  Outcome outcome;
  Device device = context.device();
  try {
    outcome = solve_on(context, monitor, problem, device, last);
  } catch (const DeviceError& error) {
    if (context.device() != Device::automatic) throw;
    // The inputs are never written, so starting again is safe. If they lie on a dead GPU, this throws too.
    monitor.start_over();
    Device cpu = Device::cpu;
    outcome = solve_on(context, monitor, problem, cpu, last);
    // That is what the choice has cost, so a GPU that keeps failing is soon tried only now and then.
    if (device != Device::automatic) Chooser(context, problem).learn(device, monitor.seconds());
    outcome.report.reason = "the GPU failed";
    outcome.report.notes.push_back(fallback_note(error));
  }
  if (why_alone) outcome.report.notes.push_back(*std::move(why_alone));
  monitor.conclude(outcome.report);
  return outcome;
}

// The caller picks its kernels by the answer, so ranks that share the table must agree.
std::optional<std::string> reason_for_cpu(const Context& context, const Problem& problem) {
  if (!is_for_ranks(context, problem) || why_not_shared(context, problem))
    return own_reason_for_cpu(context, problem);
  std::optional<std::string> reason;
  on_all_ranks(context, [&] {
    reason = own_reason_for_cpu(context, typical_part(context.ranks(), problem));
    const Context quiet = context.unobserved();
    if (std::ranges::min(all_gather(context.ranks(), Monitor(quiet, "ranks", "items", 1), reason ? 1 : 0)) ==
        0)
      reason.reset();
    return Report{};
  });
  return reason;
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
