// Lists of strings in the form that the rules of words.hpp take: the first as words, and the second as codes.
#pragma once

#include "jobs/distance/kernels.hpp"
#include "jobs/pairs/lists.hpp"

namespace yoke::detail {

class WordLists {
 public:
  /// The first strings come to the host, and the second ones if `options` needs a walk through their tables.
  WordLists(const Context& context, const PairLists& lists, const DistanceOptions& options);

  const WordKernels& kernels() const { return kernels_; }
  /// What the batch takes.
  PairLists lists() const { return {letters_.lists().kind, words_, letters_.lists().b}; }
  /// The same strings as letters.
  const Members& members() const { return letters_.members(); }
  /// Word k of a first string.
  const void* word(Index string, Index k) const;

 private:
  void make_words(const Context& context, const ByteCodes& codes);

  OwnedLists letters_;
  WordKernels kernels_;
  std::vector<Index> starts_;
  std::unique_ptr<Bits[]> values_;
  RawList words_;
};

}  // namespace yoke::detail
