// The vertices are dealt to the CPU and the GPU, each of which joins its own vertices' edges in a forest over
// all vertices. At the end the CPU takes in the GPU's marks and links, which is where cross edges meet.
#include "yoke/jobs/components.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "jobs/arrays/choice.hpp"
#include "jobs/arrays/per_thread.hpp"
#include "jobs/components/cpu.hpp"
#include "jobs/sparse/operands.hpp"

namespace yoke {
namespace {

using namespace detail;
using namespace detail::joining;

constexpr const char* job = "components";

Rows all_rows(const SparsePattern& graph) {
  return {
      {0, graph.rows}, {{0, graph.rows + 1}, graph.starts.data}, {{0, graph.entries()}, graph.indices.data}};
}

// The GPU's forest, and its steps.
class GpuForest {
 public:
  GpuForest(Steps& steps, Index size, Vertex* parents)
      : steps_(steps),
        forest_{parents, steps.zeros_on_gpu<MarkWord>(mark_words(size)).data, static_cast<Vertex>(size)},
        totals_(steps.zeros_on_gpu<Totals>(1).data) {}

  void plant(Vertex anchor, const SparsePattern& graph) {
    steps_.on_gpu(
        "plant", forest_.size,
        [&](Stream stream) { launch_planting(forest_, anchor, all_rows(graph), totals_, stream); },
        [=, forest = forest_] {
          if (anchor < 0) check_starts(job, graph, {});
          joining::plant(forest, {});
          forest.mark(anchor < 0 ? anchor_of(all_rows(graph)) : anchor);
        });
  }

  void launch(const Rows& rows, Stream stream) const { launch_joining(forest_, rows, totals_, stream); }
  // A test device has two queues, and only one at a time may use the marks.
  auto stand_in() const {
    return [forest = forest_, totals = totals_, mutex = std::make_shared<std::mutex>()](const Rows& rows) {
      const std::scoped_lock lock(*mutex);
      if (!join(forest, rows)) totals->has_fault = 1;
    };
  }

  Totals label() {
    steps_.on_gpu(
        "label", forest_.size, [&](Stream stream) { launch_labelling(forest_, totals_, stream); },
        [forest = forest_, totals = totals_] {
          totals->count = relaxed::Counter(joining::label(forest, {}));
        });
    return steps_.fetch(totals_);
  }

  // Starts to bring the marks and to list the links.
  const MarkWord* start_export() {
    links_ = steps_.allocate<Link>(forest_.size, steps_.gpu()).data;
    steps_.on_gpu(
        "export", forest_.size, [&](Stream stream) { launch_export(forest_, links_, totals_, stream); },
        [forest = forest_, links = links_, totals = totals_] { export_links(forest, links, totals); });
    const View<MarkWord> marks = steps_.allocate_page_locked<MarkWord>(mark_words(forest_.size));
    steps_.channel().download({marks.data, forest_.marks, marks.size * Index{sizeof(MarkWord)}});
    return marks.data;
  }

  // Nothing if an index was out of range.
  std::optional<View<const Link>> finish_export() {
    const Totals totals = steps_.fetch(totals_);
    if (totals.has_fault != 0) return std::nullopt;
    // Page-locking is slow, so there are few sizes, and the pool soon has them all.
    View<Link> links = steps_.allocate_page_locked<Link>(static_cast<Index>(std::bit_ceil(totals.count)));
    links.size = static_cast<Index>(totals.count);
    steps_.deliver<Link>({links_, links.size, steps_.gpu()}, links);
    return links;
  }

 private:
  Steps& steps_;
  const Forest forest_;
  Totals* const totals_;
  Link* links_ = nullptr;
};

class Search {
 public:
  Search(const Context& context, const SparsePattern& graph, View<Vertex> labels, bool is_brief)
      : steps_(context, job, "vertices", graph.rows, home_of({raw_input(graph.starts), raw_input(labels)})),
        graph_(graph),
        labels_(labels),
        results_(steps_.room(labels, steps_.uses_cpu() ? Location::host() : steps_.gpu())),
        is_at_once_(is_brief && graph.location() == steps_.gpu()) {}

  ComponentsResult run() {
    if (steps_.uses_gpu()) gpu_.emplace(steps_, graph_.rows, steps_.room(results_, steps_.gpu()).data);
    is_at_once_ ? join_at_once() : share_rows();
    const Index count = steps_.uses_cpu() ? finish_on_cpu() : finish_on_gpu();
    steps_.deliver<Vertex>(results_, labels_);
    return {count, steps_.finish(0, is_at_once_ ? graph_.rows : 0)};
  }

 private:
  Forest forest_with(MarkWord* marks) const {
    return {results_.data, marks, static_cast<Vertex>(graph_.rows)};
  }

