// Row i of A B is the sum of B's rows, each times its entry in row i of A: the method of "Two Fast Algorithms
// for Sparse Matrices: Multiplication and Permuted Transposition" (Gustavson). A term is one product of two
// entries. A first pass counts each row's columns, so that the second writes them straight to their places.
#pragma once

#include <cstdint>
#include <memory>

#include "jobs/arrays/relaxed.hpp"
#include "yoke/core/math.hpp"
#include "yoke/core/sparse.hpp"
#include "yoke/runtime/context.hpp"
#include "yoke/runtime/work.hpp"

namespace yoke::detail::products {

/// In one device's memory.
template <class T>
struct Factors {
  SparseView<T> a, b;
};

/// It starts as zeros.
struct Totals {
  relaxed::Counter entries;  ///< That have been counted, of the large rows at least.
  unsigned has_fault;
};

/// The first pass over some rows. Counting may stop once the totals have more than `most_entries`.
struct Counting : Interval {
  Slice<const Index> terms_before;
  Slice<Index> counts;
  Totals* totals;
  Index most_entries;
};

/// The second.
template <class T>
struct Filling : Interval {
  Slice<const Index> terms_before, starts;
  Slice<std::int32_t> indices;
  Slice<T> values;
};

/// What one thread adds rows up in.
template <class T>
class Accumulators {
 public:
  Accumulators(const Factors<T>& factors, Isa isa);
  ~Accumulators();

  void count(const Counting& rows);
  void fill(const Filling<T>& rows);

 private:
  class Own;
  std::unique_ptr<Own> own_;
};

/// Flags a pattern that is not well formed.
void launch_check(const SparsePattern& pattern, Totals* totals, Stream stream);
/// Writes each row's number of terms, unless a fault is flagged.
void launch_weighing(const SparsePattern& a, const SparsePattern& b, Index* terms, const Totals* totals,
                     Stream stream);

/// Room on the GPU for a few rows that have so many terms that all its blocks share them. It starts each pass
/// as zeros.
struct Giants {
  Index count = 0;
  Index most_other_terms = 0;  ///< Only `count` rows can have more.
  Index words = 0;             ///< Of bits, for each.
  relaxed::Counter* memory = nullptr;

  /// The number taken, then their bits, then a count for each word.
  Index memory_words() const { return 1 + count * words + divide_up(count * words, 2); }
};

Index scratch_bytes(Index rows);
struct Launching {
  void* scratch;
  Giants giants;
  int processors;
  Stream stream;
};
void launch_counting(const SparsePattern& a, const SparsePattern& b, const Counting& rows,
                     Launching launching);
template <class T>
void launch_filling(const Factors<T>& factors, const Filling<T>& rows, Launching launching);

}  // namespace yoke::detail::products
