// For the peers' --check: seeded groups of varied pairs, and the score of a CIGAR.
#pragma once

#include "peer.hpp"

namespace yoke::bench {

inline std::string_view text_of(View<const char> view) {
  return {view.data, static_cast<std::size_t>(view.size)};
}
inline std::string_view part_of(std::string_view text, Interval part) {
  return text.substr(static_cast<std::size_t>(part.first), static_cast<std::size_t>(part.size()));
}

/// Pairs that are tried with one set of options, as a batch and one by one. Every 40th group has a few long
/// ones.
struct Group {
  Index number;
  Strings strings;
  Ragged<char> a, b;

  Group(Index group, std::string_view letters, Index shortest)
      : number(group), strings(static_cast<unsigned>(group), letters) {
    constexpr Index longest[] = {4, 70, 200, 700, 3000};
    constexpr double rates[] = {0, 0.01, 0.05, 0.15, 0.4};
    const bool is_long = group % 40 == 39;
    const Index most = longest[strings.below(std::ssize(longest))];
    const auto length = [&] {
      return is_long ? 20'000 + strings.below(20'001) : shortest + strings.below(most + 1 - shortest);
    };
    for (int k = 0; k < (is_long ? 3 : 32); ++k) {
      std::string first = strings.random(length());
      const Index kind = strings.below(5);  // unrelated, a copy amid other letters, or just a copy
      std::string second = kind == 0 ? strings.random(length())
                                     : strings.mutated(first, rates[strings.below(std::ssize(rates))]);
      if (kind == 1) {
        second.insert(0, strings.random(length() / 4));
        second += strings.random(length() / 4);
      }
      if (std::ssize(second) < shortest) second = strings.random(shortest);
      if (strings.below(4) == 0) std::swap(first, second);
      a.push_back(first);
      b.push_back(second);
    }
  }

  void require(Index pair, std::string_view what, Index found, Index expected) const {
    if (found == expected) return;
    throw Error(fmt::format("group {}, pair {} ({} x {}): {} is {}, and should be {}", number, pair,
                            a[pair].size, b[pair].size, what, found, expected));
  }

  /// Holds a CIGAR to the form that cigar.hpp promises, and to all of `x` and `y`.
  template <class Substitution>
  Index rescore(Index pair, const Cigar& cigar, std::string_view x, std::string_view y, int gap_open,
                int gap_extend, Substitution substitution) const {
    Index score = 0;
    char last = ' ';
    for (const auto [operation, length] : cigar) {
      const bool is_gap = operation == 'I' || operation == 'D';
      const auto in_x = static_cast<std::size_t>(operation == 'D' ? 0 : length);
      const auto in_y = static_cast<std::size_t>(operation == 'I' ? 0 : length);
      bool is_valid = length > 0 && operation != last && in_x <= x.size() && in_y <= y.size();
      for (std::size_t k = 0; is_valid && !is_gap && k < in_x; ++k) {
        is_valid = operation == (x[k] == y[k] ? '=' : 'X');
        score += substitution(x[k], y[k]);
      }
      require(pair, "the count of false runs in the CIGAR", is_valid ? 0 : 1, 0);
      if (is_gap) score -= gap_open + length * gap_extend;
      x.remove_prefix(in_x);
      y.remove_prefix(in_y);
      last = operation;
    }
    require(pair, "the count of letters that the CIGAR leaves out", std::ssize(x) + std::ssize(y), 0);
    return score;
  }
};

/// `check_group(context, number)` returns how many pairs it tried.
template <class Check>
void check_groups(Index groups, Check check_group) {
  const Context context({.device = Device::cpu});
  Index pairs = 0;
  for (Index number = 0; number < groups; ++number) pairs += check_group(context, number);
  fmt::print("{} pairs agree\n", pairs);
}

}  // namespace yoke::bench
