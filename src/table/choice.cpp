#include "table/choice.hpp"

#include <algorithm>
#include <ranges>

#include "table/call_model.hpp"
#include "table/execute.hpp"

namespace yoke::detail {
namespace {

constexpr Index fewest_probed_cells = Index{1} << 22;
constexpr Index probe_cells = Index{1} << 17;
constexpr Index most_probe_columns = 2048;  // of ranges
constexpr Index sample_fraction = 32;
constexpr double least_sampled_seconds = 0.02;

Location home_of(const Problem& problem) {
  for (const Part part : all_parts | std::views::reverse) {
    if (const Operand& operand = operand_of(problem, part); operand && !operand.location.is_host())
      return operand.location;
  }
  return Location::host();
}

}  // namespace

std::string why_no_gpu_kernels(const Kernels& kernels) {
  if (!kernels.why_no_cuda.empty()) return kernels.why_no_cuda;
  return is_built_with_cuda() ? "the recurrence was not compiled by nvcc, so it has no GPU kernels"
                              : "this yoke was built without CUDA";
}

Chooser::Chooser(const Context& context, const Problem& problem)
    : context_(context),
      runtime_(context.runtime()),
      problem_(problem),
      model_(runtime_, problem),
      home_(home_of(problem)) {}

Choice Chooser::choose(Device wanted) {
  if (context_.schedule() == Schedule::fronts && problem_.kernels->cpu_fronts[0].entry == nullptr) {
    throw Error("the fronts schedule has no bands, and no neighbours beyond the nearest: use strips");
  }
  if (wanted == Device::gpu || wanted == Device::hybrid) {
    runtime_.owner(home_.is_host() ? Location::gpu() : home_);
    if (!has_gpu_kernels()) throw DeviceError(why_no_gpu_kernels(*problem_.kernels));
  }
  Decision decision = wanted == Device::automatic ? automatic() : Decision{wanted, "it was asked for"};
  Choice choice{decision.device, std::move(decision.reason), workers(decision.device)};
  if (context_.schedule() == Schedule::strips) measure_paces(choice.workers);
  return choice;
}

// Times of runs with given phases, or with data on a GPU, say nothing of the calls that `automatic` weighs.
void Chooser::learn(Device device, double seconds) const {
  const FrontsOptions& fronts = context_.settings().fronts;
  if (model_.is_tiny() || !home_.is_host() || fronts.t_switch || fronts.t_share) return;
  detail::learn(runtime_, forecast(), device, seconds);
}

Decision Chooser::automatic() {
  if (!home_.is_host()) {
    return has_gpu_kernels() ? Decision{Device::gpu, "the data is on the GPU"}
                             : Decision{Device::cpu, why_no_gpu_kernels(*problem_.kernels)};
  }
  if (model_.is_tiny()) return {Device::cpu, "the CPU finishes before a GPU could start"};
  if (!has_gpu_kernels()) return {Device::cpu, why_no_gpu_kernels(*problem_.kernels)};
  Forecast times = forecast();
  times.cpu_pace = cpu_pace();
  return decide(runtime_, times);
}

bool Chooser::has_gpu_kernels() const {
  return runtime_.uses_test_devices() || !problem_.kernels->cuda.empty();
}

Forecast Chooser::forecast() const {
  const Schedule schedule = context_.schedule();
  const bool staged = model_.first_accelerator().pageable;
  return {std::string(to_string(schedule)) + (staged ? ", staged: " : ": ") + problem_.kernels->signature,
          SizeClass::of(problem_.rows, problem_.columns),
          [this](Device device) { return call_seconds(context_, model_, device); }};
}

std::vector<Worker> Chooser::workers(Device device) const {
  std::vector<Worker> list;
  if (device != Device::gpu) list.push_back(model_.worker(Location::host()));
  if (device == Device::cpu) return list;
  const bool takes_all = context_.schedule() == Schedule::strips &&
                         (device == Device::hybrid || (home_.is_host() && is_worth_several_gpus(model_)));
  for (const Location location :
       takes_all ? runtime_.all_accelerators() : std::vector{home_.is_host() ? Location::gpu() : home_}) {
    list.push_back(model_.worker(location));
  }
  return list;
}

// A rule may be far heavier than the model's. One thread's time for a small corner tells, once for each
// kernel.
double Chooser::cpu_pace() const {
  if (const auto known = model_.probed_pace()) return *known;
  if (problem_.rows * problem_.columns < fewest_probed_cells) return 1;
  const Worker cpu = model_.worker(Location::host());
  const Index rows =
      std::min<Index>(problem_.rows, problem_.kernels->in_strips ? model_.kernel(cpu, 0).height
                                                                 : probe_cells / most_probe_columns);
  const Index columns =
      std::min(problem_.columns, problem_.kernels->in_strips ? probe_cells / rows : most_probe_columns);
  for (int run = 0; run < 2; ++run) {
    const double busy = sample(context_, problem_, rows, columns, {cpu}).devices.front().busy_seconds;
    model_.learn_probe(busy * cpu.processors / thread_seconds(model_, rows, columns));
  }
  return model_.probed_pace().value_or(1);
}

// Before the first large shared run of a kernel, times its devices on a corner of the table.
void Chooser::measure_paces(std::vector<Worker>& workers) const {
  if (workers.size() == 1 || problem_.band || std::ranges::all_of(workers, &Worker::is_measured) ||
      model_.seconds(workers.front(), problem_.rows, problem_.columns) < least_sampled_seconds) {
    return;
  }
  const bool cuts_columns = problem_.kernels->in_strips && problem_.columns >= problem_.rows;
  sample(context_, problem_, divide_up(problem_.rows, cuts_columns ? 1 : sample_fraction),
         divide_up(problem_.columns, cuts_columns ? sample_fraction : 1), workers);
  for (Worker& worker : workers) worker = model_.worker(worker.location);
}

}  // namespace yoke::detail
