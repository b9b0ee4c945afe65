#include "table/ranks/relay.hpp"

#include <algorithm>

namespace yoke::detail {
namespace {

constexpr Index panel_unit = 256;
constexpr Index panels_in_a_row = 256;

}  // namespace

Relay::Relay(const Run& run, BandProgress& progress)
    : run_(run),
      progress_(progress),
      panel_(round_up(divide_up(run.problem.columns, panels_in_a_row), panel_unit)) {
  // Beyond a diagonal band, every rank's edge still holds the top border.
  const auto end_above = [&](Index row) { return bare_table(run.problem).columns_of({row - 1, row}).end; };
  for (std::size_t share = 0; share < run.shares.size() && run.kernels.reads_above; ++share) {
    if (run.shares[share].worker != nullptr) continue;
    Gap& gap = gaps_.emplace_back();
    gap.share = share;
    if (share > 0) gap.out.end = end_above(run.shares[share - 1].cells.rows.end);
    if (share + 1 < run.shares.size()) gap.in.end = end_above(run.shares[share + 1].cells.rows.first);
  }
}

// Messages are matched by their order, so a row starts only after all of the one before it.
void Relay::advance() {
  const Index all = run_.problem.columns;
  bool may_send = true, may_receive = true;
  for (Gap& gap : gaps_) {
    Network& network = run_.ranks.network();
    const int next = (network.rank() + 1) % network.count();
    const int before = (network.rank() + network.count() - 1) % network.count();
    advance(gap.out, may_send ? progress_.above(gap.share) : 0,
            [&](char* cells, Index bytes) { return network.send(next, Tag::band, cells, bytes); });
    const Index vacated = gap.out.finished() ? all : gap.out.done;
    advance(gap.in, may_receive ? vacated : 0,
            [&](char* cells, Index bytes) { return network.receive(before, Tag::band, cells, bytes); });
    progress_.publish(gap.share, gap.in.finished() ? all : gap.in.done);
    may_send &= gap.out.started == gap.out.end;
    may_receive &= gap.in.started == gap.in.end;
  }
}

bool Relay::finished() const {
  return std::ranges::all_of(gaps_, [](const Gap& gap) { return gap.out.finished() && gap.in.finished(); });
}

template <class Start>
void Relay::advance(Stream& stream, Index ready, const Start& start) const {
  const auto end_of = [&](Index first) { return std::min(first + panel_, stream.end); };
  const Index bytes = run_.kernels.edge_bytes;
  for (Index& first = stream.started; first < stream.end && end_of(first) <= ready; first = end_of(first))
    stream.panels.push_back(start(run_.edge + first * bytes, (end_of(first) - first) * bytes));
  for (; !stream.panels.empty() && stream.panels.front()->is_done(); stream.panels.pop_front())
    stream.done = end_of(stream.done);
}

}  // namespace yoke::detail
