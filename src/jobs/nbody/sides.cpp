#include "jobs/nbody/sides.hpp"

#include <algorithm>

namespace yoke::detail::gravitation {
namespace {

constexpr double pairs_for_a_thread = 32'768;  // fewer are done before it has woken
constexpr Index bodies_at_once = 1024;
constexpr Index most_batches = 3;
constexpr double load_of_a_launch = 1.0 / 64;

}  // namespace

void Assignment::set(Sum wanted, Interval own_rows, Index count, int dimensions) {
  if (wanted == sum && own_rows.first == rows.first && own_rows.end == rows.end) return;
  sum = wanted;
  rows = own_rows;
  bodies = count;
  all_pairs = std::max(pairs_of({0, count}), 1.0);
  passes = plan(shape, sum, rows, count, dimensions);
}

template <class T>
CpuSide<T>::CpuSide(Steps& steps, const Field<T>& field)
    : steps_(steps),
      pairs_(steps.threads("pairs")),
      bodies_(steps.threads("bodies")),
      work_{cpu_shape()},
      field_(field) {
  field_.partials =
      steps.allocate<T>(room_for(work_.shape, field.count, field.dimensions), Location::host()).data;
}

template <class T>
void CpuSide<T>::sum(Sum sum, Interval rows, const std::function<void()>& between_tiles) {
  work_.set(sum, rows, field_.count, field_.dimensions);
  const Isa isa = steps_.context().isa();
  for (const Pass& pass : work_.passes) {
    const Index chunks = pass.chunks(), tiles = pass.blocks() * chunks;
    const double pairs = work_.pairs_of(pass.rows);
    std::atomic<Index> ticket = 0;
    pairs_.for_each(std::min<Index>(pairs_.threads(), Index(pairs / pairs_for_a_thread) + 1),
                    [&](Index /*taker*/) {
                      for (Index tile = ticket++; tile < tiles; tile = ticket++) {
                        OnCpu<T>::sum_tile(isa, field_, pass, tile / chunks, tile % chunks);
                        steps_.monitor().advance_by(pairs / work_.all_pairs / static_cast<double>(tiles));
                        if (between_tiles) between_tiles();
                      }
                    });
    const Interval bodies = pass.bodies(field_.count);
    bodies_.for_ranges(bodies.size(), bodies_at_once, [&](Index first, Index end) {
      OnCpu<T>::gather(field_, pass, {bodies.first + first, bodies.first + end});
    });
  }
}

template <class T>
Fault CpuSide<T>::move(const Move& move) {
  Fault fault = no_fault;
  std::mutex mutex;
  bodies_.for_ranges(field_.count, bodies_at_once, [&](Index first, Index end) {
    const Fault own = OnCpu<T>::move(field_, move, {first, end});
    if (own == no_fault) return;
    const std::scoped_lock lock(mutex);
    fault = std::min(fault, own);
  });
  return fault;
}

template <class T>
GpuSide<T>::GpuSide(Steps& steps, const Field<T>& host)
    : steps_(steps),
      work_{gpu_shape(steps.device().info().processors, sizeof(T))},
      field_(host),
      fault_(steps.allocate<Fault>(1, steps.gpu())),
      fault_here_(steps.allocate_page_locked<Fault>(1)) {
  const Location gpu = steps.gpu();
  field_.sums = steps.allocate<double>(host.dimensions * host.stride, gpu).data;
  field_.planes = const_cast<T*>(steps.placed<T>({host.planes, host.values()}, gpu).data);
  constexpr Index spare = 2 * sizeof(T);  // it leaves as much again
  if (!steps.device().has_room(spare * room_for(work_.shape, host.count, host.dimensions)))
    work_.shape.most_partials = steps.device().available_memory() / spare;
  field_.partials = steps.allocate<T>(room_for(work_.shape, host.count, host.dimensions), gpu).data;
  *fault_here_.data = no_fault;
  steps.deliver<Fault>(fault_here_, fault_);
  steps.wait();  // a download would not wait for these
}

template <class T>
void GpuSide<T>::start(Sum sum, Interval rows) {
  work_.set(sum, rows, field_.count, field_.dimensions);
  queued_ = 0;
}

template <class T>
void GpuSide<T>::tend() {
  const std::unique_lock lock(tending_, std::try_to_lock);
  if (!lock || queued_ == work_.passes.size()) return;
  Channel& channel = steps_.channel();
  while (channel.try_retire()) {
  }
  while (queued_ < work_.passes.size() && channel.batches_in_flight() < most_batches)
    queue(work_.passes[queued_++]);
  // The batch's end is then the sum's, which times it.
  if (queued_ == work_.passes.size()) add_load(1);
}

template <class T>
void GpuSide<T>::finish() {
  while (queued_ < work_.passes.size()) {
    steps_.wait_for_all_but(most_batches - 1);
    queue(work_.passes[queued_++]);
  }
}

template <class T>
void GpuSide<T>::queue(const Pass& pass) {
  const auto stand_in = [field = field_, pass, isa = steps_.context().isa()] {
    for (Index tile = 0; tile < pass.blocks() * pass.chunks(); ++tile)
      OnCpu<T>::sum_tile(isa, field, pass, tile / pass.chunks(), tile % pass.chunks());
    OnCpu<T>::gather(field, pass, pass.bodies(field.count));
  };
  steps_.on_gpu(
      "pairs", pass.rows.size(), [&](Stream stream) { OnGpu<T>::sum(field_, pass, stream); }, stand_in);
  const double pairs = work_.pairs_of(pass.rows);
  add_load(load_of_a_launch + pairs / work_.shape.most_pairs);
  steps_.monitor().advance_by(pairs / work_.all_pairs);
}

template <class T>
void GpuSide<T>::add_load(double load) {
  load_ += load;
  if (load_ < 1) return;
  steps_.channel().submit();
  load_ = 0;
}

template <class T>
void GpuSide<T>::move(const Move& move) {
  steps_.on_gpu(
      "bodies", field_.count, [&](Stream stream) { OnGpu<T>::move(field_, move, fault_.data, stream); },
      [field = field_, move, fault = fault_.data] {
        *fault = std::min(*fault, OnCpu<T>::move(field, move, {0, field.count}));
      });
}

template <class T>
Fault GpuSide<T>::fault() {
  steps_.deliver<Fault>(fault_, fault_here_);
  return *fault_here_.data;
}

template class CpuSide<float>;
template class CpuSide<double>;
template class GpuSide<float>;
template class GpuSide<double>;

}  // namespace yoke::detail::gravitation
