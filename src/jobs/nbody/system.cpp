#include "jobs/nbody/system.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace yoke::detail::gravitation {
namespace {

constexpr double seconds_between_questions = 0.5;
constexpr double launch_seconds = 4e-5, exchange_seconds = 1e-4;  // for each sum

Index as_work(double interactions) { return static_cast<Index>(std::min(interactions, 4e18)); }

// Some bodies of each of `planes` planes.
template <class T>
Copy part_of(T* to, const T* from, Interval bodies, Index planes, Index stride) {
  constexpr Index bytes = sizeof(T);
  return {to + bodies.first, from + bodies.first, bodies.size() * bytes, planes,
          stride * bytes,    stride * bytes};
}

Costs costs_of_one(Sum sum, Index count, int dimensions, int value_bytes) {
  const double effort =
      pairs_in(sum, {0, count}, count) * value_bytes / 4 * (sum == Sum::both_ways ? 1.3 : 1);
  const Index bytes = count * (1 + 2 * dimensions) * value_bytes;
  return {fmt::format("nbody {} of {} bytes in {}-D", static_cast<int>(sum), value_bytes, dimensions),
          count,
          3.5e-10 * effort,
          6e-11 * effort,
          bytes,
          bytes,
          false};
}

}  // namespace

Costs costs_of(const Context& context, Sum sum, Index count, int dimensions, int value_bytes, Index sums) {
  Costs costs = costs_of_one(sum, count, dimensions, value_bytes);
  const double cpu_seconds = costs.thread_seconds / context.threads();
  costs.unshared_part = exchange_seconds / std::max(cpu_seconds, exchange_seconds);
  costs.thread_seconds = (costs.thread_seconds + 3e-7) * static_cast<double>(sums);
  costs.processor_seconds += launch_seconds * context.runtime().presumed_processors();
  costs.processor_seconds *= static_cast<double>(sums);
  return costs;
}

template <class T>
System<T>::System(Steps& steps, const Units<T>& units, const Particles<T>& bodies)
    : steps_(steps), units_(units), host_(units.field()) {
  const auto on_host = [&]<class Value>(Value*& values, Index size) {
    values = (steps.uses_gpu() ? steps.allocate_page_locked<Value>(size)
                               : steps.allocate<Value>(size, Location::host()))
                 .data;
  };
  const Index sums = host_.dimensions * host_.stride;
  on_host(host_.planes, host_.values());
  units.pack(bodies, host_);
  if (steps.uses_gpu()) {
    gpu_.emplace(steps, host_);
    on_host(gpu_sums_here_, sums);
  }
  if (steps.uses_cpu() && (!gpu_ || host_.count > 1)) {
    on_host(host_.sums, sums);
    cpu_.emplace(steps, host_);
    if (gpu_) cpu_sums_there_ = steps.allocate<double>(sums, steps.gpu()).data;
  }
}

template <class T>
void System<T>::sum(Sum sum) {
  const Index count = host_.count;
  sum_ = sum;
  if (cpu_ && gpu_) {
    share(sum);
  } else if (gpu_) {
    cut_ = count;
    gpu_->start(sum, {0, count});
    gpu_->finish();
  } else {
    cpu_->sum(sum, {0, count}, {});
  }
  const int interactions = sum == Sum::one_way ? 1 : sum == Sum::both_ways ? 2 : 0;
  gpu_work_ += interactions * pairs_in(sum, {0, cut_}, count);
  cpu_work_ += interactions * pairs_in(sum, {cut_, count}, count);
}

template <class T>
void System<T>::share(Sum sum) {
  const Index count = host_.count;
  const Costs costs = costs_of_one(sum, count, host_.dimensions, sizeof(T));
  const int threads = steps_.context().threads(), processors = steps_.device().info().processors;
  Balance balance(steps_.context(), costs.job, count, costs.thread_seconds / threads,
                  costs.processor_seconds / processors);
  cut_ = cut_for(sum, balance.gpu_part());

  const Interval seen{sum == Sum::one_way ? 0 : cut_ / column_unit * column_unit, count};
  steps_.channel().download(
      part_of(host_.positions(0), gpu_->field().positions(0), seen, host_.dimensions, host_.stride));
  steps_.wait();

  const double gpu_before = steps_.gpu_seconds();
  gpu_->start(sum, {0, cut_});
  gpu_->tend();
  const Stopwatch stopwatch;
  cpu_->sum(sum, {cut_, count}, [this] { gpu_->tend(); });
  const double cpu_seconds = stopwatch.seconds();
  gpu_->finish();
  steps_.wait();
  balance.learn(pairs_in(sum, {0, cut_}, count) / pairs_in(sum, {0, count}, count), cpu_seconds,
                steps_.gpu_seconds() - gpu_before);
}

// Both get a pair if there are two. A part of a block takes the GPU as long as a whole one.
template <class T>
Index System<T>::cut_for(Sum sum, double gpu_part) const {
  const Index count = host_.count, height = gpu_tile_height(sizeof(T));
  const double rows = sum == Sum::one_way ? gpu_part : 1 - std::sqrt(1 - gpu_part);
  const Index most = std::max<Index>(count - (sum == Sum::one_way ? 1 : 2), 1);
  const Index cut = std::clamp<Index>(std::llround(rows * static_cast<double>(count)), 1, most);
  const Index whole = (cut + height / 2) / height * height;
  return std::abs(whole - cut) <= std::min(cut, most - cut) / 16 ? whole : cut;
}

template <class T>
Totals System<T>::totals_in(const double* gpu_sums, const double* cpu_sums) const {
  return {gpu_sums, cpu_sums, gpu_ && sum_ == Sum::both_ways ? host_.count : cut_, cut_, host_.stride};
}

template <class T>
void System<T>::move(Move move) {
  if (!gpu_) {
    move.totals = totals_in(nullptr, host_.sums);
    fault_ = std::min(fault_, cpu_->move(move));
    return;
  }
  if (cpu_)
    steps_.channel().upload(
        part_of(cpu_sums_there_, host_.sums, {cut_, host_.count}, host_.dimensions, host_.stride));
  move.totals = totals_in(gpu_->field().sums, cpu_sums_there_);
  gpu_->move(move);
}

template <class T>
Fault System<T>::known_fault() {
  return gpu_ && steps_.monitor().seconds() > asked_seconds_ + seconds_between_questions ? fault() : fault_;
}

template <class T>
Fault System<T>::fault() {
  if (gpu_) {
    fault_ = gpu_->fault();
    asked_seconds_ = steps_.monitor().seconds();
  }
  return fault_;
}

template <class T>
Totals System<T>::totals() {
  const Totals totals = totals_in(gpu_sums_here_, host_.sums);
  if (gpu_) {
    steps_.channel().download(part_of(gpu_sums_here_, gpu_->field().sums, {0, totals.first_end},
                                      components(sum_, host_.dimensions), host_.stride));
    steps_.wait();
  }
  return totals;
}

template <class T>
void System<T>::read(Particles<T>& bodies) {
  const Index values = 2 * host_.dimensions * host_.stride;
  if (gpu_)
    steps_.deliver<T>({gpu_->field().positions(0), values, steps_.gpu()}, {host_.positions(0), values});
  units_.unpack(host_, bodies);
}

template <class T>
Report System<T>::finish() {
  return steps_.finish(as_work(cpu_work_), as_work(gpu_work_));
}

template class System<float>;
template class System<double>;

}  // namespace yoke::detail::gravitation
