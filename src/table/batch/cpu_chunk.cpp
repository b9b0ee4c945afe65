#include "table/batch/cpu_chunk.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "table/run.hpp"

namespace yoke::detail {
namespace {

constexpr Index most_lanes_side = Index{1} << 13;  // it bounds a group's time and memory
constexpr int most_lanes = 64;

// In the time of one cell.
constexpr Index single_call_cells = 20'000;
constexpr Index strip_rows = 512;      // and so the columns that a strip sweeps beside a band
constexpr Index strip_lag_cells = 96;  // what a strip loses in each direction

// Sorted by rows, and each slab of those by columns, so that neighbours are alike in both.
void bin(std::vector<Member>& members, int lanes) {
  const auto size = [](const Member& member) { return std::tuple(member.rows, member.columns); };
  if (std::ranges::all_of(members,
                          [&](const Member& member) { return size(member) == size(members.front()); }))
    return;
  std::ranges::sort(members, {}, size);
  const auto slab =
      static_cast<Index>(std::ceil(std::sqrt(static_cast<double>(members.size()) / lanes))) * lanes;
  for (Index first = 0; first < std::ssize(members); first += slab)
    std::ranges::sort(members.begin() + first, members.begin() + std::min(first + slab, std::ssize(members)),
                      {}, &Member::columns);
}

// Lanes cost what their largest table does, full or not.
bool is_worth_lanes(std::span<const Member> group, const Kernel& kernel, std::optional<Index> radius) {
  Index rows = 0, columns = 0, skew = 0, one_by_one = 0;
  for (const Member& member : group) {
    rows = std::max(rows, member.rows);
    columns = std::max(columns, member.columns);
    skew = std::max(skew, std::abs(member.rows - member.columns));
    const Index swept =
        std::min(member.columns, 2 * std::min(radius.value_or(columns), columns) + skew + strip_rows);
    one_by_one += single_call_cells + (member.rows + strip_lag_cells) * (swept + strip_lag_cells);
  }
  if (radius) columns = std::min(columns, 2 * (std::min(*radius, columns) + skew + kernel.height));
  // Narrow lanes are twice as many in the same time, and so are a narrow strip's.
  return kernel.lanes * round_up(rows, kernel.height) * columns < one_by_one;
}

// Leaves in `members` those that it has not done.
void run_in_lanes(const Context& context, const BatchPass& pass, std::optional<Index> radius,
                  std::vector<Member>& members) {
  const Kernel& kernel = pass.cpu[static_cast<std::size_t>(context.isa())];
  if (kernel.entry == nullptr || members.empty()) return;
  bin(members, kernel.lanes);
  Index longest = 0;
  for (const Member& member : members) longest = std::max({longest, member.rows, member.columns});
  const std::shared_ptr<void> room = allocate_host(longest * kernel.front_bytes);
  std::vector<Member> left;
  for (std::span<const Member> rest = members; !rest.empty();) {
    const auto group = rest.first(std::min(rest.size(), static_cast<std::size_t>(kernel.lanes)));
    rest = rest.subspan(group.size());
    std::array<bool, most_lanes> done{};
    if (is_worth_lanes(group, kernel, radius)) {
      const LanesTile tile{group.data(), static_cast<int>(group.size()), radius.value_or(0), room.get(),
                           done.data()};
      call(kernel, &tile, pass.cpu_program);
    }
    for (std::size_t k = 0; k < group.size(); ++k) {
      if (!done[k]) left.push_back(group[k]);
    }
  }
  members = std::move(left);
}

}  // namespace

void run_on_thread(const Context& context, const Batch& batch, const BatchTile& tile) {
  const auto run_single = [&](const Member& member) {
    const Index place =
        (static_cast<char*>(member.record) - static_cast<char*>(tile.records)) / tile.record_bytes;
    batch.solve_single(context, member, {Location::host(), Location::host(), true, tile.items.first + place});
  };
  std::vector<Member> members;
  members.reserve(static_cast<std::size_t>(tile.items.size()));
  PairOrder::Pair pair = tile.order.at(tile.items.first);
  for (Index item = tile.items.first; item < tile.items.end; ++item, pair = tile.order.after(pair)) {
    const Member member = tile.member(item, pair);
    if (tile.long_rule.holds(member.rows, member.columns)) continue;
    const bool suits_lanes =
        member.rows > 0 && member.columns > 0 && std::max(member.rows, member.columns) <= most_lanes_side;
    suits_lanes ? members.push_back(member) : run_single(member);
  }
  run_in_lanes(context, batch.narrow, batch.radius, members);
  run_in_lanes(context, batch.wide, batch.radius, members);
  for (const Member& member : members) run_single(member);
}

}  // namespace yoke::detail
