#include "workloads/apsp.hpp"

#include "runtime/share/manner.hpp"
#include "yoke/runtime/each_item.hpp"

namespace yoke::bench {

// An item is a cell. Those of row and column `via` never change, so the items may run in any order.
struct ThroughVertex {
  int* distances;
  unsigned size, via;

  YOKE_HD void operator()(Index cell) const {
    const unsigned from = static_cast<unsigned>(cell) / size, to = static_cast<unsigned>(cell) % size;
    const int through = distances[from * size + via] + distances[via * size + to];
    if (through < distances[cell]) distances[cell] = through;
  }
};

struct Replacing {
  const int* from;
  int* to;
  int before, after;

  YOKE_HD void operator()(Index cell) const { to[cell] = from[cell] == before ? after : from[cell]; }
};

namespace {

class LoopedApsp final : public ApspWorkload<int> {
 public:
  explicit LoopedApsp(const Setup& setup) : ApspWorkload(setup), first_(setup, first_distances()) {}

  Report run(const Context& on) override {
    const Index cells = size * size;
    Bodies<const int, int> bodies;
    bodies.cpu = [&](Chunk /*all*/, auto from, auto to) {
      std::copy_n(from.data, cells, to.data);
      for (Index via = 0; via < size; ++via) {
        on.parallel().for_ranges(
            size, 16, [&](Index first, Index end) { relax_rows(to.data, size, via, {first, end}); });
      }
      std::replace(to.data, to.data + cells, far, no_route<int>);
    };
    if (Bodies<>(each_item(ThroughVertex{})).gpu) {
      bodies.gpu = [&](Chunk all, auto from, auto to) {
        const auto launch = [&](auto rule) { Bodies<>(each_item(rule)).gpu(all); };
        launch(Replacing{from.data, to.data, far, far});
        for (unsigned via = 0; via < size; ++via)
          launch(ThroughVertex{to.data, static_cast<unsigned>(size), via});
        launch(Replacing{to.data, to.data, far, no_route<int>});
      };
    }
    return detail::share(on, {.name = "triple loop", .items = cells, .grain = cells}, {.is_brief = true},
                         uses(reads(first_.view()), writes(out.view())), bodies);
  }

 private:
  YOKE_BENCH_CLONES static void relax_rows(int* distances, Index size, Index via, Interval rows) {
    for (Index from = rows.first; from < rows.end; ++from) {
      if (from == via) continue;
      int* row = distances + from * size;
      const int first = row[via];
      for (Index to = 0; to < size; ++to) row[to] = std::min(row[to], first + distances[via * size + to]);
    }
  }

  Placed<int> first_;
};

}  // namespace

std::unique_ptr<Workload> integer_apsp(const Setup& setup) {
  return std::make_unique<ApspWorkload<int>>(setup);
}
std::unique_ptr<Workload> float_apsp(const Setup& setup) {
  return std::make_unique<ApspWorkload<float>>(setup);
}
std::unique_ptr<Workload> double_apsp(const Setup& setup) {
  return std::make_unique<ApspWorkload<double>>(setup);
}

std::unique_ptr<Workload> looped_apsp(const Setup& setup) {
  if (setup.rows >= 1 << 16) throw Error("the triple loop takes fewer than 65536 vertices");
  return std::make_unique<LoopedApsp>(setup);
}

}  // namespace yoke::bench
