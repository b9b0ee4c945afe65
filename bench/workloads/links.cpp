#include <algorithm>
#include <numeric>

#include "workloads/large.hpp"
#include "workloads/sparse.hpp"
#include "yoke/jobs/components.hpp"
#include "yoke/jobs/rank.hpp"

namespace yoke::bench {
namespace {

class Components final : public Workload {
 public:
  Components(const Setup& setup, Generated generated)
      : context_(setup.context),
        graph_(setup, std::move(generated)),
        labels_(setup, std::vector<std::int32_t>(static_cast<std::size_t>(graph_.size))),
        arcs_(graph_.pattern().entries()) {}

  std::optional<Index> cell_count() const override { return arcs_; }
  Index most_plain_cells() const override { return Index{1} << 24; }

  Report run(const Context& on) override { return components(on, graph_.pattern(), labels_.view()).report; }

  // Union-find, with path halving.
  void run_plain() override {
    const SparsePattern graph = graph_.host_pattern();
    std::int32_t* parents = labels_.host().data();
    std::iota(parents, parents + graph.rows, 0);
    const auto root = [=](std::int32_t vertex) {
      while (parents[vertex] != vertex) vertex = parents[vertex] = parents[parents[vertex]];
      return vertex;
    };
    for (std::int32_t vertex = 0; vertex < graph.rows; ++vertex) {
      for (Index k = graph.starts.data[vertex]; k < graph.starts.data[vertex + 1]; ++k) {
        const std::int32_t a = root(vertex), b = root(graph.indices.data[k]);
        if (a != b) parents[std::max(a, b)] = std::min(a, b);
      }
    }
    for (std::int32_t vertex = 0; vertex < graph.rows; ++vertex) parents[vertex] = parents[parents[vertex]];
    labels_.hold();
  }

  double take_answer() override { return take_digest(context_, labels_); }

 private:
  Context context_;
  PlacedPattern graph_;
  Placed<std::int32_t> labels_;
  Index arcs_;
};

class Ranking final : public Workload {
 public:
  Ranking(const Setup& setup, RandomList list)
      : context_(setup.context),
        head_(static_cast<std::int32_t>(std::ranges::find(list.ranks, 0) - list.ranks.begin())),
        successors_(setup, std::move(list.successors)),
        ranks_(setup, std::move(list.ranks)),
        answer_(take_digest(context_, ranks_)) {}

  Index most_plain_cells() const override { return Index{1} << 24; }
  std::optional<double> other_answer(const Context& /*context*/) override { return answer_; }

  Report run(const Context& on) override { return rank(on, successors_.view(), ranks_.view()).report; }

  void run_plain() override {
    const std::int32_t* successors = successors_.host().data();
    std::int32_t* ranks = ranks_.host().data();
    for (std::int32_t node = head_, place = 0; node >= 0; node = successors[node]) ranks[node] = place++;
    ranks_.hold();
  }

  double take_answer() override { return take_digest(context_, ranks_); }

 private:
  Context context_;
  std::int32_t head_;
  Placed<std::int32_t> successors_, ranks_;
  double answer_;
};

}  // namespace

std::unique_ptr<Workload> rmat_components(const Setup& setup) {
  return std::make_unique<Components>(setup, rmat(setup.context, setup.rows, setup.columns));
}
std::unique_ptr<Workload> mesh_components(const Setup& setup) {
  return std::make_unique<Components>(setup, mesh(setup.context, setup.rows, mesh_with(setup.columns)));
}
std::unique_ptr<Workload> list_ranking(const Setup& setup) {
  const Index size = setup.rows * setup.columns;
  if (size > most_int32_nodes)
    throw Error("the benchmark's list has at most " + std::to_string(most_int32_nodes) + " nodes");
  return std::make_unique<Ranking>(setup, random_list(setup.context, size));
}

}  // namespace yoke::bench
