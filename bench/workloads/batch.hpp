// What the workloads on many pairs share.
#pragma once

#include "workloads/workload.hpp"
#include "yoke/table/pairs.hpp"

namespace yoke::bench {

enum class Pairing { one_against, spread, square };

/// `Job` has `element(byte)`, `plain(a, b)`, and `solve_batch(context, pairs, answers)`, which appends a
/// float for each pair. It is symmetric in a and b.
template <class Job>
class Batch final : public Workload {
  using Element = decltype(Job::element(0U));

 public:
  Batch(const Setup& setup, Pairing pairing)
      : setup_(setup),
        is_spread_(pairing == Pairing::spread),
        a_count_(is_spread_                   ? setup.pairs
                 : pairing == Pairing::square ? middle_factor(setup.pairs)
                                              : 1),
        b_count_(is_spread_ ? setup.pairs : setup.pairs / a_count_),
        a_starts_(starts(a_count_, setup.rows, is_spread_, 3)),
        b_starts_(starts(b_count_, setup.columns, is_spread_, 4)),
        a_(setup, random_values(a_starts_.back(), 1, Job::element)),
        b_(setup, random_values(b_starts_.back(), 2, Job::element)) {
    answers_.reserve(static_cast<std::size_t>(setup.pairs));
  }

  std::optional<Index> cell_count() const override {
    Index sum = 0;
    each_pair([&](std::size_t a, std::size_t b) {
      sum += (a_starts_[a + 1] - a_starts_[a]) * (b_starts_[b + 1] - b_starts_[b]);
    });
    return sum;
  }

  Report run(const Context& context) override { return run_either_way(context, false); }

  void run_plain() override {
    const auto sequence = [](const std::vector<Element>& values, const std::vector<Index>& starts,
                             std::size_t k) {
      return std::vector<Element>(values.begin() + starts[k], values.begin() + starts[k + 1]);
    };
    answers_.clear();
    each_pair([&](std::size_t a, std::size_t b) {
      answers_.push_back(static_cast<float>(
          Job::plain(sequence(a_.host(), a_starts_, a), sequence(b_.host(), b_starts_, b))));
    });
  }

  double take_answer() override {
    const double answer = checksum(answers_);
    answers_.clear();
    return answer;
  }

  std::optional<double> other_answer(const Context& context) override {
    run_either_way(context, true);
    if (!is_spread_) {
      const std::vector<float> by_b = std::exchange(answers_, {});
      each_pair(
          [&](std::size_t a, std::size_t b) { answers_.push_back(by_b[b * (a_starts_.size() - 1) + a]); });
    }
    return take_answer();
  }

 private:
  static Index middle_factor(Index number) {
    Index best = 1;
    for (Index factor = 2; factor * factor <= number; ++factor) best = number % factor == 0 ? factor : best;
    return best;
  }

  void each_pair(auto take) const {
    for (Index k = 0; k < setup_.pairs; ++k)
      take(static_cast<std::size_t>(is_spread_ ? k : k / b_count_), static_cast<std::size_t>(k % b_count_));
  }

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
    const MatrixView a(a_.view().data, a_count_, setup_.rows, a_.view().location);
    const MatrixView b(b_.view().data, b_count_, setup_.columns, b_.view().location);
    return Job::solve_batch(context, transposed ? across(b, a) : across(a, b), answers_);
  }

  Setup setup_;
  bool is_spread_;
  Index a_count_, b_count_;
  std::vector<Index> a_starts_, b_starts_;
  Placed<Element> a_, b_;
  std::vector<float> answers_;
};

}  // namespace yoke::bench
