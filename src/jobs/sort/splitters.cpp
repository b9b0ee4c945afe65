// The bins of numbers. A histogram of a sample's ranks gives a table from a key's leading bits to its bin. Where
// the keys are too skewed for that, as when one is very common, bins are found by a search among splitters.
#include <algorithm>
#include <optional>

#include "jobs/arrays/vectors.hpp"
#include "jobs/sort/ranks.hpp"

namespace yoke::detail {
namespace {

constexpr int table_bits[] = {12, 16};  // the smaller table stays in the nearest cache
constexpr Index most_searched_bins = 512;

template <class Word>
struct BinTable {
  Word low, high;
  int shift;
  std::vector<Bin> bins;  // for each cell of the histogram
};

// `sample` is sorted. There is none if a bin would have more than `most` of it.
template <class Word>
std::optional<BinTable<Word>> table_for(std::span<const Word> sample, Index bins, int bits, Index most) {
  const Word low = sample.front(), range = sample.back() - low;
  const int shift = std::max(static_cast<int>(std::bit_width(range)) - bits, 0);
  std::vector<Index> counts(static_cast<std::size_t>(range >> shift) + 1), loads(static_cast<std::size_t>(bins));
  for (const Word rank : sample) ++counts[(rank - low) >> shift];
  BinTable<Word> table{low, sample.back(), shift, {}};
  for (Index before = 0; const Index count : counts) {
    const Bin bin = table.bins.emplace_back(std::min(before * bins / std::ssize(sample), bins - 1));
    if ((loads[bin] += count) > most) return std::nullopt;
    before += count;
  }
  return table;
}

template <class Order, class Word>
Binning by_table(Order order, Isa isa, BinTable<Word> table, Index bins) {
  return {bins, false, [=, table = std::move(table)](const void* keys, Index size, Bin* found) {
            with_isa(isa, [&, low = table.low, high = table.high, shift = table.shift](auto /*set*/) {
              std::uint32_t cells[Binning::batch];
              for (Index k = 0; k < size; ++k) {
                const Word rank = yoke::clamp(order.rank(static_cast<const Word*>(keys)[k]), low, high);
                cells[k] = static_cast<std::uint32_t>((rank - low) >> shift);
              }
              const Bin* bin_of = table.bins.data();
              for (Index k = 0; k < size; ++k) found[k] = bin_of[cells[k]];
            });
          }};
}

template <class Order, class Word>
Binning by_search(Order order, Isa isa, const Splitters<Word>& splitters) {
  return {splitters.bins(), true, [=](const void* keys, Index size, Bin* found) {
            with_isa(isa, [&](auto /*set*/) {
              Word ranks[Binning::batch];
              for (Index k = 0; k < size; ++k) ranks[k] = order.rank(static_cast<const Word*>(keys)[k]);
              splitters.classify(ranks, size, found, std::less<>());
            });
          }};
}

}  // namespace

Binning split_numbers(const KeyOrder& order, Isa isa, void* sample, Index size, Index bins) {
  sort_numbers(order, isa, sample, nullptr, size);
  return with_ranks(order, [&]<class Word, bool IsFloat>(Ranks<Word, IsFloat> ranks) {
    const std::span words(static_cast<Word*>(sample), static_cast<std::size_t>(size));
    for (Word& key : words) key = ranks.rank(key);
    for (const int bits : table_bits) {
      const Index most = std::max(4 * size / bins, bits == table_bits[0] ? 0 : size / 100);
      if (auto table = table_for<Word>(words, bins, bits, std::min(most, 3 * size / 4)))
        return by_table(ranks, isa, std::move(*table), bins);
    }
    return by_search(ranks, isa, Splitters<Word>(words, std::min(bins, most_searched_bins), std::less<>()));
  });
}

}  // namespace yoke::detail
