#include "jobs/distance/word_lists.hpp"

#include <numeric>

#include "yoke/runtime/share.hpp"

namespace yoke::detail {
namespace {

constexpr Index fewest_shared_words = 1 << 15;
constexpr int most_few_letters = 7;  // code 0 is for those that only the second strings have

// Each of a number's four bits at the foot of a quarter of the result.
constexpr auto spread = [] {
  std::array<std::uint64_t, 16> table{};
  for (std::uint64_t k = 0; k < table.size(); ++k)
    table[k] = (k & 1) | (k & 2) << 15 | (k & 4) << 30 | (k & 8) << 45;
  return table;
}();

// Four planes of 16 rows at a time.
void write_word(Bits* word, int planes, int rows, auto code_of_row) {
  for (int first = 0; first < planes; first += 4) {
    std::uint64_t halves[2]{};
    const auto add = [&](int half, int row) {
      halves[half] = 2 * halves[half] + spread[code_of_row(row) >> first & 15];
    };
    if (rows == word_rows) {
      for (int k = 15; k >= 0; --k) {
        add(0, k);
        add(1, 16 + k);
      }
    } else {
      for (int row = rows - 1; row >= 0; --row) add(row / 16, row);
    }
    for (int p = 0; p < std::min(4, planes - first); ++p)
      word[first + p] = ~static_cast<Bits>((halves[0] >> 16 * p & 0xFFFF) | halves[1] >> 16 * p << 16);
  }
  word[planes] = static_cast<Bits>(rows - 1);
}

// Numbers the letters from 1, and returns whether they are few.
bool number_letters(const RawList& list, ByteCodes& codes) {
  const std::array<bool, 256> occurs = bytes_in(list);
  int count = 0;
  for (std::size_t byte = 0; byte < occurs.size(); ++byte)
    codes.code_of[byte] = static_cast<std::uint8_t>(occurs[byte] ? ++count : 0);
  return count <= most_few_letters;
}

}  // namespace

WordLists::WordLists(const Context& context, const PairLists& lists, const DistanceOptions& options)
    : letters_(lists) {
  require_shorter("distance", members(), 30);
  letters_.bring_to_host(context, true, options.cigar || options.search);
  letters_.encode(context);
  ByteCodes codes{};
  if (members().a().element_bytes > 1) {
    kernels_ = kernels_for_tokens(options.metric, options.search);
  } else if (!options.search && options.metric != Metric::osa && number_letters(letters_.lists().a, codes)) {
    kernels_ = kernels_for_few_letters(codes, options.metric);
  } else {
    std::iota(std::begin(codes.code_of), std::end(codes.code_of), 0);
    kernels_ = kernels_for_bytes(codes, options.metric, options.search);
  }
  make_words(context, codes);
}

const void* WordLists::word(Index string, Index k) const {
  return values_.get() + (starts_[static_cast<std::size_t>(string)] + k) * (kernels_.planes + 1);
}

void WordLists::make_words(const Context& context, const ByteCodes& codes) {
  const Side& side = members().a();
  const Index count = members().order().a_count;
  const int planes = kernels_.planes;
  starts_.reserve(static_cast<std::size_t>(count) + 1);
  starts_.push_back(0);
  for (Index k = 0; k < count; ++k) starts_.push_back(starts_.back() + divide_up(side.size(k), word_rows));
  values_ = std::make_unique_for_overwrite<Bits[]>(static_cast<std::size_t>(starts_.back() * (planes + 1)));
  words_ = {values_.get(), starts_.back(), kernels_.batch.a.element_bytes, Location::host(), count, starts_};

  const auto write = [&](Interval words) {
    auto start = std::ranges::upper_bound(starts_, words.first) - 1;
    for (Index w = words.first; w < words.end; ++w) {
      while (start[1] <= w) ++start;
      const Index string = start - starts_.begin(), row = (w - *start) * word_rows;
      const auto rows = static_cast<int>(std::min<Index>(word_rows, side.size(string) - row));
      Bits* word = values_.get() + w * (planes + 1);
      if (side.element_bytes == 1) {
        const auto* bytes = static_cast<const std::uint8_t*>(side.data(string)) + row;
        write_word(word, planes, rows, [&](int k) { return Bits{codes.code_of[bytes[k]]}; });
      } else {
        write_word(word, planes, rows,
                   [at = static_cast<const Bits*>(side.data(string)) + row](int k) { return at[k]; });
      }
    }
  };
  if (starts_.back() < fewest_shared_words) return write({0, starts_.back()});
  share(context.on(Device::cpu).with_progress({}), {.name = "words", .items = starts_.back(), .grain = 1024},
        uses(), {.cpu = write});
}

}  // namespace yoke::detail
