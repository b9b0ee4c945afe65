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
