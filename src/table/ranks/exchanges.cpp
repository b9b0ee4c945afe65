#include "table/ranks/exchanges.hpp"

#include "runtime/ranks/collectives.hpp"

namespace yoke::detail {
namespace {

constexpr Index most_message_bytes = Index{8} << 20;

void gather_cells(const Run& run, int owner, Rectangle piece, Report& report) {
  const Operand& output = run.problem.cell_output;
  const Index height =
      std::min(piece.rows.size(), divide_up(most_message_bytes, piece.columns.size() * output.element_bytes));
  const std::shared_ptr<void> room = allocate_host(height * piece.columns.size() * output.element_bytes);
  const bool is_own = owner == run.ranks.rank();
  for (Index row = piece.rows.first; row < piece.rows.end; row += height) {
    const Rectangle cells{Span{row, row + height}.within(piece.rows), piece.columns};
    const Window packed = window_for(output, room.get(), cells);
    if (is_own) {
      copy_and_wait(run.runtime, run.monitor,
                    copy_between(packed, own_window(output), cells, output.element_bytes), Location::host(),
                    output.location, report);
    }
    broadcast(run.ranks, run.monitor, owner, room.get(), cells.cells() * output.element_bytes);
    if (!is_own) {
      copy_and_wait(run.runtime, run.monitor,
                    copy_between(own_window(output), packed, cells, output.element_bytes), output.location,
                    Location::host(), report);
    }
  }
}

}  // namespace

void exchange_halos(const Run& run, char* row) {
  if (run.kernels.reach_west + run.kernels.reach_east == 0) return;
  Network& network = run.ranks.network();
  const Index halo = run.exchange_rows * run.kernels.edge_bytes;
  char* first = row + run.shares.front().cells.columns.first * run.kernels.edge_bytes;
  char* end = row + run.shares.back().cells.columns.end * run.kernels.edge_bytes;
  std::vector<std::unique_ptr<Transfer>> transfers;
  if (const int left = network.rank() - 1; left >= 0) {
    transfers.push_back(network.receive(left, Tag::band, first - halo, halo));
    transfers.push_back(network.send(left, Tag::band, first, halo));
  }
  if (const int right = network.rank() + 1; right < network.count()) {
    transfers.push_back(network.receive(right, Tag::band, end, halo));
    transfers.push_back(network.send(right, Tag::band, end - halo, halo));
  }
  for (const auto& transfer : transfers) wait_for(*transfer, run.monitor);
}

void gather_results(const Run& run, const RankPlan& rank_plan, Report& report) {
  const Problem& problem = run.problem;
  const Span wanted{problem.last_row ? 0 : problem.columns - 1, problem.columns};
  for (std::size_t k = 0; k < rank_plan.pieces.size(); ++k) {
    const Rectangle piece = rank_plan.pieces[k];
    if (problem.cell_output) gather_cells(run, rank_plan.owner(k), piece, report);
    const Span columns = piece.columns.within(wanted);
    if (piece.rows.end < problem.rows || columns.empty()) continue;
    broadcast(run.ranks, run.monitor, rank_plan.owner(k), run.edge + columns.first * run.kernels.edge_bytes,
              columns.size() * run.kernels.edge_bytes);
  }
  if (!run.kernels.ranked) return;
  for (const CandidateSlot& slot : all_gather(run.ranks, run.monitor, run.best))
    run.kernels.offer(run.best, slot);
}

}  // namespace yoke::detail
