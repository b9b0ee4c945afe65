// Moving elements to their bins, on one thread.
#pragma once

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "jobs/arrays/counting.hpp"
#include "jobs/arrays/operands.hpp"
#include "jobs/arrays/vectors.hpp"
#include "yoke/jobs/detail/sort_kernels.hpp"

namespace yoke::detail {

// As in sorted or equal keys, where each step would wait for the last one's.
inline bool is_one_run(const Bin* bins, Index size) {
  return std::memcmp(bins, bins + 1, static_cast<std::size_t>(size - 1) * sizeof(Bin)) == 0;
}

// One block's way into the bins of one array. A thousand places that are written in turn would each miss the
// caches, so elements of 4 or 8 bytes gather in a few lines for each bin, which are written whole.
class Scatter {
 public:
  Scatter(const RawArray& to, const Index* starts, Index bins)
      : to_(to),
        starts_(starts),
        is_gathered_((to.element_bytes == 4 || to.element_bytes == 8) && to.bytes() >= least_streamed_bytes &&
                     address(0) % static_cast<std::uintptr_t>(to.element_bytes) == 0),
        lines_(is_gathered_ ? bins : 0, line_bytes) {
    for (Index bin = 0; bin < bins; ++bin) ends_.push_back(static_cast<char*>(to.at(starts[bin])));
  }

  void add(const void* from, const Bin* bins, Index size) {
    const auto* elements = static_cast<const char*>(from);
    if (is_gathered_ && is_one_run(bins, size)) return gather_run(elements, *bins, size * to_.element_bytes);
    if (is_gathered_)
      return to_.element_bytes == 4 ? gather<4>(elements, bins, size) : gather<8>(elements, bins, size);
    switch (to_.element_bytes) {
      case 4: return place(elements, bins, size, std::integral_constant<std::size_t, 4>());
      case 8: return place(elements, bins, size, std::integral_constant<std::size_t, 8>());
      default: return place(elements, bins, size, static_cast<std::size_t>(to_.element_bytes));
    }
  }

  void finish() {
    for (Index bin = 0; bin < lines_.size; ++bin) {
      char* end = ends_[static_cast<std::size_t>(bin)];
      flush(bin, end, offset(end));
    }
    finish_streaming();
  }

 private:
  static constexpr Index line_bytes = 128;

  std::uintptr_t address(Index element) const { return reinterpret_cast<std::uintptr_t>(to_.at(element)); }
  static Index offset(const char* place) {
    return static_cast<Index>(reinterpret_cast<std::uintptr_t>(place) % line_bytes);
  }

  void place(const char* elements, const Bin* bins, Index size, auto bytes) {
    char** ends = ends_.data();
    for (Index k = 0; k < size; ++k, elements += bytes) {
      char* end = ends[bins[k]];
      ends[bins[k]] = end + bytes;
      std::memcpy(end, elements, bytes);
    }
  }

  template <int Bytes>
  void gather(const char* elements, const Bin* bins, Index size) {
    char** ends = ends_.data();
    auto* lines = static_cast<char*>(lines_.data);
    in_groups<8>(size, [&]<int Count>(Index first, std::integral_constant<int, Count> /*count*/) {
      Index own[Count];
      char* places[Count];
      for (int k = 0; k < Count; ++k) own[k] = bins[first + k];
      for (int k = 0; k < Count; ++k) places[k] = std::exchange(ends[own[k]], ends[own[k]] + Bytes);
#pragma GCC unroll 8
      for (int k = 0; k < Count; ++k) {
        std::memcpy(lines + own[k] * line_bytes + offset(places[k]), elements + (first + k) * Bytes, Bytes);
        if (offset(places[k]) == line_bytes - Bytes) [[unlikely]]
          flush(own[k], places[k] + Bytes, line_bytes);
      }
    });
  }

  void gather_run(const char* from, Bin bin, Index bytes) {
    for (char*& end = ends_[bin]; bytes > 0;) {
      const Index part = std::min(bytes, line_bytes - offset(end));
      std::memcpy(static_cast<char*>(lines_.at(bin)) + offset(end), from, static_cast<std::size_t>(part));
      from += part;
      bytes -= part;
      end += part;
      if (offset(end) == 0) flush(bin, end, line_bytes);
    }
  }

  // A bin's first line may start in another block's part.
  void flush(Index bin, char* end, Index filled) {
    const Index own = std::min<Index>(filled, end - static_cast<char*>(to_.at(starts_[bin])));
    const char* from = static_cast<char*>(lines_.at(bin)) + filled - own;
    if (own == line_bytes) return stream(end - line_bytes, from, line_bytes);
    std::memcpy(end - own, from, static_cast<std::size_t>(own));
  }

  const RawArray to_;
  const Index* starts_;
  const bool is_gathered_;
  const HostArray lines_;
  std::vector<char*> ends_;
};

}  // namespace yoke::detail
