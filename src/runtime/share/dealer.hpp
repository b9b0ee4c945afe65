// Hands out a range of work in chunks, to devices whose speeds nobody knows in advance.
//
// A chunk is a part of the time that is left, at its taker's latest rate, so chunks shrink toward the end and
// all finish together. First chunks are small and grow, to find the rates. All come from the front of the
// range: the rates are then of similar items, and results can be merged as they come.
#pragma once

#include <deque>
#include <functional>

#include "runtime/brief_mutex.hpp"
#include "runtime/share/knee.hpp"
#include "runtime/stopwatch.hpp"
#include "yoke/runtime/work.hpp"

namespace yoke::detail {

/// Any thread may use one. Amounts of work are fractions of the whole cost.
class Dealer {
 public:
  /// How large a taker's chunks may be.
  struct Appetite {
    Index first_items;
    Index lanes;  ///< The most items that it runs at once at full speed.
    double least_seconds, most_seconds;
    double chunks_in_rest;  ///< A chunk takes the time that is left, over this.
    bool is_accelerator;
  };

  /// A CPU thread, or an accelerator.
  class Hand {
    friend class Dealer;
    explicit Hand(const Appetite& appetite)
        : appetite_(appetite), knee_(appetite.first_items, appetite.lanes) {}
    double rate() const { return seconds_ > 0 ? done_ / seconds_ : 0; }

    Appetite appetite_;
    double done_ = 0, seconds_ = 0;  // of late
    double largest_ = 0;             // of its finished chunks
    Knee knee_;                      // a thread's stays at no items
    double held_ = 0;
    double since_ = 0;  // when it began on what it holds
    int chunks_ = 0;    // that it holds
    bool seated_ = true;
  };

  /// Says whether a chunk is small enough for the taker's memory.
  using Fits = std::function<bool(Interval)>;

  static Appetite thread_appetite();
  static Appetite accelerator_appetite(Index processors);

  /// `clock` gives seconds.
  explicit Dealer(
      const Work& work, std::function<double()> clock = [start = Stopwatch()] { return start.seconds(); });

  /// Before any dealing: the items cost what the work says.
  void expect_no_surprise() { is_cautious_ = false; }

  Hand& seat(Appetite appetite);
  void leave(Hand& hand);

  /// Empty if there is no work, or if the others will finish it sooner without this hand. A thread then
  /// leaves. An accelerator may ask again, since the items ahead may cost more than it seemed.
  Interval take(Hand& hand, const Fits& fits);
  /// One grain, set aside for a hand that must have some work.
  Interval reserve(Hand& hand);
  /// `busy_seconds` leaves out any overlap with the hand's other chunks, and `own_seconds` any wait.
  void finish(Hand& hand, Interval chunk, double busy_seconds, double own_seconds);
  /// For another hand to take.
  void give_back(Interval chunk);
  /// No more is handed out.
  void close();

  /// Grains that are not handed out.
  Index grains_left() const;
  /// Their part of the whole cost.
  double part_left() const;
  /// How long the seated hands should take for them, or 0 while that is unknown.
  double seconds_left() const;

 private:
  struct Totals {
    double rate = 0, held = 0;
  };

  double cost(Interval chunk) const;
  double cost_of_next(Index items) const;
  double cost_left() const;
  double position(Index item) const;
  Totals totals() const;
  Totals rivals_of(const Hand& hand) const;
  double wanted_cost(const Hand& hand) const;
  static double guided_seconds(const Hand& hand, double rest, double total_rate);
  static double cautious_seconds(const Hand& hand, double total_rate);
  Interval deal(Hand& hand, Index items);

  const Work& work_;
  const std::function<double()> clock_;
  double first_cost_ = 0, total_cost_ = 0;
  mutable BriefMutex mutex_;
  std::deque<Interval> left_;
  std::deque<Hand> hands_;
  bool closed_ = false;
  bool is_cautious_ = true;
};

}  // namespace yoke::detail
