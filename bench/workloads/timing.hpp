// Timing runs, and checking their answers.
#pragma once

#include <algorithm>
#include <chrono>
#include <string>
#include <vector>

#include "workloads/workload.hpp"

namespace yoke::bench {

class Timing {
 public:
  /// Times one call.
  template <class Run>
  void add(Run&& run) {
    const auto start = std::chrono::steady_clock::now();
    run();
    add_value(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  void add_value(double value) { seconds_.insert(std::ranges::upper_bound(seconds_, value), value); }

  double median() const { return (seconds_[seconds_.size() / 2] + seconds_[(seconds_.size() - 1) / 2]) / 2; }
  double least() const { return seconds_.front(); }
  double most() const { return seconds_.back(); }

 private:
  std::vector<double> seconds_;
};

inline void require_answer(double found, double expected, const std::string& who) {
  if (found != expected)
    throw Error(who + " gave " + std::to_string(found) + ", and its check " + std::to_string(expected));
}

}  // namespace yoke::bench
