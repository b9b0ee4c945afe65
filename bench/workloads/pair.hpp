// What the workloads on two sequences share.
#pragma once

#include "workloads/workload.hpp"

namespace yoke::bench {

struct Solved {
  double answer;
  Report report;
};

/// `Job` has `element(byte)`, `solve(context, a, b)` and `plain(a, b)`, and is symmetric in a and b.
template <class Job>
class Pair final : public Workload {
 public:
  using Values = std::vector<decltype(Job::element(0U))>;

  Pair(const Setup& setup, Values a, Values b) : a_(setup, std::move(a)), b_(setup, std::move(b)) {}
  /// Unrelated ones.
  explicit Pair(const Setup& setup)
      : Pair(setup, random_values(setup.rows, 1, Job::element),
             random_values(setup.columns, 2, Job::element)) {}

  Report run(const Context& context) override {
    const Solved solved = Job::solve(context, a_.view(), b_.view());
    answer_ = solved.answer;
    return solved.report;
  }
  void run_plain() override { answer_ = Job::plain(a_.host(), b_.host()); }
  double take_answer() override { return std::exchange(answer_, -1); }
  std::optional<double> other_answer(const Context& context) override {
    return Job::solve(context, b_.view(), a_.view()).answer;
  }

 private:
  Placed<decltype(Job::element(0U))> a_, b_;
  double answer_ = -1;
};

}  // namespace yoke::bench
