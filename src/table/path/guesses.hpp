// The squares of a grid that a path will probably cross, computed by other threads while one walks.
//
// The guess is the straight line from the walk to the table's first corner. Each thread that comes free draws
// it afresh, and takes the nearest square on it that nobody has, so a path that strays is soon followed.
#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <list>
#include <mutex>
#include <optional>

#include "runtime/pool.hpp"
#include "table/path/region.hpp"

namespace yoke::detail {

/// For paths that go only up and left, so that a square serves wherever the path enters it. It must outlive
/// the tasks that it spawns.
class Guesses {
 public:
  /// The most squares that are held for each thread: those on the line, and those of wrong guesses.
  static constexpr Index squares_per_thread = 3;

  /// `threads` includes the one that walks, and any of them may call `compute`.
  Guesses(const Region& region, Index threads, std::function<void(Region&)> compute);

  /// Moves the walk to a cell of the region, and gives that cell's square, computed, until the next call.
  /// Throws what `compute` has thrown, on any thread.
  const Region& enter(Index row, Index column, const Spawn& spawn);
  /// The walk has ended, so no further square is begun.
  void stop();

 private:
  using Lock = std::unique_lock<std::mutex>;

  struct Spot {
    Index row, column;
  };

  struct Square {
    Square(const Region& parent, Rectangle cells) : region(parent, cells) {}
    Region region;
    bool is_computed = false;
  };

  const Square* find(Index row, Index column) const;
  void drop_passed();
  std::optional<Spot> next_guess();
  void take(Spot cell, Lock& lock, const Spawn& spawn);
  void unlock_and_call_helper(Lock& lock, Index most_helpers, const Spawn& spawn);

  const Region& region_;
  const Index threads_;
  const std::function<void(Region&)> compute_;
  std::mutex mutex_;  // for all below
  std::condition_variable computed_;
  std::list<Square> squares_;
  std::optional<Spot> walk_;
  Index helpers_ = 0;
  std::exception_ptr failure_;
};

}  // namespace yoke::detail
