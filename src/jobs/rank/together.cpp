// Whoever extends a slab of nodes needs the other's records of it, so this is no shared work, whose inputs
// all lie on the host. The CPU takes slabs from the front, and the GPU from the back, until they meet.
#include "jobs/rank/together.hpp"

#include <algorithm>

#include "jobs/rank/cpu.hpp"

namespace yoke::detail::ranking {
namespace {

constexpr Index most_slab_bytes = Index{16} << 20, least_slabs = 8;
constexpr Index gpu_slabs = 3;  // one that goes, one in use, and one that comes

}  // namespace

template <class T>
void extend_together(Steps& steps, const List<T>& cpu, const List<T>& gpu, View<const T> firsts) {
  constexpr Index word = sizeof(T);
  const Index size = std::min(divide_up(cpu.size, least_slabs), most_slab_bytes / word);
  const auto nodes_of = [&](Index slab) {
    return Interval{slab * size, std::min<Index>((slab + 1) * size, cpu.size)};
  };
  Index front = 0, back = divide_up(cpu.size, size);

  const T* const firsts_there = steps.placed(firsts, steps.gpu()).data;
  T* const there = steps.allocate<T>(gpu_slabs * size, steps.gpu()).data;
  const auto give_to_gpu = [&](Index slab) {
    const Interval nodes = nodes_of(slab);
    T* const others = there + slab % gpu_slabs * size;
    steps.channel().upload({others, cpu.words + nodes.first, nodes.size() * word});
    steps.on_gpu(
        "extend", nodes.size(),
        [&](Stream stream) { OnGpu<T>::launch_extension(gpu, nodes, others, firsts_there, stream); },
        [=] { OnCpu<T>::extend(gpu, nodes, others, firsts_there, {}); });
    steps.channel().download({cpu.words + nodes.first, gpu.words + nodes.first, nodes.size() * word});
    steps.channel().submit();
  };

  // The CPU's next slab travels while it uses one, in a channel where it does not wait for the GPU's kernels.
  T* const here = steps.allocate_page_locked<T>(2 * size).data;
  Steps fetching(steps.context().with_progress({}), "rank records", "nodes", cpu.size, steps.gpu());
  const auto send_for = [&](Index slab) {
    fetching.channel().download(
        {here + slab % 2 * size, gpu.words + slab * size, nodes_of(slab).size() * word});
    fetching.channel().submit();
  };

  send_for(front++);
  for (Index slab = 0; slab < front; ++slab) {
    while (steps.channel().try_retire()) {
    }
    while (front < back && steps.channel().batches_in_flight() < gpu_slabs) give_to_gpu(--back);
    if (front < back) send_for(front++);
    fetching.wait_for_all_but(front - slab - 1);
    OnCpu<T>::extend(cpu, nodes_of(slab), here + slab % 2 * size, firsts.data, steps.threads("extend"));
  }
  steps.add(fetching.finish());
  steps.wait();
}

template void extend_together(Steps&, const List<std::int32_t>&, const List<std::int32_t>&,
                              View<const std::int32_t>);
template void extend_together(Steps&, const List<std::int64_t>&, const List<std::int64_t>&,
                              View<const std::int64_t>);

}  // namespace yoke::detail::ranking
