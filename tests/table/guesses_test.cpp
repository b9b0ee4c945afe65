// The squares ahead of a walk, whenever their helpers run, and if they never do or fail.
#include "table/path/guesses.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <latch>
#include <random>
#include <thread>

namespace yoke::test {
namespace {

using detail::Guesses;
using detail::Region;

// Keeps the tasks that are spawned, for a test to run when it likes.
class GuessedSquares : public testing::Test {
 protected:
  static constexpr Index threads = 16, last_row = 8999, last_column = 6999;

  GuessedSquares() { whole_.add_grid(6, memory_, Location::host()); }

  void enter(Index row, Index column) {
    const Region& square = guesses_.enter(row, column, spawn_);
    EXPECT_TRUE(square.holds(row, column) && square.problem().is_alone) << row << ", " << column;
  }

  void wander(const std::function<void()>& after_each_square) {
    std::mt19937 random(1);
    for (Index row = last_row, column = last_column; row >= 0 && column >= 0;) {
      enter(row, column);
      after_each_square();
      (random() % 2 == 0 ? row : column) -= static_cast<Index>(random() % 100);
    }
    guesses_.stop();
  }

  // Empty if there is none.
  std::function<void()> next_task() {
    const std::scoped_lock lock(mutex_);
    if (tasks_.empty()) return {};
    std::function<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    return task;
  }
  void run_tasks() {
    while (const auto task = next_task()) task();
  }

  Index held() const { return token_.use_count() - 1; }
  void stop() { guesses_.stop(); }

  std::function<void(const Region&)> on_compute_ = [](const Region& /*square*/) {};
  std::atomic<Index> computed_ = 0;

 private:
  // Of a table whose cells are never looked at.
  static detail::Problem blank_problem() {
    static const char program = 0;
    static const detail::Kernels kernels = [] {
      detail::Kernels blank{};
      blank.in_strips = true;
      blank.program_bytes = blank.edge_bytes = blank.cell_bytes = 1;
      blank.border = [](auto...) {};
      blank.path.place = [](void*, const detail::Frame&, const void*) {};
      blank.path.south = [](auto...) {};
      return blank;
    }();
    detail::Problem problem;
    problem.kernels = &kernels;
    problem.program = &program;
    problem.rows = last_row + 1;
    problem.columns = last_column + 1;
    return problem;
  }

  void compute(Region& square) {
    EXPECT_FALSE(square.problem().is_alone) << "computed twice";
    square.problem().top_edge = [token = token_](void* /*edge*/) {};
    on_compute_(square);
    square.problem().is_alone = true;
    ++computed_;
  }

  const Context context_{{.device = Device::cpu}};
  detail::MarkMemory memory_{context_.runtime(), 0};
  Region whole_{blank_problem()};
  std::shared_ptr<int> token_ = std::make_shared<int>();  // each square has a copy
  Guesses guesses_{whole_, threads, [this](Region& square) { compute(square); }};
  std::mutex mutex_;
  std::list<std::function<void()>> tasks_;
  const detail::Spawn spawn_ = [this](std::function<void()> task) {
    const std::scoped_lock lock(mutex_);
    tasks_.push_back(std::move(task));
  };
};

TEST_F(GuessedSquares, AreComputedOnceByManyThreads) {
  on_compute_ = [](const Region& /*square*/) { std::this_thread::sleep_for(std::chrono::microseconds(300)); };
  std::list<std::jthread> helpers;
  wander([&] {
    while (auto task = next_task()) helpers.emplace_back(std::move(task));
  });
  EXPECT_FALSE(helpers.empty());
}

TEST_F(GuessedSquares, TheWalkNeedsNoHelper) {
  wander([&] { EXPECT_EQ(held(), 1); });
}

TEST_F(GuessedSquares, HelpersKeepAheadOfAWalkOnTheLine) {
  for (Index step = 0; step < last_column; step += 16) {
    const Index before = computed_;
    enter(last_column - step, last_column - step);
    EXPECT_EQ(computed_ - before, step == 0 ? 1 : 0) << step;
    run_tasks();
  }
}

TEST_F(GuessedSquares, WrongGuessesFillTheirRoomAndNoMore) {
  Index most = 0;
  on_compute_ = [&](const Region& /*square*/) { most = std::max(most, held()); };
  for (Index row = last_row; row >= 0; row -= 64) {  // straight up, and the line leads to the left
    enter(row, last_column);
    run_tasks();
  }
  EXPECT_EQ(most + 1, Guesses::squares_per_thread * threads);  // one is left for a square that the walk needs
}

TEST_F(GuessedSquares, NoneIsBegunAfterTheWalk) {
  enter(last_row, last_column);
  stop();
  run_tasks();
  EXPECT_EQ(computed_, 1);
}

TEST_F(GuessedSquares, AHelpersFailureEndsTheWalkThatWaitsForIt) {
  enter(63, 127);
  std::latch has_begun(1);
  on_compute_ = [&](const Region& /*square*/) {  // the only other one
    has_begun.count_down();
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    throw Error("no memory, say");
  };
  const std::jthread helper(next_task());
  has_begun.wait();
  EXPECT_THROW(enter(63, 63), Error);
}

}  // namespace
}  // namespace yoke::test
