// What `apsp` and its baseline are timed on.
#pragma once

#include <algorithm>

#include "workloads/large.hpp"
#include "workloads/sparse.hpp"
#include "yoke/jobs/apsp.hpp"

namespace yoke::bench {

template <class T>
class ApspWorkload : public Workload {
 public:
  /// Greater than any distance, and safe to add to itself.
  static constexpr T far = std::is_integral_v<T> ? no_route<T> / 2 : no_route<T>;

  explicit ApspWorkload(const Setup& setup)
      : context(setup.context),
        size(setup.rows),
        out(setup, room(size)),
        graph(setup, uniform(context, size, setup.columns), std::is_integral_v<T> ? 800 : 1) {}

  std::optional<Index> cell_count() const override { return size * size * size; }
  Index most_plain_cells() const override { return Index{1} << 33; }
  double take_answer() override { return take_digest(context, out); }

  Report run(const Context& on) override {
    return apsp<T>(on, graph.view(), {out.view().data, size, size, out.view().location}).report;
  }

  void run_plain() override {
    out.host() = first_distances();
    triple_loop(out.host().data(), size);
    std::ranges::replace(out.host(), far, no_route<T>);
    out.hold();
  }

  /// One run's, once each row is seen to be the best of its vertex's arcs and their ends' rows. With positive
  /// weights, only the true distances are so.
  std::optional<double> other_answer(const Context& on) override {
    ApspWorkload::run(on);
    out.pull(context);
    const SparseView<T> arcs = graph.host();
    context.parallel().for_each(size, [&, rows = out.host().data()](Index from) {
      std::vector<T> best(static_cast<std::size_t>(size), no_route<T>);
      for (Index arc = arcs.starts.data[from]; arc < arcs.starts.data[from + 1]; ++arc) {
        const T weight = arcs.values.data[arc];
        std::transform(
            best.begin(), best.end(), rows + arcs.indices.data[arc] * size, best.begin(),
            [=](T own, T onward) { return onward == no_route<T> ? own : std::min<T>(own, weight + onward); });
      }
      best.data()[from] = 0;
      if (!std::equal(best.begin(), best.end(), rows + from * size)) throw Error("apsp's result is wrong");
    });
    return take_answer();
  }

 protected:
  std::vector<T> first_distances() {
    std::vector<T> distances(static_cast<std::size_t>(size * size), far);
    const SparseView<T> arcs = graph.host();
    for (Index from = 0; from < size; ++from) {
      for (Index arc = arcs.starts.data[from]; arc < arcs.starts.data[from + 1]; ++arc)
        distances.data()[from * size + arcs.indices.data[arc]] = arcs.values.data[arc];
      distances.data()[from * size + from] = 0;
    }
    return distances;
  }

  Context context;
  Index size;
  Placed<T> out;
  PlacedMatrix<T> graph;

 private:
  static std::vector<T> room(Index size) {
    room_for_distances<T>(size);  // which refuses a size that would not fit
    return std::vector<T>(static_cast<std::size_t>(size * size));
  }

  YOKE_BENCH_CLONES static void triple_loop(T* distances, Index size) {
    for (Index via = 0; via < size; ++via) {
      for (T* row = distances; row < distances + size * size; row += size) {
        const T first = row[via];
        for (Index to = 0; to < size; ++to)
          row[to] = std::min<T>(row[to], first + distances[via * size + to]);
      }
    }
  }
};

}  // namespace yoke::bench
