// Seeded strings: random ones, and copies of them with mistakes.
#pragma once

#include <random>
#include <string>
#include <string_view>

#include "yoke/core/config.hpp"

namespace yoke::bench {

inline constexpr std::string_view dna = "ACGT", amino_acids = "ARNDCQEGHILKMFPSTWYV";

/// A seed gives the same strings with any standard library.
class Strings {
 public:
  explicit Strings(unsigned seed, std::string_view letters = dna) : random_(seed), letters_(letters) {}

  Index below(Index end) { return static_cast<Index>(random_() % static_cast<std::uint64_t>(end)); }

  std::string random(Index length) {
    std::string text(static_cast<std::size_t>(length), ' ');
    for (char& c : text) c = letter();
    return text;
  }

  /// Edits that part of the letters, in equal parts by substitution, insertion and deletion.
  std::string mutated(std::string_view original, double rate) {
    std::string copy;
    for (const char c : original) {
      if (static_cast<double>(random_()) * 0x1p-64 >= rate) {
        copy += c;
      } else if (const Index edit = below(3); edit == 0) {
        copy += letter_other_than(c);
      } else if (edit == 1) {
        (copy += letter()) += c;
      }
    }
    return copy;
  }

 private:
  char letter() { return letters_[random_() % letters_.size()]; }
  char letter_other_than(char c) {
    char other = letter();
    while (other == c && letters_.size() > 1) other = letter();
    return other;
  }

  std::mt19937_64 random_;
  std::string_view letters_;
};

}  // namespace yoke::bench
