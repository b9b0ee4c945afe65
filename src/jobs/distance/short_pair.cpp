// The steps are those of words.hpp, with all of the shorter string in one word, so that nothing is carried.
#include "jobs/distance/short_pair.hpp"

#include <algorithm>
#include <bit>

#include "jobs/distance/step_back.hpp"
#include "jobs/distance/words.hpp"
#include "runtime/monitor.hpp"
#include "runtime/runtime.hpp"

namespace yoke::detail {
namespace {

using Rows = std::uint64_t;
constexpr Index most_rows = 64, most_columns = most_short_letters;

std::uint64_t letter_at(const Letters& string, Index k) {
  switch (string.letter_bytes) {
    case 1: return static_cast<const std::uint8_t*>(string.data)[k];
    case 2: return static_cast<const std::uint16_t*>(string.data)[k];
    case 4: return static_cast<const std::uint32_t*>(string.data)[k];
    default: return static_cast<const std::uint64_t*>(string.data)[k];
  }
}

// The rows in which each letter stands: a hash table that is at most half full.
class Masks {
 public:
  explicit Masks(const Letters& string) {
    for (Index k = 0; k < string.size; ++k) {
      const std::uint64_t letter = letter_at(string, k);
      const std::size_t place = place_of(letter);
      letters_[place] = letter;
      rows_[place] |= Rows{1} << k;
    }
  }

  Rows of(std::uint64_t letter) const { return rows_[place_of(letter)]; }

 private:
  static constexpr std::size_t size = 2 * most_rows;

  std::size_t place_of(std::uint64_t letter) const {
    std::size_t place = letter % size;
    while (rows_[place] != 0 && letters_[place] != letter) place = (place + 1) % size;
    return place;
  }

  Rows rows_[size]{};
  std::uint64_t letters_[size];
};

// The rows are those of the shorter string. Every metric is symmetric, so the table may be turned.
class ShortTable {
 public:
  ShortTable(const Letters& a, const Letters& b, Metric metric) : is_turned_(a.size > b.size) {
    const Masks masks(is_turned_ ? b : a);
    const Letters& longer = is_turned_ ? a : b;
    const Rows swapping = metric == Metric::osa ? ~Rows{0} : 0;
    Rows rises = ~Rows{0}, falls = 0, level = 0, equal_before = 0;
    columns_[0] = {rises, falls};
    for (Index column = 0; column < longer.size; ++column) {
      const Rows equal = masks.of(letter_at(longer, column));
      if (metric == Metric::lcs) {
        rises = (rises + (rises & equal)) | (rises & ~equal);
        falls = ~rises;
      } else {
        const Rows start = equal | (2 * (~level & equal) & equal_before & swapping);
        level = (((start & rises) + rises) ^ rises) | start | falls;
        const Rows rising_above = 2 * (falls | ~(level | rises)) + 1;
        rises = 2 * (rises & level) | ~(level | rising_above);
        falls = rising_above & level;
        equal_before = equal;
      }
      columns_[column + 1] = {rises, falls};
    }
  }

  /// Of so many letters of each string. The top border rises by 1 in each column, and its slopes lead down
  /// from it.
  Index operator()(Index of_a, Index of_b) const {
    if (of_a < 0 || of_b < 0) return -1;
    const auto [rows, column] = is_turned_ ? std::pair(of_b, of_a) : std::pair(of_a, of_b);
    const Rows above = rows == most_rows ? ~Rows{0} : (Rows{1} << rows) - 1;
    return column + std::popcount(columns_[column].rises & above) -
           std::popcount(columns_[column].falls & above);
  }

 private:
  struct Column {
    Rows rises, falls;
  };

  bool is_turned_;
  Column columns_[most_columns + 1];
};

Cigar edits_of(const Letters& a, const Letters& b, const ShortTable& table, Metric metric) {
  Cigar cigar;
  Goal at{a.size, b.size, table(a.size, b.size)};
  while (at.row > 0)
    step_back(at, at.column > 0 && letter_at(a, at.row - 1) == letter_at(b, at.column - 1), metric, table,
              cigar);
  append(cigar, 'D', at.column);
  std::ranges::reverse(cigar);
  return cigar;
}

}  // namespace

std::optional<DistanceResult> short_distance(const Context& context, Letters a, Letters b,
                                             const DistanceOptions& options) {
  const auto is_short = [](const Letters& string) {
    return string.location.is_host() && string.data != nullptr && string.size > 0 &&
           string.size <= most_columns;
  };
  const bool takes_cpu = context.device() == Device::cpu || context.device() == Device::automatic;
  if (!takes_cpu || context.schedule() != Schedule::strips || context.settings().trace || options.search ||
      options.max_distance.value_or(0) < 0 || !is_short(a) || !is_short(b) ||
      std::min(a.size, b.size) > most_rows)
    return std::nullopt;

  Monitor monitor(context, "distance", "jobs", 1);
  const ShortTable table(a, b, options.metric);
  const Index edits = table(a.size, b.size);
  DistanceResult result;
  result.is_beyond = edits > options.max_distance.value_or(edits);
  result.distance = result.is_beyond ? *options.max_distance + 1 : edits;
  if (!result.is_beyond) {
    result.length = options.metric == Metric::lcs ? (a.size + b.size - edits) / 2 : 0;
    result.b_part = {0, b.size};
    if (options.cigar) result.cigar = edits_of(a, b, table, options.metric);
  }
  result.report.reason =
      context.device() == Device::cpu ? "it was asked for" : "the CPU finishes before a GPU could start";
  DeviceReport& cpu = result.report.devices.emplace_back(context.runtime().cpu().empty_report());
  cpu.work = divide_up(a.size, word_rows) * b.size;
  cpu.busy_seconds = monitor.seconds() / context.threads();
  monitor.conclude(result.report);
  return result;
}

}  // namespace yoke::detail
