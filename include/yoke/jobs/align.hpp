// The best alignment of two sequences, with affine gaps. docs/alignment.md is the guide.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "yoke/core/substitution.hpp"
#include "yoke/jobs/cigar.hpp"
#include "yoke/jobs/letters.hpp"
#include "yoke/runtime/context.hpp"

namespace yoke {

enum class AlignMode {
  global,      ///< All of both.
  local,       ///< The best parts of both, which may be empty.
  semiglobal,  ///< All of the first, with the best part of the second.
};

/// `match` is added and the others are subtracted. None is negative.
struct Scoring {
  int match = 2, mismatch = 4;
  int gap_open = 4, gap_extend = 2;  ///< A gap of t letters costs gap_open + t × gap_extend.
  /// Takes the place of `match` and `mismatch`. A letter from a to z that it lacks scores as its capital.
  std::optional<SubstitutionMatrix> matrix{};
};

/// "BLOSUM62", "PAM250" and "NUC.4.4".
std::vector<std::string_view> matrix_names();
/// The matrix of one of those names, in any letter case. Throws Error for another name.
SubstitutionMatrix named_matrix(std::string_view name);

struct AlignOptions {
  AlignMode mode = AlignMode::global;
  Scoring scoring{};
  bool score_only = false;  ///< Leaves the parts and the CIGAR empty, which is quicker.
  /// For `alignments`: of each first sequence's pairs, only so many, the best first, and of equals the
  /// earlier.
  std::optional<Index> top{};
};

struct Alignment {
  Index score = 0;
  Interval a_part{}, b_part{};  ///< What the CIGAR covers. Of equal alignments, the first to end.
  Cigar cigar{};                ///< Gaps lie leftmost.
};

struct AlignResult : Alignment {
  Report report;
};

/// A letter that the matrix has no score for, and no wildcard. Places count from 0.
class UnknownLetter : public Error {
 public:
  UnknownLetter(bool in_second, Index sequence_index, Index letter_index, char32_t value);

  bool is_in_b;
  Index sequence, position;
  char32_t letter;
};

/// The sequences may be in host or GPU memory. Throws UnknownLetter, and Error for options that make no sense
/// or for a sequence of 2²⁹ letters or more.
AlignResult align(const Context& context, Letters a, Letters b, const AlignOptions& options = {});

struct PairAlignment : Alignment {
  Index a = 0, b = 0;  ///< The places of the two sequences in their lists.
};

/// Calls `sink` with the alignment of each pair, as `solve_batch` does: in their order, on any thread, one at
/// a time. It throws UnknownLetter before any.
Report alignments(const Context& context, const LetterPairs& pairs,
                  const std::function<void(const PairAlignment&)>& sink, const AlignOptions& options = {});

}  // namespace yoke
