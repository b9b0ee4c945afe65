#include "runtime/share/dealer.hpp"

#include <algorithm>
#include <ranges>

#include "yoke/core/math.hpp"

namespace yoke::detail {
namespace {

constexpr double growth = 8;
constexpr double flat = 1.5, jitter_seconds = 1e-5;  // a time within these of the latency is no longer
constexpr double surprise = 256;
constexpr double least_cautious_seconds = 8e-5;
constexpr double memory = 0.5;         // the weight of a hand's earlier chunks in its rate
constexpr double even_part = 1e-3;     // of the cost, so that no item is free
constexpr Index most_first_part = 64;  // a first chunk is at most this fraction of the items

}  // namespace

Dealer::Dealer(const Work& work) : work_(work) {
  if (work.items > 0) left_.push_back({0, work.items});
  if (!work.cost_before) return;
  first_cost_ = work.cost_before(0);
  total_cost_ = work.cost_before(work.items) - first_cost_;
}

Dealer::Hand& Dealer::seat(const Appetite& appetite) {
  const std::scoped_lock lock(mutex_);
  return hands_.emplace_back(Hand(appetite));
}

void Dealer::leave(Hand& hand) {
  const std::scoped_lock lock(mutex_);
  hand.seated_ = false;
}

Interval Dealer::take(Hand& hand, const Fits& fits) {
  const std::scoped_lock lock(mutex_);
  if (closed_ || left_.empty()) return {};
  const Interval next = left_.front();
  const auto chunk = [&](Index grains) {
    return Interval{next.first, std::min(next.end, next.first + grains * work_.grain)};
  };
  const Index all = divide_up(next.size(), work_.grain);
  Index grains = divide_up(std::min(hand.appetite_.first_items, work_.items / most_first_part), work_.grain);
  if (hand.rate() > 0) {
    const double wanted = wanted_cost(hand);
    if (wanted <= 0) return {};
    const auto cheap_enough = [&](Index count) { return count <= all && cost(chunk(count)) <= wanted; };
    grains = *std::ranges::partition_point(std::views::iota(Index{1}, all + 2), cheap_enough) - 1;
  }
  grains = std::clamp<Index>(grains, 1, all);
  while (grains > 1 && !fits(chunk(grains))) grains = grains * 3 / 4;
  return deal(hand, grains * work_.grain);
}

// Nothing, if the others will have done all the rest before the hand's smallest chunk could end.
double Dealer::wanted_cost(const Hand& hand) const {
  const double rest = cost_left();
  const Interval next = left_.front();
  const double grain = cost({next.first, std::min(next.end, next.first + work_.grain)});
  const double smallest = std::max(grain, hand.knee_) / hand.rate();
  const double backlog = hand.held_ / hand.rate();
  // An accelerator steps aside for any hand, but a thread only for accelerators: threads are all alike.
  const Totals others = totals(&hand, !hand.appetite_.is_accelerator);
  if (others.rate > 0 && backlog + smallest > (rest + others.held) / others.rate) return 0;

  const Totals all = totals(nullptr, false);
  const double until_the_end = (rest + all.held) / all.rate - backlog;
  const double usual = std::min(guided_seconds(hand, rest, all.rate), cautious_seconds(hand, all.rate));
  const double seconds = std::min(std::max(usual, filling_seconds(hand, until_the_end)), until_the_end);
  return std::min(std::max(smallest, seconds) * hand.rate(), growth * hand.largest_);
}

// A part of the time that is left.
double Dealer::guided_seconds(const Hand& hand, double rest, double total_rate) {
  const Appetite& appetite = hand.appetite_;
  return std::clamp(rest / total_rate / appetite.chunks_in_rest, appetite.least_seconds,
                    appetite.most_seconds);
}

// Items may cost far more than those before them, and a chunk cannot be taken back. So a hand takes no more
// than the others could match even then.
double Dealer::cautious_seconds(const Hand& hand, double total_rate) {
  const double others_rate = total_rate - hand.rate();
  return others_rate > 0 ? std::max(1 / others_rate / surprise, least_cautious_seconds) : highest<double>;
}

// While larger chunks take no longer, most of a GPU is idle, and its rate is far below what it could be. So
// its chunks grow until they pass that knee, and then stay beyond it.
double Dealer::filling_seconds(const Hand& hand, double until_the_end) {
  const double filled = 2 * hand.knee_ / hand.rate();
  if (!hand.appetite_.is_accelerator || hand.has_filled_) return filled;
  return std::max(filled, std::min(until_the_end / 4, hand.appetite_.most_seconds));
}

Interval Dealer::reserve(Hand& hand) {
  const std::scoped_lock lock(mutex_);
  return left_.empty() ? Interval() : deal(hand, work_.grain);
}

Interval Dealer::deal(Hand& hand, Index items) {
  Interval& next = left_.front();
  const Interval chunk{next.first, std::min(next.end, next.first + items)};
  hand.held_ += cost(chunk);
  ++hand.chunks_;
  next.first = chunk.end;
  if (next.empty()) left_.pop_front();
  return chunk;
}

void Dealer::finish(Hand& hand, Interval chunk, double busy_seconds, double own_seconds) {
  const double done = cost(chunk);
  const std::scoped_lock lock(mutex_);
  hand.held_ = --hand.chunks_ > 0 ? hand.held_ - done : 0;
  hand.latency_ = hand.largest_ == 0 ? own_seconds : std::min(hand.latency_, own_seconds);
  hand.largest_ = std::max(hand.largest_, done);
  if (hand.appetite_.is_accelerator && !hand.has_filled_ && done > hand.knee_) {
    hand.has_filled_ = own_seconds > flat * hand.latency_ + jitter_seconds;
    if (!hand.has_filled_) hand.knee_ = done;
  }
  hand.done_ = hand.done_ * memory + done;
  hand.seconds_ = hand.seconds_ * memory + std::max(busy_seconds, 1e-9);
}

void Dealer::give_back(Interval chunk) {
  if (chunk.empty()) return;
  const std::scoped_lock lock(mutex_);
  left_.insert(std::ranges::upper_bound(left_, chunk.first, {}, &Interval::first), chunk);
}

void Dealer::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
}

