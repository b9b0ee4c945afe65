// A row of few terms is added up in a small hash table, which stays in the first cache however wide B is. A
// larger one uses an array as wide as B, unless that would be huge. Then its columns are put in order.
#include <algorithm>
#include <bit>
#include <span>
#include <vector>

#include "jobs/arrays/vectors.hpp"
#include "jobs/spgemm/rows.hpp"

namespace yoke::detail::products {
namespace {

using Column = std::int32_t;

constexpr Index most_cached_columns = Index{1} << 16;  // the array for these is never worse than a table
constexpr Index most_array_columns = Index{1} << 24;
constexpr Index most_small_terms = 128;
constexpr std::size_t most_ranked_columns = 64;
constexpr Index entries_ahead = 8;

template <class T>
[[gnu::noinline]] void grow(std::vector<T>& array, Index size) {
  array.resize(static_cast<std::size_t>(size));
}

template <class T>
T* at_least(std::vector<T>& array, Index size) {
  if (std::ssize(array) < size) grow(array, size);
  return array.data();
}

// A place for each column, and whether this is the row's first term there.
struct Found {
  Index place;
  bool is_new;
};

// Each column has the number of the last row that had it, so nothing is cleared between rows.
class Array {
 public:
  Array(std::uint32_t* stamps, std::uint32_t stamp) : stamps_(stamps), stamp_(stamp) {}
  Found find(Column column) const { return {column, std::exchange(stamps_[column], stamp_) != stamp_}; }

 private:
  std::uint32_t* stamps_;
  std::uint32_t stamp_;
};

class Table {
 public:
  static Index slots_for(Index columns) {
    const Index wanted = (columns <= most_small_terms ? 8 : 2) * std::max<Index>(columns, 1);
    return static_cast<Index>(std::bit_ceil(static_cast<std::uint64_t>(wanted)));
  }

  Table(Column* keys, Index slots)
      : keys_(keys), last_(slots - 1), shift_(std::countl_zero(std::uint64_t(last_))) {
    std::fill_n(keys, slots, -1);
  }
  Found find(Column column) const {
    auto slot = static_cast<Index>(static_cast<std::uint64_t>(column) * 0x9e3779b97f4a7c15 >> shift_);
    // One branch for "another column's", which is rare. "Empty" and "this column's" could not be foreseen.
    while (std::min(std::uint32_t(keys_[slot] ^ column), std::uint32_t(keys_[slot] + 1)) != 0)
      slot = (slot + 1) & last_;
    return {slot, std::exchange(keys_[slot], column) != column};
  }

 private:
  Column* keys_;
  Index last_;
  int shift_;
};

// With no branch, and in vectors: each goes after as many as are less. `found` has room for 16 more.
void order_by_rank(const Column* found, std::size_t count, Column* ordered) {
  constexpr std::size_t lanes = 16;
  for (std::size_t first = 0; first < count; first += lanes) {
    int ranks[lanes] = {};
    for (std::size_t k = 0; k < count; ++k) {
#pragma GCC unroll 1
      for (std::size_t lane = 0; lane < lanes; ++lane) ranks[lane] += found[k] < found[first + lane];
    }
    for (std::size_t lane = 0; lane < std::min(lanes, count - first); ++lane)
      ordered[ranks[lane]] = found[first + lane];
  }
}

// `words` has a bit for each column, and `summary` one for each word. They start and end as zeros.
void order_by_bits(std::span<const Column> found, std::uint64_t* words, std::uint64_t* summary,
                   Column* ordered) {
  const auto [least, greatest] = std::ranges::minmax(found);
  for (const Column column : found) {
    words[column >> 6] |= std::uint64_t{1} << (column & 63);
    summary[column >> 12] |= std::uint64_t{1} << (column >> 6 & 63);
  }
  for (Column group = least >> 12; group <= greatest >> 12; ++group) {
    for (std::uint64_t used = std::exchange(summary[group], 0); used != 0; used &= used - 1) {
      const Column word = 64 * group + std::countr_zero(used);
      for (std::uint64_t bits = std::exchange(words[word], 0); bits != 0; bits &= bits - 1)
        *ordered++ = 64 * word + std::countr_zero(bits);
    }
  }
}

}  // namespace

template <class T>
class Accumulators<T>::Own {
 public:
  Own(const Factors<T>& factors, Isa set) : isa(set), a_(factors.a), b_(factors.b) {}

  Index count(Index row, Index terms) {
    Index count = 0;
    with_places(terms, terms, [&](const auto places, Index /*size*/) {
      for_each_term<false>(row, [&](Column column, T /*term*/) { count += places.find(column).is_new; });
    });
    return count;
  }

