// One run of a graph: which devices it may use, when CUDA starts, and what happens when a GPU fails.
#include <fmt/format.h>

#include <algorithm>

#include "runtime/bodies.hpp"
#include "runtime/graph/executor.hpp"
#include "runtime/ranks/collectives.hpp"
#include "runtime/wording.hpp"

namespace yoke::detail {
namespace {

Ability ability_of(const Context& context, const TaskRecord& task) {
  Runtime& runtime = context.runtime();
  const bool on_accelerator = accelerator_body(runtime, task.bodies) && context.device() != Device::cpu;
  if (!task.bodies.cpu && !on_accelerator) {
    throw DeviceError(fmt::format(
        "task '{}': there is no CPU body{}", task.work.name,
        context.device() == Device::cpu ? "" : std::string(", and ") + why_no_accelerator_body(runtime)));
  }
  if (!on_accelerator) return Ability::cpu;
  if (task.only_gpu) runtime.owner(*task.only_gpu);  // throws if there is none
  return task.bodies.cpu && context.device() != Device::gpu ? Ability::either : Ability::accelerator;
}

class GraphRun {
 public:
  GraphRun(const Context& context, const Tasks& tasks)
      : context_(context),
        runtime_(context.runtime()),
        tasks_(tasks),
        abilities_(abilities()),
        has_gpu_data_(
            std::ranges::any_of(tasks.arrays, [](const Array& array) { return !array.home.is_host(); })),
        is_automatic_(context.device() == Device::automatic),
        recoverable_(is_automatic_ && !has_gpu_data_),
        monitor_(context, "graph", "tasks", std::ssize(tasks.list)),
        store_(
            runtime_, monitor_, tasks, [this](Id task) { return abilities_[task] == Ability::cpu; },
            recoverable_),
        placer_(runtime_, tasks, store_, abilities_, context.device() == Device::hybrid),
        result_{std::vector<TaskReport>(tasks.list.size()), {}} {}

  GraphResult run() {
    start();
    if (const auto failure = execute([this] { return wants_gpu(); })) {
      recover(*failure);
      execute({});
    }
    store_.conclude(result_.report);
    if (undecided_) runtime_.forgo_gpu(most_saving_);
    if (has_asked_) result_.report.reason = outcome_of_asking();

    Report& report = result_.report;
    const Index on_cpu = report.work_on(DeviceKind::cpu);
    report.device = !is_automatic_                      ? context_.device()
                    : on_cpu == std::ssize(tasks_.list) ? Device::cpu
                    : on_cpu == 0                       ? Device::gpu
                                                        : Device::hybrid;
    monitor_.conclude(report);
    return std::move(result_);
  }

 private:
  std::vector<Ability> abilities() const {
    std::vector<Ability> list;
    list.reserve(tasks_.list.size());
    for (const TaskRecord& task : tasks_.list) list.push_back(ability_of(context_, task));
    return list;
  }

  bool has(Ability ability) const { return std::ranges::find(abilities_, ability) != abilities_.end(); }

  void start() {
    std::string& reason = result_.report.reason;
    reason = "it was asked for";
    if (context_.device() == Device::cpu) return;
    const bool has_gpu_work = has(Ability::accelerator) || has(Ability::either);
    if (!is_automatic_ || has(Ability::accelerator) || has_gpu_data_) {
      placer_.use_accelerators(static_cast<int>(runtime_.all_accelerators().size()));
      if (is_automatic_) reason = placed_by_time;
      if (!is_automatic_ && !has_gpu_work && !tasks_.list.empty()) {
        throw DeviceError(std::string("in every task, ") + why_no_accelerator_body(runtime_));
      }
    } else if (has_gpu_work) {
      undecided_ = true;
      reason = fmt::format("a GPU would not make up for the {} that it takes to start",
                           duration(runtime_.start_seconds()));
    } else {
      reason = std::string("in every task, ") + why_no_accelerator_body(runtime_);
    }
  }

  // Looking at every task takes a while, so it is done ever more rarely.
  bool wants_gpu() {
    if (!undecided_) return false;
    if (!runtime_.accelerators_ready()) {
      if (monitor_.seconds() < next_look_) return false;
      const double saving = placer_.gpu_saving();
      most_saving_ = std::max(most_saving_, saving);
      next_look_ = 1.25 * monitor_.seconds();
      if (saving <= runtime_.start_seconds()) return false;
    }
    undecided_ = false;
    return has_asked_ = true;
  }

  std::string outcome_of_asking() const {
    if (!runtime_.accelerators_ready()) return "the CPU finished while CUDA was starting";
    const auto& [gpus, why_none] = runtime_.accelerators();
    return gpus.empty() ? "no usable GPU: " + why_none : placed_by_time;
  }

  std::optional<DeviceError> execute(std::function<bool()> wants_accelerators) {
    return Executor(runtime_, monitor_, tasks_, store_, placer_, result_, std::move(wants_accelerators))
        .run();
  }

  // Makes again, on the CPU, the values that only the accelerators held.
  void recover(const DeviceError& failure) {
    if (!recoverable_) throw DeviceError(failure);
    const std::vector<Id> lost = store_.abandon_accelerators();
    for (Id task = 0; task < abilities_.size(); ++task) {
      if (abilities_[task] != Ability::accelerator) continue;
      if (!placer_.is_finished(task) || std::ranges::binary_search(lost, task)) throw DeviceError(failure);
    }
    result_.report.notes.push_back(fallback_note(failure));
    placer_.use_accelerators(0);
    placer_.recall();
    for (const Id task : lost) run_again(task);
  }

  // The task then counts as the CPU's.
  void run_again(Id task) {
    TaskReport& record = result_.tasks[task];
    add_part(result_.report, {record.kind, record.index, "", -1});
    record = {DeviceKind::cpu, 0, monitor_.seconds()};
    const Store::Binding binding = store_.bind_again(task);
    DeviceReport part = runtime_.cpu().empty_report();
    part.work = 1;
    part.busy_seconds =
        Executor::run_body(runtime_, monitor_, tasks_.list[task], binding, false) / runtime_.cpu().threads();
    store_.finish_again(binding);
    add_part(result_.report, part);
    record.end_seconds = monitor_.seconds();
  }

  static constexpr const char* placed_by_time = "each task went where it should finish first";

  const Context& context_;
  Runtime& runtime_;
  const Tasks& tasks_;
  const std::vector<Ability> abilities_;
  const bool has_gpu_data_, is_automatic_, recoverable_;
  Monitor monitor_;
  Store store_;
  Placer placer_;
  GraphResult result_;
  bool undecided_ = false;  // whether to use a GPU
  bool has_asked_ = false;  // for one, along the way
  double next_look_ = 0;
  double most_saving_ = 0;
};

}  // namespace

GraphResult run_graph(const Context& context, const Tasks& tasks) {
  const Apart apart(context);
  return GraphRun(context, tasks).run();
}

}  // namespace yoke::detail
