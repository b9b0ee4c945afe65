// Orders the rows by length, and copies them into slices.
#include "jobs/spmv/slices.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "runtime/memory_pool.hpp"
#include "yoke/core/math.hpp"

namespace yoke::detail::slicing {
namespace {

constexpr Index window_rows = 16384;
constexpr Index slices_at_once = 256;

// The long rows, and then the others by the power of two above their length. Only within a window are they in
// the order of their exact lengths, so that neighbours, which read the same part of x, stay near each other.
struct RowOrder {
  RowOrder(const SparsePattern& pattern, const Parallel& parallel)
      : rows(static_cast<std::size_t>(pattern.rows)) {
    constexpr std::size_t long_row = longest_short_row + 1;
    std::vector<std::array<Index, long_row + 1>> places(
        static_cast<std::size_t>(divide_up(pattern.rows, window_rows)));
    const auto for_each_row = [&](const auto& visit) {
      parallel.for_ranges(
          pattern.rows, window_rows, [&, starts = pattern.starts.data](Index first, Index end) {
            auto& own = places[static_cast<std::size_t>(first / window_rows)];
            for (Index row = first; row < end; ++row)
              visit(row, own[std::min(static_cast<std::size_t>(starts[row + 1] - starts[row]), long_row)]);
          });
    };
    for_each_row([](Index /*row*/, Index& count) { ++count; });
    Index next = 0;
    for (std::size_t end = long_row + 1; end > 0;) {
      const std::size_t first = end > long_row ? long_row : end > 2 ? end / 2 + 1 : 0;
      for (auto& own : places) {
        for (std::size_t length = end; length-- > first;) next += std::exchange(own[length], next);
      }
      if (first == long_row) long_rows = next;
      end = first;
    }
    for_each_row([ordered = rows.data()](Index row, Index& place) { ordered[place++] = std::int32_t(row); });
  }

  std::vector<std::int32_t> rows;
  Index long_rows = 0;
};

// Where a slice's lanes come from: `length` entries from `first` on, `step` apart.
struct Lane {
  Index first, length, step;
};

class Cutter {
 public:
  Cutter(const SparsePattern& pattern, const Parallel& parallel)
      : starts_(pattern.starts.data), order_(pattern, parallel) {
    for (Index k = 0; k < order_.long_rows; ++k) {
      const Index row = order_.rows[static_cast<std::size_t>(k)], end = starts_[row + 1];
      for (Index first = starts_[row]; first < end; first += segment_entries)
        segments_.push_back({first, std::min(first + segment_entries, end)});
      first_segments.push_back(segments());
    }
    order_.rows.resize(static_cast<std::size_t>(long_rows() + round_up(pattern.rows - long_rows(), lanes)),
                       -1);
  }

  const std::vector<std::int32_t>& rows() const { return order_.rows; }
  Index long_rows() const { return order_.long_rows; }
  Index segments() const { return std::ssize(segments_); }
  Index slices() const { return segments() + (std::ssize(order_.rows) - long_rows()) / lanes; }

  Lane lane(Index slice, Index lane) const {
    if (slice < segments()) {
      const Interval entries = segments_[static_cast<std::size_t>(slice)];
      return {entries.first + lane, divide_up(entries.size() - lane, lanes), lanes};
    }
    const Index row =
        order_.rows[static_cast<std::size_t>(long_rows() + (slice - segments()) * lanes + lane)];
    return row < 0 ? Lane{0, 0, 1} : Lane{starts_[row], starts_[row + 1] - starts_[row], 1};
  }

  std::vector<Index> first_segments{0};

 private:
  const Index* starts_;
  RowOrder order_;
  std::vector<Interval> segments_;
};

std::vector<Index> slice_starts(const Cutter& cutter, const Parallel& parallel) {
  std::vector<Index> starts(static_cast<std::size_t>(cutter.slices()) + 1);
  parallel.for_ranges(cutter.slices(), slices_at_once,
                      [&, sizes = starts.data() + 1](Index first, Index end) {
                        for (Index slice = first; slice < end; ++slice) {
                          for (Index lane = 0; lane < lanes; ++lane)
                            sizes[slice] = std::max(sizes[slice], lanes * cutter.lane(slice, lane).length);
                        }
                      });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  return starts;
}

}  // namespace

template <class T>
SlicedMatrix<T>::SlicedMatrix(const SparseView<T>& matrix, const Parallel& parallel) {
  const Cutter cutter(matrix, parallel);
  const std::vector<Index> starts = slice_starts(cutter, parallel);
  const Index size = starts.back();
  bytes = size * Index{sizeof(T) + sizeof(std::int32_t)} +
          std::ssize(cutter.rows()) * Index{sizeof(std::int32_t)} +
          (std::ssize(starts) + std::ssize(cutter.first_segments)) * Index{sizeof(Index)};
  block = allocate_host(bytes);
  auto* values = static_cast<T*>(block.get());
  auto* indices = reinterpret_cast<std::int32_t*>(values + size);
  auto* own_starts = reinterpret_cast<Index*>(indices + size);
  Index* first_segments = std::ranges::copy(starts, own_starts).out;
  auto* rows = reinterpret_cast<std::int32_t*>(std::ranges::copy(cutter.first_segments, first_segments).out);
  std::ranges::copy(cutter.rows(), rows);
  slices = {cutter.slices(), cutter.segments(), cutter.long_rows(), own_starts, indices, values, rows,
            first_segments};

  reach.resize(static_cast<std::size_t>(slices.count));
  parallel.for_ranges(slices.count, slices_at_once, [&](Index first, Index end) {
    for (Index slice = first; slice < end; ++slice) {
      std::int32_t last_column = -1;
      for (Index lane = 0; lane < lanes; ++lane) {
        auto [from, left, step] = cutter.lane(slice, lane);
        for (Index to = own_starts[slice] + lane; to < own_starts[slice + 1];
             to += lanes, from += step, --left) {
          indices[to] = left > 0 ? matrix.indices.data[from] : -1;
          values[to] = left > 0 ? matrix.values.data[from] : 0;
          last_column = std::max(last_column, indices[to]);
        }
      }
      reach[static_cast<std::size_t>(slice)] = last_column + 1;
    }
  });
  std::partial_sum(reach.begin(), reach.end(), reach.begin(), std::ranges::max);
}

template <class T>
Slices<T> SlicedMatrix<T>::in(const void* copy) const {
  Slices<T> moved = slices;
  const auto move = [&]<class Element>(const Element*& array) {
    const auto offset = reinterpret_cast<const char*>(array) - static_cast<const char*>(block.get());
    array = reinterpret_cast<const Element*>(static_cast<const char*>(copy) + offset);
  };
  move(moved.starts);
  move(moved.indices);
  move(moved.values);
  move(moved.rows);
  move(moved.first_segments);
  return moved;
}

template struct SlicedMatrix<float>;
template struct SlicedMatrix<double>;

}  // namespace yoke::detail::slicing
