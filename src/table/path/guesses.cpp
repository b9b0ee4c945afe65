#include "table/path/guesses.hpp"

#include <algorithm>

namespace yoke::detail {

Guesses::Guesses(const Region& region, Index threads, std::function<void(Region&)> compute)
    : region_(region), threads_(threads), compute_(std::move(compute)) {}

const Region& Guesses::enter(Index row, Index column, const Spawn& spawn) {
  Lock lock(mutex_);
  walk_ = Spot{row, column};
  for (;;) {
    if (failure_) std::rethrow_exception(failure_);
    const Square* square = find(row, column);
    if (square == nullptr) {
      drop_passed();
      take(*walk_, lock, spawn);
    } else if (square->is_computed) {
      unlock_and_call_helper(lock, threads_ / 2, spawn);
      return square->region;
    } else if (const std::optional<Spot> guess = next_guess()) {
      take(*guess, lock, spawn);
    } else {
      computed_.wait(lock);  // for a thread that is at work, never for a task that has yet to start
    }
  }
}

void Guesses::stop() {
  const Lock lock(mutex_);
  walk_.reset();
}

const Guesses::Square* Guesses::find(Index row, Index column) const {
  const auto found =
      std::ranges::find_if(squares_, [&](const Square& square) { return square.region.holds(row, column); });
  return found == squares_.end() ? nullptr : &*found;
}

void Guesses::drop_passed() {
  squares_.remove_if([&](const Square& square) {
    const Rectangle& cells = square.region.cells();
    return square.is_computed && (cells.rows.first > walk_->row || cells.columns.first > walk_->column);
  });
}

// A cell of the nearest square on the line that is not held. Room is left for one that the walk needs.
std::optional<Guesses::Spot> Guesses::next_guess() {
  if (!walk_ || failure_) return std::nullopt;
  drop_passed();
  if (std::ssize(squares_) + 1 >= squares_per_thread * threads_) return std::nullopt;
  auto [row, column] = *walk_;
  const double slope = static_cast<double>(column + 1) / static_cast<double>(row + 1);
  const auto scaled = [](Index line, double by) {
    return static_cast<Index>(static_cast<double>(line) * by);
  };
  for (Index k = 0; k < threads_ + 2 && region_.holds(row, column); ++k) {
    if (find(row, column) == nullptr) return Spot{row, column};
    const auto [rows, columns] = region_.square_at(row, column);
    if (scaled(rows.first, slope) > columns.first) {
      row = rows.first - 1;
      column = std::min(column, scaled(rows.first, slope) - 1);
    } else {
      row = std::clamp(scaled(columns.first, 1 / slope) - 1, rows.first, row);
      column = columns.first - 1;
    }
  }
  return std::nullopt;
}

// Computes as much of a cell's square as the walk can still reach, with the lock let go meanwhile.
void Guesses::take(Spot cell, Lock& lock, const Spawn& spawn) {
  const auto [rows, columns] = region_.square_at(cell.row, cell.column);
  const Rectangle cells{Span{0, walk_->row + 1}.within(rows), Span{0, walk_->column + 1}.within(columns)};
  const auto square = squares_.emplace(squares_.end(), region_, cells);
  try {
    unlock_and_call_helper(lock, threads_ - 1, spawn);
    compute_(square->region);
    lock.lock();
    square->is_computed = true;
  } catch (...) {
    lock.lock();
    failure_ = std::current_exception();
  }
  computed_.notify_one();
}

// One at a time, as each calls the next. The walk's time is dear, so it calls one only when few are at work.
void Guesses::unlock_and_call_helper(Lock& lock, Index most_helpers, const Spawn& spawn) {
  const bool is_wanted = helpers_ < most_helpers && next_guess();
  if (is_wanted) ++helpers_;
  lock.unlock();
  if (!is_wanted) return;
  spawn([this, &spawn] {
    Lock own(mutex_);
    while (const std::optional<Spot> guess = next_guess()) take(*guess, own, spawn);
    --helpers_;
  });
}

}  // namespace yoke::detail
