// A batch, a stretch of pairs at a time: first the long ones, each on all devices, and then the rest side by
// side.
#include "table/batch/driver.hpp"

#include <algorithm>

#include "runtime/ranks/collectives.hpp"
#include "runtime/ranks/in_order.hpp"
#include "table/batch/gpu_chunks.hpp"
#include "table/batch/short_pairs.hpp"

namespace yoke::detail {
namespace {

// A table is long if it would still be running, on its one thread or warp, well after the others had ended.
constexpr Index fewest_long_cells = Index{1} << 20;
constexpr Index most_short_cells = Index{1} << 30;
constexpr Index long_part = 16;

// The results after a stretch's long pairs wait for all of them.
constexpr Index most_waiting_cells = Index{1} << 34;
constexpr std::size_t most_long_pairs = 1024;
constexpr Index most_scanned_pairs = Index{1} << 24;

constexpr Index most_block_bytes = Index{16} << 20;  // of the records that a rank sends at once

LongRule long_rule(const Context& context, const Batch& batch, const Members& members, Span items) {
  LongRule rule;
  const Index count = items.size();
  const bool is_one_by_one = context.schedule() == Schedule::fronts || members.order().count() == 1;
  Index total = members.cells_before(items.end) - members.cells_before(items.first);
  if (batch.radius) {
    rule.band_width = 2 * std::min(*batch.radius, LongRule::most_side) + 1;
    if (count > 0) total = std::min(total / count, members.typical_work(items)) * count;
  }
  rule.cells = is_one_by_one ? 0 : std::clamp(total / long_part, fewest_long_cells, most_short_cells);
  if (context.device() != Device::cpu && batch.wide.gpu.entry != nullptr) {
    rule.warp_rows =
        Index{gpu_warp} * std::min(batch.wide.gpu.depth,
                                   batch.narrow.gpu.entry != nullptr ? batch.narrow.gpu.depth : highest<int>);
    rule.edge_columns = GpuChunks::most_edge_columns;
    rule.transposed = batch.table->sweep.transposed;
  }
  return rule;
}

Stretch stretch_from(Span items, const Members& members, const LongRule& rule) {
  Stretch stretch{items};
  const Index first = items.first;
  LongRule with_no_band = rule;
  with_no_band.band_width = LongRule{}.band_width;
  if (!with_no_band.holds(members.longest_a(), members.longest_b())) return stretch;
  stretch.items.end = std::min(stretch.items.end, first + most_scanned_pairs);
  PairOrder::Pair pair = members.order().at(first);
  for (Index item = first; item < stretch.items.end; ++item, pair = members.order().after(pair)) {
    if (!rule.holds(members.a().size(pair.a), members.b().size(pair.b))) continue;
    if (stretch.long_items.size() == most_long_pairs ||
        stretch.long_work_before.back() >= most_waiting_cells) {
      stretch.items.end = item;
      break;
    }
    stretch.long_items.push_back(item);
    stretch.long_work_before.push_back(stretch.long_work_before.back() +
                                       members.a().size(pair.a) * members.b().size(pair.b));
  }
  return stretch;
}

Report solve_here(const Context& context, const Batch& batch, const Members& members) {
  const Stopwatch stopwatch;
  const PairOrder& order = members.order();
  const Span items = batch.items.value_or(Span{0, order.count()});
  const LongRule rule = long_rule(context, batch, members, items);
  if (items.empty()) {
    if (context.device() == Device::gpu || context.device() == Device::hybrid)
      context.runtime().all_accelerators();
    Report report{
        context.device() == Device::automatic ? Device::cpu : context.device(), "there are no pairs", 0, {}};
    Monitor(context, "batch", "items", 0).conclude(report);
    return report;
  }

  // Progress goes by the cells, and a little by the pairs, which may have none.
  const auto total =
      static_cast<double>(members.cells_before(items.end) - members.cells_before(items.first) + items.size());
  Index done = 0;
  const auto next_part = [&](Index amount) {
    const double from = static_cast<double>(std::exchange(done, done + amount)) / total;
    return context.for_part(from, static_cast<double>(done) / total);
  };

  Report report;
  for (Index first = items.first; first < items.end;) {
    Stretch stretch = stretch_from({first, items.end}, members, rule);
    const Index long_count = std::ssize(stretch.long_items);
    stretch.long_records = allocate_host(long_count * batch.record_bytes);
    const BatchTile tile{order,
                         members.a(),
                         members.b(),
                         {0, long_count},
                         rule,
                         0,
                         stretch.long_records.get(),
                         batch.record_bytes,
                         nullptr,
                         0,
                         nullptr,
                         0};
    for (Index k = 0; k < long_count; ++k) {
      const Index item = stretch.long_items[static_cast<std::size_t>(k)];
      const Member member = tile.member(k, order.at(item));
      report += batch.solve_single(next_part(member.rows * member.columns + 1), member,
                                   {batch.a.location, batch.b.location, false, item});
    }
    if (long_count == stretch.items.size()) {
      batch.deliver(order, stretch.items, stretch.long_records.get());
    } else {
      const Index cells = members.cells_before(stretch.items.end) - members.cells_before(first) -
                          stretch.long_work_before.back();
      report += run_short_pairs(next_part(cells + stretch.items.size() - long_count), batch, members, rule,
                                stretch);
    }
    first = stretch.items.end;
  }
  report.seconds = stopwatch.seconds();
  return report;
}

}  // namespace

Report solve_batch(const Context& context, const Batch& batch) {
  return solve_batch(context, batch, Members(batch.kind, batch.a, batch.b, batch.radius));
}

Report solve_batch(const Context& context, const Batch& batch, const Members& members) {
  const Span all = batch.items.value_or(Span{0, members.order().count()});
  if (!is_shared(context) || all.empty()) return solve_here(context, batch, members);
  const auto run = [&](const Context& on, Interval items, std::string& results) {
    results.reserve(static_cast<std::size_t>(items.size() * batch.record_bytes));
    Batch part = batch;
    part.items = {items.first, items.end};
    part.deliver = [&](const PairOrder& /*order*/, Span done, const void* records) {
      results.append(static_cast<const char*>(records),
                     static_cast<std::size_t>(done.size() * batch.record_bytes));
    };
    return solve_here(on, part, members);
  };
  const auto take = [&](Interval items, std::string_view results) {
    const std::shared_ptr<void> aligned = allocate_host(std::ssize(results));
    results.copy(static_cast<char*>(aligned.get()), results.size());
    batch.deliver(members.order(), {items.first, items.end}, aligned.get());
  };
  Report report =
      share_in_order(context.for_part(0, 0.999), {{all.first, all.end},
                                                  std::bind_front(&Members::cost_before, &members),
                                                  divide_up(most_block_bytes, batch.record_bytes),
                                                  !batch.radius,
                                                  run,
                                                  take});
  if (const auto& progress = context.settings().progress) progress(1);
  return report;
}

}  // namespace yoke::detail
