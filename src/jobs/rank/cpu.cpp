// A plain walk waits for one cache miss at a time. A thread here has many walkers, which wait together.
#include "jobs/rank/cpu.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <vector>

#include "jobs/arrays/vectors.hpp"

namespace yoke::detail::ranking {
namespace {

constexpr std::size_t walkers_at_once = 48;
constexpr Index nodes_at_once = Index{1} << 16;
constexpr Index pieces_in_a_run = 64;  // on average

}  // namespace

template <class T>
void OnCpu<T>::copy(const T* successors, const List<T>& list, const Parallel& parallel) {
  const bool is_streamed = list.size * Index{sizeof(T)} >= least_streamed_bytes &&
                           reinterpret_cast<std::uintptr_t>(list.words) % 16 == 0;
  parallel.for_ranges(list.size, nodes_at_once, [&](Index first, Index end) {
    relaxed::Counter sum = 0;
    for (Index node = first; node < end; ++node) sum += static_cast<relaxed::Counter>(successors[node]);
    const auto bytes = static_cast<std::size_t>(end - first) * sizeof(T);
    if (is_streamed && bytes % 16 == 0) {
      stream(list.words + first, successors + first, bytes);
      finish_streaming();
    } else {
      std::memmove(list.words + first, successors + first, bytes);
    }
    relaxed::add(&list.totals->successors, sum);
  });
}

template <class T>
void OnCpu<T>::walk(List<T> list, Interval blocks) {
  const auto start_next = [&](Walker<T>& walker) {
    return !blocks.empty() && list.start(blocks.first++, walker);
  };
  std::array<Walker<T>, walkers_at_once> walkers;
  std::size_t count = 0;
  while (count < walkers.size() && start_next(walkers[count])) ++count;
  while (count > 0) {
    for (std::size_t k = 0; k < count; ++k) {
      Walker<T>& walker = walkers[k];
      if (!list.step(walker) && !start_next(walker)) [[unlikely]]
        walker = walkers[--count];
      __builtin_prefetch(list.words + walker.node, 1, 2);
    }
  }
}

// The same method once more: runs of pieces, from the head's and from every 64th, are walked side by side.
template <class T>
bool OnCpu<T>::rank_pieces(const List<T>& list, Index pieces, T* firsts, const Parallel& parallel) {
  struct Run {
    Index next, length, first = 0;
  };
  const Index head = list.head_piece();
  const auto starts_run = [&](Index piece) { return piece % pieces_in_a_run == 0 || piece == head; };
  // Piece 0 is nobody's, so the head's run has its number.
  const auto run_of = [&](Index piece) { return piece == head ? 0 : piece / pieces_in_a_run; };
  std::vector<Run> runs(static_cast<std::size_t>(divide_up(pieces, pieces_in_a_run)));
  std::atomic<bool> is_right = true;
  // A piece that has been seen keeps its run in place of its length, below zero.
  using Word = std::make_unsigned_t<T>;
  const auto longest = static_cast<Word>(list.longest_piece());
  parallel.for_ranges(std::ssize(runs), 64, [&](Index first, Index end) {
    for (Index run = first; run < end; ++run) {
      Index piece = run == 0 ? head : run * pieces_in_a_run, length = 0;
      if (run_of(piece) != run) continue;
      do {
        const Word own = relaxed::load(&list.pieces[piece].length);
        if (own > longest) return void(is_right = false);
        relaxed::store(&list.pieces[piece].length, ~static_cast<Word>(run));
        relaxed::store(firsts + piece, static_cast<T>(length));
        length += static_cast<Index>(own);
        piece = static_cast<Index>(list.pieces[piece].next);
      } while (!starts_run(piece));
      runs[static_cast<std::size_t>(run)] = {piece, length};
    }
  });
  Index total = 0, piece = head;
  for (std::size_t seen = 0; is_right && piece != 0 && seen < runs.size(); ++seen) {
    Run& run = runs[static_cast<std::size_t>(run_of(piece))];
    run.first = std::exchange(total, total + run.length);
    piece = run.next;
  }
  if (!is_right || piece != 0 || total != list.size) return false;
  parallel.for_ranges(pieces, nodes_at_once, [&](Index first, Index end) {
    for (Index k = first; k < end; ++k) {
      if (const Word run = list.pieces[k].length; run > longest)
        firsts[k] += static_cast<T>(runs[~run].first);
    }
  });
  return true;
}

template <class T>
void OnCpu<T>::extend(const List<T>& list, Interval nodes, const T* others, const T* firsts,
                      const Parallel& parallel) {
  parallel.for_ranges(nodes.size(), nodes_at_once / 4, [&](Index first, Index end) {
    const Blocks blocks = list;
    T* const words = list.words + nodes.first;
    if (others != nullptr) {
      for (Index k = first; k < end; ++k) words[k] = std::min(words[k], others[k]);
    }
    for (Index k = first; k < end; ++k) words[k] = blocks.rank_of(words[k], firsts);
  });
}

template <class T>
void OnCpu<T>::explain(std::span<const T> successors) {
  const std::size_t size = successors.size();
  std::vector<bool> is_successor(size), is_seen(size);
  for (std::size_t node = 0; node < size; ++node) {
    const T next = successors[node];
    if (next < -1 || next >= std::ssize(successors)) {
      throw Error(
          fmt::format("rank: node {} has the successor {}, which is neither -1 nor a node from 0 to {}", node,
                      next, size - 1));
    }
    if (next >= 0) is_successor[static_cast<std::size_t>(next)] = true;
  }
  // Each walk ends at a tail or at a node that has been seen, which is on a cycle if this walk saw it.
  for (std::size_t start = 0; start < size; ++start) {
    auto end = static_cast<T>(start);
    Index steps = 0;
    for (; end >= 0 && !is_seen[std::size_t(end)]; end = successors[std::size_t(end)], ++steps)
      is_seen[std::size_t(end)] = true;
    for (auto node = static_cast<T>(start); end >= 0 && steps-- > 0; node = successors[std::size_t(node)]) {
      if (node == end) throw Error(fmt::format("rank: the list has a cycle, through node {}", end));
    }
  }
  const auto first = std::ranges::find(is_successor, false);
  const auto second = first == is_successor.end() ? first : std::find(first + 1, is_successor.end(), false);
  if (second == is_successor.end()) throw Error("rank: the list changed during the call");
  throw Error(
      fmt::format("rank: the list has several heads: {} nodes are no node's successor, such as {} and {}",
                  std::count(first, is_successor.end(), false), first - is_successor.begin(),
                  second - is_successor.begin()));
}

template struct OnCpu<std::int32_t>;
template struct OnCpu<std::int64_t>;

}  // namespace yoke::detail::ranking
