// An alignment's options and letters, turned into the members of the rules of gotoh.hpp.
#pragma once

#include "jobs/align/kernels.hpp"
#include "jobs/pairs/lists.hpp"
#include "yoke/jobs/align.hpp"

namespace yoke::detail {

class Scheme {
 public:
  /// Encodes the lists. Throws UnknownLetter, and Error for options that make no sense.
  Scheme(const Context& context, const AlignOptions& options, OwnedLists& lists);

  AlignMode mode() const { return mode_; }
  /// Whether the scores fit 32 bits, the letters bytes, and a matrix a ScoreTable.
  bool has_batch() const { return has_batch_; }
  Batch batch() const;
  /// The global rule, with a slab's border.
  Batch global_batch(int corner, int side) const;

  /// The request has the lists' own letters, on the host.
  Traced trace(const Context& context, const TracedRequest& request, Index letter_bytes) const;

  /// From a rule's number to the score, and back.
  Index score_of(Index number, Index rows, Index columns) const { return number - shift(rows, columns); }
  Index number_of(Index score, Index rows, Index columns) const { return score + shift(rows, columns); }
  /// The same from the batch's number.
  Index batch_score_of(int number, Index rows, Index columns) const {
    return score_of(number, rows, columns) + (is_quick_ ? open_ + extend_ : 0);
  }
  /// In the global rule: the most that two letters add, and what a gap takes.
  Index most_gain() const { return std::max<Index>(high_ + bonus_, 0); }
  Index open() const { return open_; }

  /// Of two codes.
  Index pair_score(std::uint32_t x, std::uint32_t y) const;
  bool are_equal(std::uint32_t x, std::uint32_t y) const {
    return x == y || (matrix_ != nullptr && place_[x] == place_[y] && is_known_[x] && is_known_[y]);
  }

  /// The score of a pair in which a sequence is empty.
  Index score_of_empty(Index rows, Index columns) const {
    return score_of(gaps<Index>().border(rows, columns), rows, columns);
  }

 private:
  void take_matrix(const Context& context, const std::vector<std::uint64_t>& letters, OwnedLists& lists);
  void refuse_unknown(const std::vector<std::uint64_t>& letters, const OwnedLists& lists) const;
  std::optional<std::pair<Index, Index>> as_equality(const RawList& a, const RawList& b) const;

  Index shift(Index rows, Index columns) const {
    return mode_ == AlignMode::global ? extend_ * (rows + columns) : bonus_ * rows;
  }
  template <class Number>
  Gaps<Number> gaps() const {
    const Index first = open_ + extend_;
    const Gaps<Index> wide =
        mode_ == AlignMode::global ? Gaps<Index>{open_, 0, open_, 0, -open_, -open_, 0}
        : mode_ == AlignMode::local
            ? Gaps<Index>{first, extend_, first, extend_, 0, 0, 0}
            : Gaps<Index>{first - bonus_, extend_ - bonus_, first, extend_, 0, -open_, bonus_ - extend_};
    const auto cast = [](Index value) { return static_cast<Number>(value); };
    return {cast(wide.first_down), cast(wide.next_down), cast(wide.first_across), cast(wide.next_across),
            cast(wide.top),        cast(wide.left),      cast(wide.left_step)};
  }
  Magnitude magnitude() const;
  ByEquality by_equality(Index more = 0) const;
  ScoreTable table_from(Index least) const;
  ByTable by_table(Index more = 0) const;

  AlignMode mode_;
  Index open_, extend_;
  Index bonus_;       // added to each pair of letters
  Index high_, low_;  // of a pair of letters: without a table, the scores of equal ones and of others
  const SubstitutionMatrix* matrix_;
  std::vector<std::uint32_t> place_;  // of each code in the matrix
  std::vector<bool> is_known_;
  bool uses_matrix_ = false, has_batch_ = false;
  bool is_quick_ = false;  // whether the batch has QuickLocalScore
};

}  // namespace yoke::detail
