// Each thread has marks of its own. Shared ones would send a cache line round all cores for each vertex.
#include "jobs/components/cpu.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <numeric>
#include <vector>

namespace yoke::detail::joining {
namespace {

constexpr Index vertices_at_once = Index{1} << 14;
constexpr Index most_first_neighbours = 4096;

void label_roots(MarkWord marks, Vertex first, int count, Vertex least, Vertex* labels) {
  static constexpr auto bits = [] {
    std::array<MarkWord, 32> all{};
    for (std::size_t k = 0; k < all.size(); ++k) all[k] = 1U << k;
    return all;
  }();
  for (int k = 0; k < count; ++k) labels[k] = (marks & bits.data()[k]) != 0 ? least : first + k;
}

}  // namespace

Vertex anchor_of(const Rows& graph) {
  Vertex sampled[samples];
  for (int sample = 0; sample < samples; ++sample) sampled[sample] = sampled_vertex(graph, sample);
  return std::ranges::max(sampled, {}, [&](Index row) { return graph.starts[row + 1] - graph.starts[row]; });
}

void mark_around(const Forest& forest, const Rows& graph, Vertex anchor) {
  forest.mark(anchor);
  const Index first = graph.starts[anchor], end = graph.starts[Index{anchor} + 1];
  for (Index k = first; k < std::min(end, first + most_first_neighbours); ++k) {
    if (forest.holds(graph.indices[k])) forest.mark(graph.indices[k]);
  }
}

void plant(const Forest& forest, const Parallel& parallel) {
  parallel.for_ranges(forest.size, vertices_at_once, [&](Index first, Index end) {
    std::iota(forest.parents + first, forest.parents + end, static_cast<Vertex>(first));
  });
}

bool join(Forest forest, const Rows& rows) {
  MarkWord* const marks = forest.marks;
  const auto is_marked = [=](Vertex vertex) { return (marks[vertex >> 5] & mark_bit(vertex)) != 0; };
  const Vertex* next = rows.indices.data + (rows.starts[rows.first] - rows.indices.first);
  for (auto vertex = static_cast<Vertex>(rows.first); vertex < rows.end; ++vertex) {
    const Vertex* const first = next;
    const Vertex* const end = rows.indices.data + (rows.starts[Index{vertex} + 1] - rows.indices.first);
    if (first == end) continue;
    bool meets_mark = is_marked(vertex);
    for (; !meets_mark && next != end; ++next) {
      if (!forest.holds(*next)) return false;
      meets_mark = is_marked(*next);
    }
    if (meets_mark) {
      marks[vertex >> 5] |= mark_bit(vertex);
      for (next = first; next != end; ++next) {
        const Vertex other = *next;
        if (!forest.holds(other)) return false;
        __builtin_prefetch(next + 512);
        marks[other >> 5] |= mark_bit(other);
      }
      continue;
    }
    Vertex top = relaxed::load(forest.parents + vertex);
    for (next = first; next != end; ++next) {
      if (relaxed::load(forest.parents + *next) != top) top = forest.unite(top, *next);
    }
  }
  return true;
}

// Most vertices are roots, in no order that a branch could foresee. So the others are listed first, and then
// all are labelled as roots, in vectors, before those are put right.
Index label(Forest forest, const Parallel& parallel) {
  std::vector<std::vector<Link>> links(static_cast<std::size_t>(divide_up(forest.size, vertices_at_once)));
  parallel.for_ranges(forest.size, vertices_at_once, [&, forest](Index first, Index end) {
    std::array<Vertex, vertices_at_once> children;
    std::size_t count = 0;
    for (auto vertex = static_cast<Vertex>(first); vertex < end; ++vertex) {
      children[count] = vertex;
      count += static_cast<std::size_t>(relaxed::load(forest.parents + vertex) != vertex);
    }
    std::vector<Link>& own = links.data()[first / vertices_at_once];
    own.resize(count);
    for (std::size_t k = 0; k < count; ++k) own[k] = {children[k], forest.lift_mark(children[k])};
  });
  const MarkWord* word = forest.marks;
  while (*word == 0) ++word;  // the anchor has a mark
  const auto least = static_cast<Vertex>(32 * (word - forest.marks) + std::countr_zero(*word));
  std::atomic<Index> count = 0;
  parallel.for_ranges(forest.size, vertices_at_once, [&, forest](Index first, Index end) {
    for (Index vertex = first; vertex < end; vertex += 32)
      label_roots(forest.marks[vertex / 32], Vertex(vertex), int(std::min<Index>(end - vertex, 32)), least,
                  forest.parents + vertex);
    for (const auto [vertex, root] : links.data()[first / vertices_at_once])
      forest.parents[vertex] = forest.is_marked(root) ? least : root;
    int own = 0;
    for (auto vertex = static_cast<Vertex>(first), last = Vertex(end); vertex < last; ++vertex)
      own += int(forest.parents[vertex] == vertex);
    count += own;
  });
  return count;
}

void export_links(const Forest& forest, Link* links, Totals* totals) {
  for (Vertex vertex = 0; vertex < forest.size; ++vertex) {
    if (forest.parents[vertex] != vertex) links[totals->count++] = {vertex, forest.root(vertex)};
  }
}

}  // namespace yoke::detail::joining
