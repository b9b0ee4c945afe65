#include "runtime/ranks/in_order.hpp"

#include <algorithm>
#include <future>
#include <numeric>
#include <ranges>

#include "runtime/ranks/collectives.hpp"
#include "runtime/waiting.hpp"
#include "yoke/core/math.hpp"

namespace yoke::detail {
namespace {

constexpr Index most_rounds = 8;              // unless memory needs more
constexpr double least_block_cost = 1 << 28;  // and so many items for each thread: less runs slowly
constexpr Index fewest_thread_items = 32;
constexpr double least_joint_cost = 1 << 22;
constexpr double most_dealt_part = 0.25;  // of a rank's work, in one item that the ranks could divide

/// What a rank says of its block.
struct Header {
  Index bytes;
  double seconds, end_seconds;
};

/// What every rank knows of each, and so they all cut a round alike.
struct Standing {
  int threads;
  double cost = 0, seconds = 0;  // of the blocks that all have heard of
  double end_seconds = 0;
  double pending_cost = 0;  // of the one since
};

class Rounds {
 public:
  Rounds(const Context& context, const OrderedWork& work)
      : context_(context),
        quiet_(context.unobserved()),
        monitor_(quiet_, "ranks", "items", work.items.size()),
        work_(work),
        own_(static_cast<std::size_t>(context.ranks().rank())),
        total_(cost_of(work.items)) {
    require_same(context.ranks(), monitor_, "pairs",
                 {work.items.first, work.items.end, static_cast<Index>(total_)});
    for (const int threads : all_gather(context.ranks(), monitor_, context.threads()))
      standings_.push_back({threads});
  }

  Report run() {
    const double part = work_.is_divisible ? most_dealt_part / static_cast<double>(standings_.size()) : 0.5;
    std::vector<Index> joint;
    find_items_over(std::max(part * total_, least_joint_cost), work_.items, joint);
    Index first = work_.items.first;
    for (const Index item : joint) {
      deal({first, item});
      first = item + 1;
      std::string results;
      report_ += work_.run(part_for({item, first}), {item, first}, results);
      const Apart apart(context_);
      work_.take({item, first}, results);
    }
    deal({first, work_.items.end});
    report_.seconds = monitor_.seconds();
    return report_;
  }

 private:
  double cost_of(Interval items) const {
    return work_.cost_before(items.end) - work_.cost_before(items.first);
  }

  Context part_for(Interval items) const {
    return context_.for_part(cost_of({work_.items.first, items.first}) / total_,
                             cost_of({work_.items.first, items.end}) / total_);
  }

  void find_items_over(double cost, Interval items, std::vector<Index>& found) const {
    if (cost_of(items) <= cost) return;
    if (items.size() == 1) return found.push_back(items.first);
    const Index middle = std::midpoint(items.first, items.end);
    find_items_over(cost, {items.first, middle}, found);
    find_items_over(cost, {middle, items.end}, found);
  }

  // The end of the first items that are nearest to a cost.
  Index end_at(Interval items, double cost) const {
    const auto is_within = [&](Index item) {
      return (work_.cost_before(item) + work_.cost_before(item + 1)) / 2 - work_.cost_before(items.first) <
             cost;
    };
    const auto all = std::views::iota(items.first, items.end);
    return items.first + static_cast<Index>(std::ranges::partition_point(all, is_within) - all.begin());
  }

  void deal(Interval items) {
    const Apart apart(context_);
    const Index ranks = std::ssize(standings_);
    Index threads = 0;
    for (const Standing& standing : standings_) threads += standing.threads;
    Index rounds = std::min({most_rounds, items.size() / (fewest_thread_items * threads),
                             static_cast<Index>(cost_of(items) / least_block_cost) / ranks});
    std::vector<Interval> blocks;
    std::future<std::vector<Header>> earlier;
    for (; !items.empty(); --rounds) {
      const Index end = rounds > 1 ? end_at(items, cost_of(items) / static_cast<double>(rounds)) : items.end;
      const Interval round{items.first,
                           std::clamp(end, items.first + 1, items.first + ranks * work_.most_block_items)};
      items.first = round.end;
      std::vector<Interval> next = cut(round);

      const Stopwatch stopwatch;
      std::string results;
      if (!next[own_].empty()) report_ += work_.run(part_for(round).with_ranks({}), next[own_], results);
      const Header header{std::ssize(results), stopwatch.seconds(), monitor_.seconds()};
      if (earlier.valid()) learn(blocks, earlier.get());
      blocks = std::move(next);
      for (std::size_t k = 0; k < blocks.size(); ++k) standings_[k].pending_cost = cost_of(blocks[k]);
      // The last round has nothing to run beside it.
      earlier = std::async(items.empty() ? std::launch::deferred : std::launch::async, &Rounds::exchange,
                           this, blocks, header, std::move(results));
    }
    if (earlier.valid()) learn(blocks, earlier.get());
  }

