// The squares ahead of a walk, with more threads than the machine may have, and with threads that let it
// down.
#include "table/path/guesses.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <random>
#include <thread>

namespace yoke::test {
namespace {

using detail::Guesses;
using detail::Region;

class GuessedSquares : public testing::Test {
 protected:
  static constexpr Index threads = 8;

  GuessedSquares() { whole_.add_grid(6, memory_, Location::host()); }

  // Wanders to the border. Each helper gets a thread, or with `helpers_run` false is never started.
  void walk(bool helpers_run, const std::function<void()>& on_compute) {
    const auto held = std::make_shared<int>();
    Guesses guesses(whole_, threads, [&](Region& square) {
      EXPECT_FALSE(square.problem().is_alone) << "computed twice";
      square.problem().top_edge = [held](void* /*edge*/) {};
      on_compute();
      square.problem().is_alone = true;
    });
    std::mutex mutex;
    std::list<std::jthread> helpers;
    const detail::Spawn spawn = [&](std::function<void()> task) {
      const std::scoped_lock lock(mutex);
      if (!helpers_run) return;
      helpers.emplace_back([this, task = std::move(task)] {
        try {
          task();
        } catch (const Error&) {
          ++failures_;
        }
      });
    };
    std::mt19937 random(1);
    for (Index row = 8999, column = 6999; row >= 0 && column >= 0;) {
      const Region& square = guesses.enter(row, column, spawn);
      EXPECT_TRUE(square.holds(row, column) && square.problem().is_alone) << row << ", " << column;
      EXPECT_LE(held.use_count() - 1, Guesses::squares_per_thread * threads);
      (random() % 2 == 0 ? row : column) -= static_cast<Index>(random() % 100);
    }
    guesses.stop();
    const auto next_helper = [&] {
      const std::scoped_lock lock(mutex);
      if (helpers.empty()) return std::jthread();
      std::jthread first = std::move(helpers.front());
      helpers.pop_front();
      return first;
    };
    while (next_helper().joinable()) {
    }
  }

  bool is_helper() const { return std::this_thread::get_id() != walker_; }

  std::atomic<int> failures_ = 0;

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
    problem.rows = 9000;
    problem.columns = 7000;
    return problem;
  }

  const std::thread::id walker_ = std::this_thread::get_id();
  const Context context_{{.device = Device::cpu}};
  detail::MarkMemory memory_{context_.runtime(), 0};
  Region whole_{blank_problem()};
};

void take_a_while() { std::this_thread::sleep_for(std::chrono::microseconds(300)); }

TEST_F(GuessedSquares, AreComputedOnceByManyThreads) {
  std::atomic<int> by_helpers = 0;
  walk(true, [&] {
    by_helpers += static_cast<int>(is_helper());
    take_a_while();
  });
  EXPECT_GT(by_helpers, 0);
}

TEST_F(GuessedSquares, TheWalkNeedsNoHelper) {
  int computed = 0;
  walk(false, [&] { ++computed; });
  EXPECT_GT(computed, 7000 / 100);
}

TEST_F(GuessedSquares, TheWalkDoesNotWaitForAHelperThatFailed) {
  walk(true, [&] {
    take_a_while();
    if (is_helper()) throw Error("no memory, say");
  });
  EXPECT_GT(failures_, 0);
}

}  // namespace
}  // namespace yoke::test
