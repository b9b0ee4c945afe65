#include "jobs/slabs/slabs.hpp"

#include <algorithm>
#include <cmath>

#include "jobs/slabs/model.hpp"
#include "runtime/ranks/collectives.hpp"

namespace yoke::detail::slabs {
namespace {

constexpr Index parcel_bytes = Index{32} << 20;
constexpr double burst_seconds = 0.04;  // between looks at the progress and the balance
constexpr Index most_burst_steps = 1000;
constexpr double least_tallied_seconds = 0.01;
constexpr Index least_tallied_steps = 3;
constexpr double least_gain = 0.02;  // for which the border moves

Balance balance_for(const Context& context, const Stencil& stencil) {
  const StepModel model(context, stencil);
  return {context, stencil.variant, model.cells, model.cpu_seconds, model.gpu_seconds};
}

}  // namespace

Copy Layered::packing(Interval layers, void* packed) const {
  const char* first = static_cast<const char*>(data) + layers.first * layer_pitch;
  if (runs == 1) return {packed, first, run_bytes, layers.size(), run_bytes, layer_pitch};
  const Index width = layers.size() * run_bytes;
  return {packed, first, width, runs, width, run_pitch};
}

Copy Layered::unpacking(Interval layers, const void* packed) const {
  const Copy back = packing(layers, nullptr);
  return {const_cast<void*>(back.from), packed, back.width, back.rows, back.from_pitch, back.to_pitch};
}

Slabs::Slabs(const Context& context, Stencil stencil, Index total, Location home)
    : stencil_(std::move(stencil)),
      steps_(context, stencil_.name, "steps", total, home),
      balance_(balance_for(context, stencil_)),
      stepper_(steps_, stencil_, balance_.gpu_part()) {}

char* Slabs::scratch(Location location, Index bytes) {
  View<char>& kept = location.is_host() ? host_scratch_ : gpu_scratch_;
  if (kept.size < bytes) kept = steps_.allocate<char>(bytes, location);
  return kept.data;
}

void Slabs::each_parcel(Index scratch_bytes, const std::function<void(const Parcel&)>& visit) {
  const Index most = scratch_bytes > 0 ? std::max<Index>(parcel_bytes / scratch_bytes, 1) : stencil_.layers;
  for (const Side* side : stepper_.sides()) {
    for (Interval rest = side->layers(); !rest.empty(); rest.first += most) {
      const Interval layers = overlap(rest, {rest.first, rest.first + most});
      visit({*side, layers, side->at(stepper_.grid(), layers.first),
             scratch(side->location(), layers.size() * scratch_bytes)});
    }
  }
}

void Slabs::apply(const Parcel& parcel, const Kernel& kernel, bool measures) {
  Pass pass = parcel.side.pass(stepper_.grid(), parcel.layers);
  pass.to = const_cast<void*>(pass.from);
  stepper_.apply(parcel.side, kernel, pass, measures);
}

void Slabs::copy(const Copy& copy, Location to, Location from) {
  steps_.wait();
  Report report;
  copy_and_wait(steps_.context().runtime(), monitor(), copy, to, from, report);
  steps_.add(report);
}

Gauge Slabs::load(Index scratch_bytes, const std::function<void(const Parcel&)>& write) {
  each_parcel(scratch_bytes, write);
  stepper_.exchange();
  return gauge_of_all();
}

void Slabs::collect(const Layered& array, const std::function<void(const Parcel&)>& pack) {
  const Ranks& ranks = steps_.context().ranks();
  const std::vector<char> wants = all_gather<char>(ranks, monitor(), array.data != nullptr ? 1 : 0);
  if (std::ranges::count(wants, 1) == 0) return;
  std::vector<int> others;
  for (int rank = 0; rank < ranks.count(); ++rank) {
    if (rank != ranks.rank() && wants[static_cast<std::size_t>(rank)] != 0) others.push_back(rank);
  }
  const auto hand_out = [&](const Parcel& parcel) {
    pack(parcel);
    if (array.data != nullptr)
      copy(array.unpacking(parcel.layers, parcel.scratch), array.location, parcel.side.location());
    if (!others.empty()) send_parcel(parcel, parcel.layers.size() * array.layer_bytes(), others);
  };
  for (int owner = 0; owner < ranks.count(); ++owner) {
    if (owner == ranks.rank()) each_parcel(array.layer_bytes(), hand_out);
    if (owner != ranks.rank() && array.data != nullptr) receive_parcels(array, owner);
  }
}

void Slabs::send_parcel(const Parcel& parcel, Index bytes, const std::vector<int>& others) {
  char* here = scratch(Location::host(), bytes);
  const Location location = parcel.side.location();
  if (!location.is_host()) copy({here, parcel.scratch, bytes}, Location::host(), location);
  Network& network = steps_.context().ranks().network();
  std::vector<std::unique_ptr<Transfer>> transfers;
  for (const int other : others) {
    transfers.push_back(network.send(other, Tag::gathered, &parcel.layers, sizeof(Interval)));
    transfers.push_back(network.send(other, Tag::gathered, here, bytes));
  }
  for (const auto& transfer : transfers) wait_for(*transfer, monitor());
}

void Slabs::receive_parcels(const Layered& array, int owner) {
  const Ranks& ranks = steps_.context().ranks();
  for (Index left = slab_of(stencil_, owner, ranks.count()).size(); left > 0;) {
    Interval layers;
    wait_for(*ranks.network().receive(owner, Tag::gathered, &layers, sizeof layers), monitor());
    const Index bytes = layers.size() * array.layer_bytes();
    char* here = scratch(Location::host(), bytes);
    wait_for(*ranks.network().receive(owner, Tag::gathered, here, bytes), monitor());
    copy(array.unpacking(layers, here), array.location, Location::host());
    left -= layers.size();
  }
}

Gauge Slabs::gauge_of_all() {
  return std::ranges::max(all_gather(steps_.context().ranks(), monitor(), stepper_.take_gauge()));
}

Gauge Slabs::advance(Index count, double progress) {
  const Stopwatch whole;
  Gauge gauge = 0;
  while (count > 0) {
    const Stopwatch stopwatch;
    const Index burst = std::min(count, burst_);
    count -= burst;
    const double gpu_before = steps_.gpu_seconds();
    tally_.cpu_seconds += stepper_.advance(burst, count == 0);
    if (count == 0) {
      gauge = gauge_of_all();
    } else {
      steps_.wait();
    }
    tally_.gpu_seconds += steps_.gpu_seconds() - gpu_before;
    tally_.steps += burst;
    cpu_work_ += burst * stepper_.cpu_layers() * stencil_.cells_in_layer();
    gpu_work_ += burst * stepper_.gpu_layers() * stencil_.cells_in_layer();
    const double fitting = burst_seconds * static_cast<double>(burst) / std::max(stopwatch.seconds(), 1e-6);
    burst_ = std::clamp<Index>(std::llround(fitting), 1, std::min(4 * burst_, most_burst_steps));
    rebalance();
    monitor().advance_by(progress * static_cast<double>(burst));
  }
  step_seconds_ += whole.seconds();
  return gauge;
}

// The first steps load the kernels and wake the threads, so they do not count.
void Slabs::rebalance() {
  const auto cpu_layers = static_cast<double>(stepper_.cpu_layers());
  const auto gpu_layers = static_cast<double>(stepper_.gpu_layers());
  if (std::exchange(is_settling_, false) || cpu_layers == 0 || gpu_layers == 0) tally_ = {};
  const double taken = std::max(tally_.cpu_seconds, tally_.gpu_seconds);
  if (tally_.steps < least_tallied_steps || taken < least_tallied_seconds) return;
  const Tally tally = std::exchange(tally_, {});
  const double all = cpu_layers + gpu_layers, steps = static_cast<double>(tally.steps);
  balance_.learn(gpu_layers / all, tally.cpu_seconds / steps, tally.gpu_seconds / steps);

  const double cpu_each = tally.cpu_seconds / cpu_layers, gpu_each = tally.gpu_seconds / gpu_layers;
  const Index wanted = stepper_.gpu_layers_for(cpu_each / (cpu_each + gpu_each));
  const auto share = static_cast<double>(wanted);
  if (std::max((all - share) * cpu_each, share * gpu_each) < (1 - least_gain) * taken)
    stepper_.give_gpu(wanted);
}

Report Slabs::finish() { return steps_.finish(cpu_work_, gpu_work_); }

}  // namespace yoke::detail::slabs
