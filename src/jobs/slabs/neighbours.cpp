#include "jobs/slabs/neighbours.hpp"

namespace yoke::detail::slabs {
namespace {

int ranks_with_slabs(const Stencil& stencil, int ranks) {
  return static_cast<int>(std::clamp<Index>(stencil.layers / stencil.reach, 1, ranks));
}

// These have the edge as their source, and as their target the halo at the slab's other end.
Copy forward(const Stencil& stencil, const Side& host, int grid, Interval slab) {
  return copy_between(stencil, host.at(grid, slab.first - stencil.reach),
                      host.at(grid, slab.end - stencil.reach), stencil.reach, stencil.forward);
}

Copy backward(const Stencil& stencil, const Side& host, int grid, Interval slab) {
  return copy_between(stencil, host.at(grid, slab.end), host.at(grid, slab.first), stencil.reach,
                      stencil.backward);
}

}  // namespace

Interval slab_of(const Stencil& stencil, int rank, int ranks) {
  const int count = ranks_with_slabs(stencil, ranks);
  const auto start = [&](int of) { return stencil.layers * std::min(of, count) / count; };
  return {start(rank), start(rank + 1)};
}

Neighbours::Neighbours(const Stencil& stencil, Ranks ranks)
    : stencil_(stencil), ranks_(std::move(ranks)), slab_(slab_of(stencil, ranks_.rank(), ranks_.count())) {
  const int count = ranks_with_slabs(stencil, ranks_.count()), rank = ranks_.rank();
  if (rank >= count) return;
  if (rank > 0 || stencil.is_periodic) before_ = (rank + count - 1) % count;
  if (rank + 1 < count || stencil.is_periodic) after_ = (rank + 1) % count;
}

void Neighbours::receive(const Side& host, int grid) {
  const auto from = [&](std::optional<int> other, Tag tag, const Copy& copy) {
    if (other && other != ranks_.rank())
      transfers_.push_back(ranks_.network().receive(*other, tag, copy.to, copy.width));
  };
  from(before_, Tag::forward, forward(stencil_, host, grid, slab_));
  from(after_, Tag::backward, backward(stencil_, host, grid, slab_));
}

void Neighbours::send(const Side& host, int grid) {
  const auto to = [&](std::optional<int> other, Tag tag, const Copy& copy) {
    if (other == ranks_.rank()) return copy.run();
    if (other) transfers_.push_back(ranks_.network().send(*other, tag, copy.from, copy.width));
  };
  to(after_, Tag::forward, forward(stencil_, host, grid, slab_));
  to(before_, Tag::backward, backward(stencil_, host, grid, slab_));
}

bool Neighbours::are_done() {
  std::erase_if(transfers_, [](const auto& transfer) { return transfer->is_done(); });
  return transfers_.empty();
}

}  // namespace yoke::detail::slabs