  void learn(const std::vector<Interval>& blocks, const std::vector<Header>& headers) {
    for (std::size_t k = 0; k < standings_.size(); ++k) {
      Standing& standing = standings_[k];
      standing.cost += cost_of(blocks[k]);
      standing.seconds += headers[k].seconds;
      standing.end_seconds = headers[k].end_seconds;
      standing.pending_cost = 0;
    }
  }

  // A rank that is behind gets less, but never so little that its rate could not be seen to change.
  std::vector<Interval> cut(Interval round) const {
    const bool is_timed = std::ranges::all_of(
        standings_, [](const Standing& each) { return each.cost > 0 && each.seconds > 0; });
    std::vector<double> rates, starts, costs;
    for (const Standing& standing : standings_) {
      rates.push_back(is_timed ? standing.cost / standing.seconds : standing.threads);
      starts.push_back(is_timed ? standing.end_seconds + standing.pending_cost / rates.back() : 0);
    }
    const double rate = std::reduce(rates.begin(), rates.end()), seconds = cost_of(round) / rate;
    const double mean_start = std::inner_product(rates.begin(), rates.end(), starts.begin(), 0.0) / rate;
    for (std::size_t k = 0; k < rates.size(); ++k)
      costs.push_back(rates[k] * std::max(seconds + mean_start - starts[k], seconds / 8));
    std::inclusive_scan(costs.begin(), costs.end(), costs.begin());

    std::vector<Interval> blocks;
    blocks.reserve(costs.size());
    for (const double cost : costs) {
      blocks.push_back({blocks.empty() ? round.first : blocks.back().end,
                        end_at(round, cost / costs.back() * cost_of(round))});
    }
    blocks.back().end = round.end;
    return blocks;
  }

  std::vector<Header> exchange(const std::vector<Interval>& blocks, Header header,
                               const std::string& own) const {
    Network& network = context_.ranks().network();
    std::vector<Header> headers(blocks.size(), header);
    std::vector<std::string> results(blocks.size());
    std::vector<std::unique_ptr<Transfer>> transfers;
    // This thread sleeps while it waits, since the others are at work.
    const auto with_each_other = [&](const auto& start) {
      for (std::size_t k = 0; k < blocks.size(); ++k) {
        if (k != own_) start(static_cast<int>(k), headers[k], results[k]);
      }
      for (const auto& transfer : transfers) wait_for(*transfer, monitor_, shortest_sleep);
      transfers.clear();
    };
    with_each_other([&](int rank, Header& theirs, std::string& /*bytes*/) {
      transfers.push_back(network.receive(rank, Tag::results, &theirs, sizeof theirs));
      transfers.push_back(network.send(rank, Tag::results, &header, sizeof header));
    });
    with_each_other([&](int rank, const Header& theirs, std::string& bytes) {
      bytes.resize(static_cast<std::size_t>(theirs.bytes));
      transfers.push_back(network.receive(rank, Tag::results, bytes.data(), theirs.bytes));
      transfers.push_back(network.send(rank, Tag::results, own.data(), header.bytes));
    });
    for (std::size_t k = 0; k < blocks.size(); ++k) {
      if (!blocks[k].empty()) work_.take(blocks[k], k == own_ ? own : results[k]);
    }
    return headers;
  }

  const Context& context_;
  const Context quiet_;
  const Monitor monitor_;
  const OrderedWork& work_;
  const std::size_t own_;
  const double total_;
  std::vector<Standing> standings_;
  Report report_;
};

}  // namespace

Report share_in_order(const Context& context, const OrderedWork& work) {
  return on_all_ranks(context, [&] { return Rounds(context, work).run(); });
}

}  // namespace yoke::detail
