#include "runtime/share/dealer.hpp"

#include <algorithm>
#include <ranges>

#include "yoke/core/math.hpp"

namespace yoke::detail {
namespace {

constexpr double growth = 8;
constexpr double surprise = 256;
constexpr double least_cautious_seconds = 8e-5;
constexpr double memory = 0.5;         // the weight of a hand's earlier chunks in its rate
constexpr double even_part = 1e-3;     // of the cost, so that no item is free
constexpr Index most_first_part = 64;  // a first chunk is at most this fraction of the items

}  // namespace

// Short chunks let a thread soon help with a copy, see a cancellation, or meet items that cost far more.
Dealer::Appetite Dealer::thread_appetite() {
  return {.first_items = 1,
          .lanes = 1,
          .least_seconds = 3e-5,
          .most_seconds = 4e-4,
          .chunks_in_rest = 4,
          .is_accelerator = false};
}

// Three chunks of `most_seconds` still end soon after a cancellation. Only the knee's floor makes one longer.
Dealer::Appetite Dealer::accelerator_appetite(Index processors) {
  return {.first_items = 8 * processors,
          .lanes = 128 * processors,
          .least_seconds = 2e-4,
          .most_seconds = 0.05,
          .chunks_in_rest = 6,
          .is_accelerator = true};
}

Dealer::Dealer(const Work& work, std::function<double()> clock) : work_(work), clock_(std::move(clock)) {
  if (work.items > 0) left_.push_back({0, work.items});
  if (!work.cost_before) return;
  first_cost_ = work.cost_before(0);
  total_cost_ = work.cost_before(work.items) - first_cost_;
}

Dealer::Hand& Dealer::seat(Appetite appetite) {
  appetite.first_items = std::min(appetite.first_items, work_.items / most_first_part);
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
  Index grains = divide_up(hand.appetite_.first_items, work_.grain);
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
  const auto seconds_for = [&](Index items) { return cost_of_next(items) / hand.rate(); };
  const double rest = cost_left();
  const double smallest = seconds_for(std::max(work_.grain, hand.knee_.items()));
  const double backlog = hand.held_ / hand.rate();
  const Totals others = rivals_of(hand);
  if (others.rate > 0 && backlog + smallest > (rest + others.held) / others.rate) return 0;

  const Totals all = totals();
  const double until_the_end = (rest + all.held) / all.rate - backlog;
  const double usual = std::min(guided_seconds(hand, rest, all.rate),
                                is_cautious_ ? cautious_seconds(hand, all.rate) : highest<double>);
  const double seconds = std::min(std::max(usual, seconds_for(hand.knee_.floor())), until_the_end);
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

Interval Dealer::reserve(Hand& hand) {
  const std::scoped_lock lock(mutex_);
  return left_.empty() ? Interval() : deal(hand, work_.grain);
}

Interval Dealer::deal(Hand& hand, Index items) {
  Interval& next = left_.front();
  const Interval chunk{next.first, std::min(next.end, next.first + items)};
  hand.held_ += cost(chunk);
  if (hand.chunks_++ == 0) hand.since_ = clock_();
  next.first = chunk.end;
  if (next.empty()) left_.pop_front();
  return chunk;
}

void Dealer::finish(Hand& hand, Interval chunk, double busy_seconds, double own_seconds) {
  const double done = cost(chunk);
  const std::scoped_lock lock(mutex_);
  hand.held_ = --hand.chunks_ > 0 ? hand.held_ - done : 0;
  hand.since_ = clock_();
  hand.largest_ = std::max(hand.largest_, done);
  if (hand.appetite_.is_accelerator) hand.knee_.note(chunk.size(), own_seconds);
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
  const double rate = totals().rate;
  return rate > 0 ? cost_left() / rate : 0;
}

// Whatever the caller's function returns, this is a positive number.
double Dealer::cost(Interval chunk) const {
  const double even = static_cast<double>(chunk.size()) / static_cast<double>(work_.items);
  if (total_cost_ == 0) return even;
  const double declared = position(chunk.end) - position(chunk.first);
  return even_part * even + (1 - even_part) * (declared > 0 ? std::min(declared, 1.0) : 0);
}

double Dealer::cost_of_next(Index items) const {
  const Interval next = left_.front();
  return cost({next.first, std::min(next.end, next.first + items)});
}

double Dealer::cost_left() const {
  double sum = 0;
  for (const Interval part : left_) sum += cost(part);
  return sum;
}

double Dealer::position(Index item) const { return (work_.cost_before(item) - first_cost_) / total_cost_; }

Dealer::Totals Dealer::totals() const {
  Totals sum;
  for (const Hand& hand : hands_) {
    if (hand.seated_) sum = {sum.rate + hand.rate(), sum.held + hand.held_};
  }
  return sum;
}

// An accelerator steps aside for any hand at work, but a thread only for accelerators: threads are all alike.
// A rival's rate may be that of cheaper items than it has now, and it is then overdue.
Dealer::Totals Dealer::rivals_of(const Hand& hand) const {
  const double now = clock_();
  Totals sum;
  for (const Hand& other : hands_) {
    const bool is_rival = other.appetite_.is_accelerator ? other.chunks_ > 0 : hand.appetite_.is_accelerator;
    if (!other.seated_ || &other == &hand || !is_rival) continue;
    const double spent = other.chunks_ > 0 ? now - other.since_ : 0;
    sum.rate += other.held_ < other.rate() * spent ? other.held_ / spent : other.rate();
    sum.held += other.held_;
  }
  return sum;
}

}  // namespace yoke::detail
