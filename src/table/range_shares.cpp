#include "table/range_shares.hpp"

#include <algorithm>
#include <atomic>

#include "runtime/stopwatch.hpp"
#include "table/plan.hpp"

namespace yoke::detail {
namespace {

constexpr Index fewest_thread_columns = 512;  // with fewer, a thread mostly recomputes its halo

}  // namespace

RangeGeometry::RangeGeometry(const Run& run, const Share& share)
    : own(share.cells.columns),
      known(with_halo(run.problem, share, run.exchange_rows).columns),
      table_rows(run.problem.rows),
      table_columns(run.problem.columns),
      halo(run.kernels.reach_west + run.kernels.reach_east > 0 ? run.exchange_rows : 0) {}

std::array<Span, 2> RangeGeometry::taken(Span rows) const {
  if (rows.first == 0) return {known, {}};
  return {Span{known.first, own.first}, Span{own.end, known.end}};
}

std::array<Span, 2> RangeGeometry::given(Span rows) const {
  if (rows.end == table_rows) return {own, {}};
  const Span left = Span{own.first, own.first + (own.first > 0 ? halo : 0)}.within(own);
  return {left, Span{own.end - (own.end < table_columns ? halo : 0), own.end}.within({left.end, own.end})};
}

CpuRange::CpuRange(const Run& run, const Share& share)
    : run_(run), worker_(*share.worker), geometry_(run, share) {
  for (std::size_t k = 0; k < 2; ++k) {
    memory_[k] = allocate_host(geometry_.known.size() * run.kernels.edge_bytes);
    edges_[k] = {memory_[k].get(), 0, 0, geometry_.known.first};
  }
}

Index CpuRange::threads_for(Index columns, int threads) {
  return std::clamp<Index>(columns / fewest_thread_columns, 1, threads);
}

void CpuRange::advance(const Exchange& exchange) {
  const Stopwatch stopwatch;
  double busy = 0;
  const Kernels& kernels = run_.kernels;
  Cpu& cpu = run_.runtime.cpu();
  for (const Span columns : geometry_.taken(exchange.rows)) {
    cpu.copy(copy_between(edges_[0], exchange.above, {{0, 1}, columns}, kernels.edge_bytes));
  }
  const Index depth = run_.cpu_kernel().height;
  for (Index row = exchange.rows.first; row < exchange.rows.end; row += depth) {
    const Span rows = Span{row, row + depth}.within(exchange.rows);
    const Index left = exchange.rows.end - rows.end;
    busy += advance_block(
        rows,
        geometry_.own.widened(left * kernels.reach_west, left * kernels.reach_east).within(geometry_.known));
    std::swap(edges_[0], edges_[1]);
    run_.monitor.advance(rows.size() * geometry_.own.size());
  }
  for (const Span columns : geometry_.given(exchange.rows)) {
    cpu.copy(copy_between(exchange.below, edges_[0], {{0, 1}, columns}, kernels.edge_bytes));
  }
  worker_.report.busy_seconds += busy / cpu.threads();
  worker_.own_wait_seconds += stopwatch.seconds() - busy / cpu.threads();
}

// The same number of equal pieces for each thread, none wider than the kernel takes at once.
// Returns the sum of their times.
double CpuRange::advance_block(Span rows, Span computed) {
  const Kernel& kernel = run_.cpu_kernel();
  const Index threads = threads_for(computed.size(), run_.threads());
  const Index pieces = round_up(divide_up(computed.size(), kernel.width), threads);
  const Index width = std::min<Index>(round_up(divide_up(computed.size(), pieces), 16), kernel.width);
  best_.resize(std::max(best_.size(), static_cast<std::size_t>(pieces)));
  const Table table = run_.host.table();
  std::atomic<double> seconds = 0;
  run_.runtime.cpu().for_each(pieces, [&](Index piece) {
    const Span columns = Span{0, width}.shifted(computed.first + piece * width).within(computed);
    const RangeTile tile{
        table,   rows, geometry_.known, columns, geometry_.own, {edges_[0], edges_[1]}, best_.data() + piece,
        nullptr, 0,    nullptr};
    run_.monitor.check();
    seconds += run_.monitor.time(run_.monitor.name(), "cells", rows.size() * columns.size(),
                                 [&] { call(kernel, &tile, run_.problem.program); });
  });
  return seconds;
}

void CpuRange::conclude() {
  for (const CandidateSlot& slot : best_) run_.kernels.offer(run_.best, slot);
}

DeviceRange::DeviceRange(const Run& run, const Share& share)
    : run_(run),
      worker_(*share.worker),
      geometry_(run, share),
      kernel_(Model(run.runtime, run.problem).kernel(worker_, run.problem.rows)),
      ranges_(divide_up(geometry_.known.size(), kernel_.width)),
      channel_(run.runtime, worker_.location, run.monitor) {
  const Rectangle block{{0, run.exchange_rows}, geometry_.known};
  const auto operand = [&](Part part, Rectangle cells) {
    return DeviceOperand(channel_, run.host, part, cells);
  };
  for (Block& inputs : blocks_) inputs = {operand(Part::row_input, block), operand(Part::cell_input, block)};
  cell_output_ = operand(Part::cell_output, {block.rows, geometry_.own});
  const DeviceOperand column_input = operand(Part::column_input, block);

  tile_.table = bare_table(run.problem);
  tile_.table.column_input = column_input.window();
  marks_ = operand(Part::mark_rows, {block.rows.widened(0, tile_.table.marks.side()), geometry_.own});
  tile_.known = tile_.computed = geometry_.known;
  tile_.kept = geometry_.own;
  for (Window& edge : tile_.edges) {
    edge = {channel_.allocate(geometry_.known.size() * run.kernels.edge_bytes), 0, 0, geometry_.known.first};
  }
  tile_.ticket = static_cast<unsigned*>(channel_.allocate(sizeof(unsigned)));
  tile_.first_tag = 1;
  tile_.relay = make_relay(channel_, run.kernels, 2 * geometry_.known.size());
  tile_.best = static_cast<CandidateSlot*>(channel_.allocate(ranges_ * Index{sizeof(CandidateSlot)}));
  if (run.kernels.ranked) channel_.zero(tile_.best, ranges_ * Index{sizeof(CandidateSlot)});
  column_input.upload(block);
  send_inputs(blocks_[0], block.rows);
}

void DeviceRange::start(const Exchange& exchange) {
  const Index edge_bytes = run_.kernels.edge_bytes;
  for (const Span columns : geometry_.taken(exchange.rows)) {
    channel_.upload(copy_between(tile_.edges[0], exchange.above, {{0, 1}, columns}, edge_bytes));
  }
  cell_output_.move_to(exchange.rows.first);
  marks_.move_to(exchange.rows.first);
  tile_.rows = exchange.rows;
  tile_.table.marks.rows = marks_.window();
  tile_.table.row_input = blocks_[0].row_input.window();
  tile_.table.cell_input = blocks_[0].cell_input.window();
  tile_.table.cell_output = cell_output_.window();

  // A warp takes one range for `height` rows.
  const Index turns = divide_up(exchange.rows.size(), kernel_.height);
  const Index blocks = std::min(divide_up(turns * ranges_ * gpu_warp, kernel_.threads),
                                channel_.device().resident_blocks(kernel_.entry, kernel_.threads));
  channel_.zero(tile_.ticket, sizeof(unsigned));
  channel_.launch({kernel_.entry, blocks, kernel_.threads, &tile_, sizeof tile_, run_.problem.program,
                   run_.kernels.program_bytes});
  tile_.first_tag += static_cast<unsigned>(turns);
  if (turns % 2 == 1) std::swap(tile_.edges[0], tile_.edges[1]);

  for (const Span columns : geometry_.given(exchange.rows)) {
    channel_.download(copy_between(exchange.below, tile_.edges[0], {{0, 1}, columns}, edge_bytes));
  }
  cell_output_.download({exchange.rows, geometry_.own});
  marks_.download({exchange.rows, geometry_.own});
  channel_.submit();

  std::swap(blocks_[0], blocks_[1]);
  send_inputs(blocks_[0], exchange.rows.shifted(run_.exchange_rows).within({0, run_.problem.rows}));
}

// Two batches, the block's inputs and the block. The next block's inputs stay in flight.
void DeviceRange::finish() {
  for (int batch = 0; batch < 2; ++batch) {
    channel_.wait();
    channel_.try_retire();
  }
  run_.monitor.advance(tile_.rows.size() * geometry_.own.size());
}

void DeviceRange::conclude() {
  collect_best(channel_, run_.kernels, tile_.best, ranges_, run_.best);
  account(worker_, channel_);
}

void DeviceRange::send_inputs(Block& block, Span rows) {
  for (DeviceOperand* input : {&block.row_input, &block.cell_input}) {
    input->move_to(rows.first);
    input->upload({rows, geometry_.known});
  }
  channel_.submit();  // a batch of its own, so that the wait for the other ranges does not count as work
}

}  // namespace yoke::detail
