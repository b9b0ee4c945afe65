// The bins of numbers. A histogram of a sample's ranks gives a table from a key's leading bits to its bin.
// Where the keys are too skewed for that, as when one is very common, bins are found by a search among
// splitters.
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
  Cells<Word> cells;
  std::vector<Bin> bins;  // for each cell of the histogram
};

// `sample` is sorted. There is none if a bin would have more than `most` of it.
template <class Word>
std::optional<BinTable<Word>> table_for(std::span<const Word> sample, Index bins, int bits, Index most) {
  const int shift = std::max(static_cast<int>(std::bit_width(sample.back() - sample.front())) - bits, 0);
  const Word low = sample.front() >> shift << shift, range = sample.back() - low;
  std::vector<Index> counts(static_cast<std::size_t>(range >> shift) + 1),
      loads(static_cast<std::size_t>(bins));
  for (const Word rank : sample) ++counts[(rank - low) >> shift];
  BinTable<Word> table{{low, sample.back(), shift}, {}};
  for (Index before = 0; const Index count : counts) {
    const Bin bin = table.bins.emplace_back(std::min(before * bins / std::ssize(sample), bins - 1));
    loads[bin] += count;
    if (loads[bin] > most) return std::nullopt;
    before += count;
  }
  return table;
}

template <class Order, class Word>
Binning by_table(const KeyOrder& order, Order ranks, Isa isa, const BinTable<Word>& table, Index bins) {
  const auto classify = [=](const void* keys, Index size, Bin* found) {
    with_isa(isa, [&, cells = table.cells](auto /*set*/) {
      std::uint32_t own[Binning::batch];
      for (Index k = 0; k < size; ++k) own[k] = cells.of(ranks.rank(static_cast<const Word*>(keys)[k]));
      const Bin* bin_of = table.bins.data();
#pragma GCC unroll 8
      for (Index k = 0; k < size; ++k) found[k] = bin_of[own[k]];
    });
  };
  const auto launch_count = [=, cells = table.cells](const GpuCount& piece) {
    launch_bin_count(order, {cells.low, cells.high, cells.shift}, bins, piece);
  };
  return {bins, false, classify, table.bins, launch_count, Order::is_float ? 0 : table.cells.shift};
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
        return by_table(order, ranks, isa, *table, bins);
    }
    return by_search(ranks, isa, Splitters<Word>(words, std::min(bins, most_searched_bins), std::less<>()));
  });
}

}  // namespace yoke::detail
