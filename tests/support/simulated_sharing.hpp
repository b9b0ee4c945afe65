// Work sharing against a simulated clock: the real dealer, with threads and a GPU that are only sums.
#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <numeric>
#include <random>
#include <utility>
#include <vector>

#include "runtime/share/dealer.hpp"

namespace yoke::test {

/// An item's cost is its seconds on one thread.
struct SimulatedMachine {
  int threads = 16;
  Index gpu_lanes = 256;  ///< Items that the GPU runs at once. Fewer take as long.
  double gpu_speed = 16;  ///< When it is full, in threads.
  double launch_seconds = 2e-5;
  double start_seconds = 4e-4;  ///< Before the GPU's first chunk.
  unsigned seed = 1;            ///< For the launches' jitter.
  bool is_forced = false;       ///< The GPU's first chunk is then one item, which is reserved for it.
};

class SimulatedSharing {
 public:
  SimulatedSharing(const SimulatedMachine& machine, std::vector<double> costs)
      : machine_(machine),
        costs_(std::move(costs)),
        work_{.items = std::ssize(costs_)},
        dealer_(work_, [this] { return now_; }),
        gpu_(dealer_.seat(detail::Dealer::accelerator_appetite(std::max<Index>(1, machine.gpu_lanes / 128)))),
        reserved_(machine.is_forced ? dealer_.reserve(gpu_) : Interval()),
        random_(machine.seed) {
    for (int k = 0; k < machine.threads; ++k)
      threads_.push_back({&dealer_.seat(detail::Dealer::thread_appetite())});
    for (; dealer_.grains_left() > 0 || !threads_.empty() || !kernels_.empty(); now_ += tick) {
      const bool has_paused = advance_threads();
      if (now_ >= machine.start_seconds &&
          (has_paused || threads_.empty() || now_ - tended_ > relief_seconds))
        tend();
      advance_gpu();
    }
  }

  /// Its rate over the sum of the processors' full rates.
  double efficiency() const { return sum({0, work_.items}) / (machine_.threads + machine_.gpu_speed) / now_; }
  const std::vector<Index>& gpu_chunks() const { return gpu_chunks_; }

 private:
  static constexpr double tick = 2e-6, relief_seconds = 5e-4;
  static constexpr std::size_t in_flight = 3, side_by_side = 2;

  struct Thread {
    detail::Dealer::Hand* hand;
    Interval chunk{};
    double start = 0, end = 0;
  };
  struct Kernel {
    Interval chunk;
    double sent;
    double cost_left;
    double seconds_left;  // of its costliest item
    double own_seconds = 0, end = 0;
  };

  double sum(Interval chunk) const {
    return std::reduce(costs_.begin() + chunk.first, costs_.begin() + chunk.end);
  }
  Interval take(detail::Dealer::Hand& hand) {
    return dealer_.take(hand, [](Interval /*chunk*/) { return true; });
  }

  // Says whether any thread was between two chunks.
  bool advance_threads() {
    bool has_paused = false;
    for (Thread& thread : threads_) {
      if (thread.end > now_) continue;
      has_paused = true;
      const double seconds = thread.end - thread.start;
      if (!thread.chunk.empty()) dealer_.finish(*thread.hand, thread.chunk, seconds, seconds);
      thread.chunk = take(*thread.hand);
      thread.start = now_;
      thread.end = now_ + sum(thread.chunk);
      if (thread.chunk.empty()) dealer_.leave(*thread.hand);
    }
    std::erase_if(threads_, [](const Thread& thread) { return thread.chunk.empty(); });
    return has_paused;
  }

  void tend() {
    tended_ = now_;
    for (; !kernels_.empty() && kernels_.front().end > 0; kernels_.pop_front()) {
      const Kernel& kernel = kernels_.front();
      dealer_.finish(gpu_, kernel.chunk, kernel.end - std::max(kernel.sent, last_end_), kernel.own_seconds);
      last_end_ = std::max(last_end_, kernel.end);
    }
    while (kernels_.size() < (last_end_ > 0 ? in_flight : 1)) {
      const Interval chunk = reserved_.empty() ? take(gpu_) : std::exchange(reserved_, {});
      if (chunk.empty()) return;
      const double costliest = *std::max_element(costs_.begin() + chunk.first, costs_.begin() + chunk.end);
      const double launch = machine_.launch_seconds * (1 + static_cast<double>(random_() % 100) / 50);
      kernels_.push_back({chunk, now_, sum(chunk), launch + costliest / lane_speed()});
      gpu_chunks_.push_back(chunk.size());
    }
  }

  // The older of two kernels gets the lanes first.
  void advance_gpu() {
    Index free_lanes = machine_.gpu_lanes;
    std::size_t running = 0;
    for (Kernel& kernel : kernels_) {
      if (kernel.end > 0 || ++running > side_by_side) continue;
      const Index lanes = kernel.cost_left > 0 ? std::min(free_lanes, kernel.chunk.size()) : 0;
      free_lanes -= lanes;
      kernel.own_seconds += tick;
      kernel.cost_left -= static_cast<double>(lanes) * lane_speed() * tick;
      if (lanes > 0 || kernel.cost_left <= 0) kernel.seconds_left -= tick;
      if (kernel.cost_left <= 0 && kernel.seconds_left <= 0) kernel.end = now_ + tick;
    }
  }

  double lane_speed() const { return machine_.gpu_speed / static_cast<double>(machine_.gpu_lanes); }

  const SimulatedMachine machine_;
  const std::vector<double> costs_;
  const Work work_;
  double now_ = 0, tended_ = 0, last_end_ = 0;
  detail::Dealer dealer_;
  detail::Dealer::Hand& gpu_;
  Interval reserved_;
  std::minstd_rand random_;
  std::vector<Thread> threads_;
  std::deque<Kernel> kernels_;
  std::vector<Index> gpu_chunks_;
};

}  // namespace yoke::test