Index Dealer::grains_left() const {
  const std::scoped_lock lock(mutex_);
  Index grains = 0;
  for (const Interval part : left_) grains += divide_up(part.size(), work_.grain);
  return closed_ ? 0 : grains;
}

double Dealer::part_left() const {
  const std::scoped_lock lock(mutex_);
  return cost_left();
}

double Dealer::seconds_left() const {
  const std::scoped_lock lock(mutex_);
  const double rate = totals(nullptr, false).rate;
  return rate > 0 ? cost_left() / rate : 0;
}

// Whatever the caller's function returns, this is a positive number.
double Dealer::cost(Interval chunk) const {
  const double even = static_cast<double>(chunk.size()) / static_cast<double>(work_.items);
  if (total_cost_ == 0) return even;
  const double declared = position(chunk.end) - position(chunk.first);
  return even_part * even + (1 - even_part) * (declared > 0 ? std::min(declared, 1.0) : 0);
}

double Dealer::cost_left() const {
  double sum = 0;
  for (const Interval part : left_) sum += cost(part);
  return sum;
}

double Dealer::position(Index item) const { return (work_.cost_before(item) - first_cost_) / total_cost_; }

Dealer::Totals Dealer::totals(const Hand* except, bool only_accelerators) const {
  Totals sum;
  for (const Hand& hand : hands_) {
    if (!hand.seated_ || &hand == except || (only_accelerators && !hand.appetite_.is_accelerator)) continue;
    if (except != nullptr && hand.appetite_.is_accelerator && hand.chunks_ == 0)
      continue;  // it may be waiting too
    sum.rate += hand.rate();
    sum.held += hand.held_;
  }
  return sum;
}

}  // namespace yoke::detail
