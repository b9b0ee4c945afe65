// Which records a command on pairs compares, and in what order.
#pragma once

#include <cstddef>
#include <optional>

namespace yoke::cli {

class PairOrder {
 public:
  enum class Kind {
    within,  ///< Each i < j of one list.
    across,  ///< Each of A against each of B, A outermost.
    zipped,
  };
  struct Pair {
    std::size_t a, b;
  };

  PairOrder(Kind kind, std::size_t a_count, std::size_t b_count)
      : kind_(kind), a_count_(a_count), b_count_(b_count) {
    start_row();
  }

  double count() const {
    const auto a = static_cast<double>(a_count_);
    return kind_ == Kind::zipped   ? a
           : kind_ == Kind::within ? a * (a - 1) / 2
                                   : a * static_cast<double>(b_count_);
  }

  std::optional<Pair> next() {
    if (next_.a == a_count_ || next_.b >= b_count_) return std::nullopt;
    const Pair pair = next_;
    if (kind_ == Kind::zipped || ++next_.b == b_count_) {
      ++next_.a;
      start_row();
    }
    return pair;
  }

 private:
  void start_row() { next_.b = kind_ == Kind::across ? 0 : kind_ == Kind::zipped ? next_.a : next_.a + 1; }

  Kind kind_;
  std::size_t a_count_, b_count_;
  Pair next_{};
};

}  // namespace yoke::cli
