// What the workloads on many pairs share.
#pragma once

#include "workloads/workload.hpp"
#include "yoke/table/pairs.hpp"

namespace yoke::bench {

/// `Job` has `element(byte)`, `plain(a, b)`, and `solve_batch(context, pairs, answers)`, which appends a
/// float for each pair. It is symmetric in a and b.
template <class Job>
class Batch final : public Workload {
  using Element = decltype(Job::element(0U));

 public:
  Batch(const Setup& setup, bool is_spread)
      : setup_(setup),
        a_starts_(starts(is_spread ? setup.pairs : 1, setup.rows, is_spread, 3)),
        b_starts_(starts(setup.pairs, setup.columns, is_spread, 4)),
        a_(setup, random_values(a_starts_.back(), 1, Job::element)),
        b_(setup, random_values(b_starts_.back(), 2, Job::element)),
        is_spread_(is_spread) {
    answers_.reserve(static_cast<std::size_t>(setup.pairs));
  }

  std::optional<Index> cell_count() const override {
    Index sum = 0;
    for (std::size_t k = 0, a = 0; k + 1 < b_starts_.size(); ++k, a += is_spread_)
      sum += (a_starts_[a + 1] - a_starts_[a]) * (b_starts_[k + 1] - b_starts_[k]);
    return sum;
  }

  Report run(const Context& context) override { return run_either_way(context, false); }

  void run_plain() override {
    const auto sequence = [](const std::vector<Element>& values, const std::vector<Index>& starts,
                             std::size_t k) {
      return std::vector<Element>(values.begin() + starts[k], values.begin() + starts[k + 1]);
    };
    answers_.clear();
    for (std::size_t k = 0; k + 1 < b_starts_.size(); ++k) {
      answers_.push_back(static_cast<float>(
          Job::plain(sequence(a_.host(), a_starts_, is_spread_ ? k : 0), sequence(b_.host(), b_starts_, k))));
    }
  }

  double take_answer() override {
    const double answer = checksum(answers_);
    answers_.clear();
    return answer;
  }

  std::optional<double> transposed_answer(const Context& context) override {
    run_either_way(context, true);
    return take_answer();
  }

 private:
  static std::vector<Index> starts(Index count, Index most, bool is_spread, unsigned seed) {
    std::mt19937_64 random(seed);
    const auto choices = static_cast<std::uint64_t>(is_spread ? most - most / 100 + 1 : 1);
    std::vector<Index> list{0};
    while (std::ssize(list) <= count)
      list.push_back(list.back() + most - static_cast<Index>(random() % choices));
    return list;
  }

  Report run_either_way(const Context& context, bool transposed) {
    answers_.clear();
    if (is_spread_) {
      const RaggedView<Element> a{a_.view(), a_starts_}, b{b_.view(), b_starts_};
      return Job::solve_batch(context, transposed ? zipped(b, a) : zipped(a, b), answers_);
    }
    const MatrixView a(a_.view().data, 1, setup_.rows, a_.view().location);
    const MatrixView b(b_.view().data, setup_.pairs, setup_.columns, b_.view().location);
    return Job::solve_batch(context, transposed ? across(b, a) : across(a, b), answers_);
  }

  Setup setup_;
  std::vector<Index> a_starts_, b_starts_;
  Placed<Element> a_, b_;
  bool is_spread_;
  std::vector<float> answers_;
};

}  // namespace yoke::bench