  void fill(Index row, Index terms, Index count, Column* indices, T* values) {
    Column* const found = at_least(found_, count + 17);
    with_places(terms, count, [&](const auto places, Index size) {
      T* const sums = at_least(sums_, size);
      Column* end = found;
      for_each_term<true>(row, [&](Column column, T term) {
        const auto [place, is_new] = places.find(column);
        sums[place] += term;
        *end = column;
        end += is_new;
      });
      order({found, end}, indices);
      for (Index k = 0; k < count; ++k) values[k] = std::exchange(sums[places.find(indices[k]).place], 0);
    });
  }

  const Isa isa;

 private:
  // The row has at most `columns`.
  void with_places(Index terms, Index columns, const auto& use) {
    if (b_.columns > most_array_columns || (b_.columns > most_cached_columns && terms <= most_small_terms)) {
      const Index slots = Table::slots_for(std::min(columns, b_.columns));
      return use(Table(at_least(keys_, slots), slots), slots);
    }
    use(Array(at_least(stamps_, b_.columns), ++stamp_), b_.columns);
  }

  template <bool HasValues>
  void for_each_term(Index row, const auto& visit) const {
    const Column* const vias = a_.indices.data;
    const Index* const starts = b_.starts.data;
    const Column* const columns = b_.indices.data;
    const T* const values = b_.values.data;
    const Index last = a_.entries() - 1;
    for (Index k = a_.starts.data[row], row_end = a_.starts.data[row + 1]; k < row_end; ++k) {
      __builtin_prefetch(starts + vias[std::min(k + 2 * entries_ahead, last)]);
      const Index ahead = starts[vias[std::min(k + entries_ahead, last)]];
      __builtin_prefetch(columns + ahead);
      if constexpr (HasValues) __builtin_prefetch(values + ahead);
      const T factor = HasValues ? a_.values.data[k] : 0;
      for (Index j = starts[vias[k]], end = starts[vias[k] + 1]; j < end; ++j)
        visit(columns[j], HasValues ? factor * values[j] : 0);
    }
  }

  void order(std::span<Column> found, Column* ordered) {
    if (found.size() <= most_ranked_columns) return order_by_rank(found.data(), found.size(), ordered);
    if (b_.columns <= most_array_columns)
      return order_by_bits(found, at_least(words_, b_.columns / 64 + 1),
                           at_least(summary_, b_.columns / 4096 + 1), ordered);
    sort(ordered, std::ranges::copy(found, ordered).out);
  }

  [[gnu::noinline]] static void sort(Column* first, Column* end) { std::sort(first, end); }

  const SparseView<T> a_, b_;
  std::uint32_t stamp_ = 0;  // two passes over the most rows do not wrap it
  std::vector<std::uint32_t> stamps_;
  std::vector<Column> keys_, found_;
  std::vector<T> sums_;  // zeros, between rows
  std::vector<std::uint64_t> words_, summary_;
};

template <class T>
Accumulators<T>::Accumulators(const Factors<T>& factors, Isa isa)
    : own_(std::make_unique<Own>(factors, isa)) {}

template <class T>
Accumulators<T>::~Accumulators() = default;

template <class T>
void Accumulators<T>::count(const Counting& rows) {
  relaxed::Counter unsaid = 0;
  for (Index row = rows.first; row < rows.end; ++row) {
    const Index terms = rows.terms_before[row + 1] - rows.terms_before[row];
    const bool is_over = static_cast<Index>(relaxed::load(&rows.totals->entries)) > rows.most_entries;
    rows.counts[row] = terms == 0 || is_over ? 0 : own_->count(row, terms);
    unsaid += static_cast<relaxed::Counter>(rows.counts[row]);
    if (unsaid > 1 << 20) relaxed::add(&rows.totals->entries, std::exchange(unsaid, 0));
  }
  relaxed::add(&rows.totals->entries, unsaid);
}

template <class T>
void Accumulators<T>::fill(const Filling<T>& rows) {
  with_isa(own_->isa, [&](auto /*set*/) {
    for (Index row = rows.first; row < rows.end; ++row) {
      const Index first = rows.starts[row], count = rows.starts[row + 1] - first;
      if (count > 0)
        own_->fill(row, rows.terms_before[row + 1] - rows.terms_before[row], count, &rows.indices[first],
                   &rows.values[first]);
    }
  });
}

template class Accumulators<float>;
template class Accumulators<double>;

}  // namespace yoke::detail::products
