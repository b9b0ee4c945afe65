#include "table/batch/members.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "table/extent.hpp"

namespace yoke::detail {
namespace {

constexpr double most_total = 1e18;  // of pairs and of cells

Side checked_side(const RawList& list, const char* which, Index& longest) {
  const auto fail = [&](const std::string& what) {
    throw Error(fmt::format("a batch's {} list {}", which, what));
  };
  if (list.count < 0 || list.length < 0 || list.value_count < 0) fail("has a negative size");
  if (list.values == nullptr && list.value_count > 0) fail("is a null pointer");
  Side side{list.values, 0, list.element_bytes, nullptr, 0, list.length, list.length > 0 ? list.stride : 0};
  longest = list.length;
  if (list.starts.empty()) {
    if (list.stride < list.length && !list.may_overlap)
      fail(fmt::format("has {} columns, but a stride of {}", list.length, list.stride));
    return side;
  }
  if (list.starts.front() < 0 || list.starts.back() > list.value_count) {
    fail(fmt::format("has starts from {} to {}, but {} values", list.starts.front(), list.starts.back(),
                     list.value_count));
  }
  Index shortest = highest<Index>;
  for (std::size_t k = 1; k < list.starts.size(); ++k) {
    if (list.starts[k] < list.starts[k - 1]) fail(fmt::format("has starts that fall, at place {}", k));
    longest = std::max(longest, list.starts[k] - list.starts[k - 1]);
    shortest = std::min(shortest, list.starts[k] - list.starts[k - 1]);
  }
  if (shortest == longest && list.starts.front() == 0) {
    side.length = side.stride = longest;
  } else {
    side.starts = list.starts.data();
  }
  return side;
}

}  // namespace

Members::Members(PairOrder::Kind kind, const RawList& first, const RawList& second,
                 std::optional<Index> radius)
    : radius_(radius),
      order_{kind, first.count, second.count},
      a_(checked_side(first, "first", longest_a_)),
      b_(checked_side(second, "second", longest_b_)) {
  const bool is_zipped = kind == PairOrder::Kind::zipped;
  if (is_zipped && first.count != second.count) {
    throw Error(fmt::format("zipped lists must be equally long, and these have {} and {} sequences",
                            first.count, second.count));
  }
  if (radius) checked_band(*radius, longest_a_, longest_b_);
  const auto real = [](Index value) { return static_cast<double>(value); };
  const double pairs = real(first.count) * (is_zipped ? 1 : real(second.count));
  const double cells = is_zipped ? real(first.value_count) * real(longest_b_)
                                 : real(first.value_count) * real(second.value_count);
  if (std::max(pairs, cells) > most_total) throw Error("a batch cannot have so many pairs or cells");

  if (a_.starts == nullptr && b_.starts == nullptr) return;
  cells_before_a_.reserve(static_cast<std::size_t>(first.count) + 1);
  cells_before_a_.push_back(0);
  for (Index a = 0; a < first.count; ++a) {
    const Span partners{order_.first_b(a), is_zipped ? a + 1 : second.count};
    cells_before_a_.push_back(cells_before_a_.back() + a_.size(a) * b_length(partners));
  }
}

Index Members::cells_before(Index item) const {
  if (cells_before_a_.empty()) return item * a_.length * b_.length;
  if (item == order_.count()) return cells_before_a_.back();
  const auto [a, b] = order_.at(item);
  return cells_before_a_[static_cast<std::size_t>(a)] + a_.size(a) * b_length({order_.first_b(a), b});
}

Index Members::work_in(Span items) const {
  if (!radius_ || items.empty()) return cells_before(items.end) - cells_before(items.first);
  const auto work_of = [&](PairOrder::Pair pair) {
    const Rectangle table{{0, a_.size(pair.a)}, {0, b_.size(pair.b)}};
    return cells_in(Band::around(*radius_, table.rows.end, table.columns.end), table);
  };
  PairOrder::Pair pair = order_.at(items.first);
  if (cells_before_a_.empty()) return items.size() * work_of(pair);
  Index sum = 0;
  for (Index item = items.first; item < items.end; ++item, pair = order_.after(pair)) sum += work_of(pair);
  return sum;
}

Index Members::typical_work(Span items) const {
  const Index count = std::min<Index>(items.size(), 256);
  Index sum = 0;
  for (Index k = 0; k < count; ++k)
    sum += work_in(Span{0, 1}.shifted(items.first + items.size() / count * k)) / count;
  return sum;
}

Index Members::b_length(Span sequences) const {
  return b_.starts == nullptr ? sequences.size() * b_.length
                              : b_.start(sequences.end) - b_.start(sequences.first);
}

}  // namespace yoke::detail
