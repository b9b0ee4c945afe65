// The substitution matrices that have names: BLOSUM62 (Henikoff and Henikoff), PAM250 (Dayhoff) and NUC.4.4
// (Lowe).
//
// They are symmetric, so each letter is followed by its scores with the letters before it, and then with
// itself.
#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "yoke/jobs/align.hpp"

namespace yoke {
namespace {

constexpr const char* blosum62 =
    "A 4 "
    "R -1 5 "
    "N -2 0 6 "
    "D -2 -2 1 6 "
    "C 0 -3 -3 -3 9 "
    "Q -1 1 0 0 -3 5 "
    "E -1 0 0 2 -4 2 5 "
    "G 0 -2 0 -1 -3 -2 -2 6 "
    "H -2 0 1 -1 -3 0 0 -2 8 "
    "I -1 -3 -3 -3 -1 -3 -3 -4 -3 4 "
    "L -1 -2 -3 -4 -1 -2 -3 -4 -3 2 4 "
    "K -1 2 0 -1 -3 1 1 -2 -1 -3 -2 5 "
    "M -1 -1 -2 -3 -1 0 -2 -3 -2 1 2 -1 5 "
    "F -2 -3 -3 -3 -2 -3 -3 -3 -1 0 0 -3 0 6 "
    "P -1 -2 -2 -1 -3 -1 -1 -2 -2 -3 -3 -1 -2 -4 7 "
    "S 1 -1 1 0 -1 0 0 0 -1 -2 -2 0 -1 -2 -1 4 "
    "T 0 -1 0 -1 -1 -1 -1 -2 -2 -1 -1 -1 -1 -2 -1 1 5 "
    "W -3 -3 -4 -4 -2 -2 -3 -2 -2 -3 -2 -3 -1 1 -4 -3 -2 11 "
    "Y -2 -2 -2 -3 -2 -1 -2 -3 2 -1 -1 -2 -1 3 -3 -2 -2 2 7 "
    "V 0 -3 -3 -3 -1 -2 -2 -3 -3 3 1 -2 1 -1 -2 -2 0 -3 -1 4 "
    "B -2 -1 3 4 -3 0 1 -1 0 -3 -4 0 -3 -3 -2 0 -1 -4 -3 -3 4 "
    "Z -1 0 0 1 -3 3 4 -2 0 -3 -3 1 -1 -3 -1 0 -1 -3 -2 -2 1 4 "
    "X 0 -1 -1 -1 -2 -1 -1 -1 -1 -1 -1 -1 -1 -1 -2 0 0 -2 -1 -1 -1 -1 -1 "
    "* -4 -4 -4 -4 -4 -4 -4 -4 -4 -4 -4 -4 -4 -4 -4 -4 -4 -4 -4 -4 -4 -4 -4 1";

constexpr const char* pam250 =
    "A 2 "
    "R -2 6 "
    "N 0 0 2 "
    "D 0 -1 2 4 "
    "C -2 -4 -4 -5 12 "
    "Q 0 1 1 2 -5 4 "
    "E 0 -1 1 3 -5 2 4 "
    "G 1 -3 0 1 -3 -1 0 5 "
    "H -1 2 2 1 -3 3 1 -2 6 "
    "I -1 -2 -2 -2 -2 -2 -2 -3 -2 5 "
    "L -2 -3 -3 -4 -6 -2 -3 -4 -2 2 6 "
    "K -1 3 1 0 -5 1 0 -2 0 -2 -3 5 "
    "M -1 0 -2 -3 -5 -1 -2 -3 -2 2 4 0 6 "
    "F -3 -4 -3 -6 -4 -5 -5 -5 -2 1 2 -5 0 9 "
    "P 1 0 0 -1 -3 0 -1 0 0 -2 -3 -1 -2 -5 6 "
    "S 1 0 1 0 0 -1 0 1 -1 -1 -3 0 -2 -3 1 2 "
    "T 1 -1 0 0 -2 -1 0 0 -1 0 -2 0 -1 -3 0 1 3 "
    "W -6 2 -4 -7 -8 -5 -7 -7 -3 -5 -2 -3 -4 0 -6 -2 -5 17 "
    "Y -3 -4 -2 -4 0 -4 -4 -5 0 -1 -1 -4 -2 7 -5 -3 -3 0 10 "
    "V 0 -2 -2 -2 -2 -2 -2 -1 -2 4 2 -2 2 -1 -1 -1 0 -6 -2 4 "
    "B 0 -1 2 3 -4 1 3 0 1 -2 -3 1 -2 -4 -1 0 0 -5 -3 -2 3 "
    "Z 0 0 1 3 -5 3 3 0 2 -2 -3 0 -2 -5 0 0 -1 -6 -4 -2 2 3 "
    "X 0 -1 0 -1 -3 -1 -1 -1 -1 -1 -1 -1 -1 -2 -1 0 0 -4 -2 -1 -1 -1 -1 "
    "* -8 -8 -8 -8 -8 -8 -8 -8 -8 -8 -8 -8 -8 -8 -8 -8 -8 -8 -8 -8 -8 -8 -8 1";

constexpr const char* nuc44 =
    "A 5 "
    "T -4 5 "
    "G -4 -4 5 "
    "C -4 -4 -4 5 "
    "S -4 -4 1 1 -1 "
    "W 1 1 -4 -4 -4 -1 "
    "R 1 -4 1 -4 -2 -2 -1 "
    "Y -4 1 -4 1 -2 -2 -4 -1 "
    "K -4 1 1 -4 -2 -2 -2 -2 -1 "
    "M 1 -4 -4 1 -2 -2 -2 -2 -4 -1 "
    "B -4 -1 -1 -1 -1 -3 -3 -1 -1 -3 -1 "
    "V -1 -4 -1 -1 -1 -3 -1 -3 -3 -1 -2 -1 "
    "H -1 -1 -4 -1 -3 -1 -3 -1 -3 -1 -2 -2 -1 "
    "D -1 -1 -1 -4 -3 -1 -1 -3 -1 -3 -2 -2 -2 -1 "
    "N -2 -2 -2 -2 -1 -1 -1 -1 -1 -1 -1 -1 -1 -1 -1";

struct Named {
  std::string_view name;
  const char* triangle;
};
constexpr Named matrices[] = {{"BLOSUM62", blosum62}, {"PAM250", pam250}, {"NUC.4.4", nuc44}};

SubstitutionMatrix unfold(const char* triangle) {
  SubstitutionMatrix matrix;
  std::vector<int> lower;
  while (*triangle != '\0') {
    matrix.letters += static_cast<char32_t>(*triangle++);
    for (std::size_t j = 0; j < matrix.letters.size(); ++j) {
      char* end = nullptr;
      lower.push_back(static_cast<int>(std::strtol(triangle, &end, 10)));
      triangle = *end == ' ' ? end + 1 : end;
    }
  }
  for (std::size_t i = 0; i < matrix.letters.size(); ++i) {
    for (std::size_t j = 0; j < matrix.letters.size(); ++j) {
      const auto [column, row] = std::minmax(i, j);
      matrix.scores.push_back(lower[row * (row + 1) / 2 + column]);
    }
  }
  matrix.wildcard = usual_wildcard(matrix.letters);
  return matrix;
}

}  // namespace

std::vector<std::string_view> matrix_names() {
  std::vector<std::string_view> names;
  for (const Named& matrix : matrices) names.push_back(matrix.name);
  return names;
}

SubstitutionMatrix named_matrix(std::string_view name) {
  const auto is_same = [](unsigned char given, char capital) { return std::toupper(given) == capital; };
  for (const Named& matrix : matrices) {
    if (std::ranges::equal(name, matrix.name, is_same)) return unfold(matrix.triangle);
  }
  std::string message = "there is no matrix named '" + std::string(name) + "'; the names are";
  for (const Named& matrix : matrices) (message += ' ') += matrix.name;
  throw Error(message);
}

}  // namespace yoke