  void join_at_once() {
    const Rows rows = all_rows(graph_);
    gpu_->plant(-1, graph_);
    steps_.on_gpu(
        job, graph_.rows, [&](Stream stream) { gpu_->launch(rows, stream); },
        [rows, join = gpu_->stand_in()] { join(rows); });
  }

  void share_rows() {
    SparsePattern graph = graph_;
    graph.starts = steps_.placed(graph.starts, Location::host());
    if (steps_.uses_cpu()) graph.indices = steps_.placed(graph.indices, Location::host());
    check_starts(job, graph, steps_.threads("check"));
    const Vertex anchor = anchor_of(all_rows(graph));
    if (gpu_) gpu_->plant(anchor, graph);
    if (steps_.uses_cpu()) plant(forest_with(nullptr), steps_.threads("plant"));
    steps_.wait();

    const auto on_cpu = [&](Chunk chunk, Slice<const Index> starts, Slice<const Vertex> indices) {
      std::vector<MarkWord>& marks = marks_.own();
      if (marks.empty()) {
        marks.resize(static_cast<std::size_t>(mark_words(graph.rows)));
        mark_around(forest_with(marks.data()), all_rows(graph), anchor);
      }
      if (!join(forest_with(marks.data()), {chunk, starts, indices})) check_entries(job, graph, {});
    };
    Bodies<const Index, const Vertex> bodies{on_cpu};
    if (gpu_) {
      bodies.gpu = [&](Chunk chunk, auto... arrays) { gpu_->launch({chunk, arrays...}, chunk.stream); };
      bodies.test = [join = gpu_->stand_in()](Chunk chunk, auto... arrays) { join({chunk, arrays...}); };
    }
    const Index* starts = graph.starts.data;
    const Work work{job, graph.rows, 1,
                    [=](Index row) { return static_cast<double>(starts[row] + 4 * row); }};
    steps_.add(share(steps_.context().for_part(0, 0.9), work, steps_.manner(),
                     uses(reads(graph.starts, starts_layout()), reads(graph.indices, entries_layout(starts))),
                     bodies));
  }

  Index finish_on_gpu() {
    const Totals totals = gpu_->label();
    if (totals.has_fault != 0) explain_fault(job, graph_, steps_);
    return static_cast<Index>(totals.count);
  }

  Index finish_on_cpu() {
    const MarkWord* from_gpu = gpu_ ? gpu_->start_export() : nullptr;
    std::vector<MarkWord*> all;
    marks_.for_each([&](std::vector<MarkWord>& own) { all.push_back(own.data()); });
    const Forest forest = forest_with(all.front());
    const Parallel threads = steps_.threads("join");
    const auto take_marks = [&](std::span<const MarkWord* const> others) {
      threads.for_ranges(mark_words(forest.size), Index{1} << 13, [&](Index first, Index end) {
        for (const MarkWord* other : others)
          std::transform(other + first, other + end, forest.marks + first, forest.marks + first,
                         std::bit_or());
      });
    };
    take_marks(std::span(all).subspan(1));
    if (gpu_) {
      const auto links = gpu_->finish_export();
      if (!links) explain_fault(job, graph_, steps_);
      take_marks({&from_gpu, 1});
      threads.for_ranges(links->size, Index{1} << 14, [&](Index first, Index end) {
        for (const Link& link : std::span(links->data + first, links->data + end))
          forest.unite(link.vertex, link.root);
      });
    }
    return label(forest, steps_.threads("label"));
  }

  Steps steps_;
  const SparsePattern graph_;
  const View<Vertex> labels_, results_;
  const bool is_at_once_;
  std::optional<GpuForest> gpu_;
  PerThread<std::vector<MarkWord>> marks_;
};

}  // namespace

ComponentsResult components(const Context& context, const SparsePattern& graph, View<std::int32_t> labels) {
  check_shape(job, graph);
  check_square(job, graph);
  check_input(job, raw_input(labels));
  if (labels.size != graph.rows)
    throw Error(fmt::format("components: {} vertices need as many labels, not {}", graph.rows, labels.size));
  check_apart(job, raw_input(labels), graph);
  const auto work = static_cast<double>(graph.entries() + 8 * graph.rows);
  const Costs costs{.job = job,
                    .size = graph.entries() + graph.rows,
                    .thread_seconds = 1.5e-9 * work,
                    .processor_seconds = 1e-9 * work,
                    .bytes_in = 4 * graph.entries() + 8 * graph.rows,
                    .bytes_out = 4 * graph.rows};
  ComponentsResult result;
  result.report = run_on_best_device(context, costs, {raw_input(graph.starts), raw_input(labels)},
                                     [&](const Context& on) {
                                       if (graph.rows == 0)
                                         return Steps(on, job, "vertices", 0, Location::host()).finish();
                                       result = Search(on, graph, labels, is_brief(on, costs)).run();
                                       return result.report;
                                     });
  return result;
}

}  // namespace yoke
