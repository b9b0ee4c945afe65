// A substitution matrix: what each pair of letters scores in an alignment.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace yoke {

struct SubstitutionMatrix {
  std::u32string letters;   ///< All different.
  std::vector<int> scores;  ///< Row by row. The first string's letter picks the row.
  /// One of `letters`, as which any other letter scores.
  std::optional<char32_t> wildcard{};

  /// A letter's row and column, or for one from a to z that has none, its capital's. It is not the
  /// wildcard's.
  std::optional<std::size_t> place_of(char32_t letter) const {
    if (const std::size_t place = letters.find(letter); place != std::u32string::npos) return place;
    return letter >= U'a' && letter <= U'z' ? place_of(letter - U'a' + U'A') : std::nullopt;
  }

  bool operator==(const SubstitutionMatrix&) const = default;
};

/// X if it is one of the letters. Otherwise N, if they are all codes of nucleotides, and otherwise `*`.
inline std::optional<char32_t> usual_wildcard(std::u32string_view letters) {
  constexpr auto absent = std::u32string_view::npos;
  const bool is_nucleic = letters.find_first_not_of(U"ACGTURYSWKMBDHVN*-") == absent;
  for (const char32_t letter : {U'X', is_nucleic ? U'N' : U'X', U'*'}) {
    if (letters.find(letter) != absent) return letter;
  }
  return std::nullopt;
}

}  // namespace yoke
