#include "jobs/slabs/side.hpp"

#include "jobs/arrays/vectors.hpp"

namespace yoke::detail::slabs {
namespace {

constexpr Index cleared_bytes = Index{2} << 20;  // at a time

}  // namespace

Side::Side(Steps& steps, const Stencil& stencil, Location location, Interval room)
    : steps_(steps), stencil_(stencil), location_(location), room_(room) {
  const auto allocate = [&](Index layer_bytes) {
    const Index before = margin_bytes + stencil.reach * layer_bytes;
    const Index bytes = 2 * before + room.size() * layer_bytes;
    return (location.is_host() ? steps.allocate<char>(bytes, location) : steps.zeros_on_gpu<char>(bytes))
               .data +
           before;
  };
  for (char*& grid : grids_) grid = allocate(stencil.layer_bytes);
  if (stencil.fixed_layer_bytes > 0) fixed_ = allocate(stencil.fixed_layer_bytes);
  steps.wait();
}

Index Side::bytes_for(const Stencil& stencil, Index layers) {
  return (layers + 2 * stencil.reach) * (2 * stencil.layer_bytes + stencil.fixed_layer_bytes) +
         6 * margin_bytes;
}

void Side::take(Interval layers) {
  layers_ = layers;
  if (layers.empty()) return;
  const Interval wanted{layers.first - stencil_.reach, layers.end + stencil_.reach};
  if (readied_.empty()) readied_ = {wanted.first, wanted.first};
  add({wanted.first, readied_.first});
  add({readied_.end, wanted.end});
  readied_ = {std::min(readied_.first, wanted.first), std::max(readied_.end, wanted.end)};
}

// Kernels compute on the padding of rows too, where a stray denormal number would slow them.
void Side::clear(char* memory, Index bytes) {
  if (!location_.is_host() || bytes <= 0) return;
  steps_.threads("clear").for_ranges(bytes, cleared_bytes, [&](Index first, Index end) {
    std::memset(memory + first, 0, static_cast<std::size_t>(end - first));
  });
}

// Beyond the room there may be another rank's edge, which must stay.
void Side::add(Interval layers) {
  const Interval inside = overlap(layers, room_), real = overlap(layers, {0, stencil_.layers});
  for (const int grid : {0, 1}) clear(at(grid, inside.first), inside.size() * stencil_.layer_bytes);
  if (fixed_ == nullptr || real.empty()) return;
  char* fixed = fixed_ + (real.first - room_.first) * stencil_.fixed_layer_bytes;
  clear(fixed, real.size() * stencil_.fixed_layer_bytes);
  Report copies;
  stencil_.fill_fixed(real, fixed, location_, copies);
  steps_.add(copies);
}

Pass Side::pass(int grid, Interval layers) const {
  return {.from = at(grid, room_.first),
          .to = at(1 - grid, room_.first),
          .fixed = fixed_,
          .first_layer = room_.first,
          .rows = stencil_.rows_of(layers),
          .wraps = stencil_.is_periodic && layers_.size() == stencil_.layers,
          .streams = layers_.size() * stencil_.layer_bytes >= least_streamed_bytes,
          .gauge = nullptr};
}

Copy copy_between(const Stencil& stencil, void* to, const void* from, Index layers, Interval bytes) {
  return {static_cast<char*>(to) + bytes.first, static_cast<const char*>(from) + bytes.first,
          layers > 0 ? (layers - 1) * stencil.layer_bytes + bytes.size() : 0};
}

}  // namespace yoke::detail::slabs
