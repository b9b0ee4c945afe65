// What the CPU's stencil kernels do with vectors. They select by bits, since g++ would take a comparison of
// 512-bit vectors apart if it met it outside a function for AVX-512.
#pragma once

#include <algorithm>
#include <array>

#include "jobs/arrays/vectors.hpp"
#include "jobs/slabs/stencil.hpp"

namespace yoke::detail::slabs {

inline constexpr Index line_bytes = 64;

template <class T, class Set>
struct Lanes {
  static constexpr int bytes = Set::lanes * 4;
  static constexpr int count = bytes / static_cast<int>(sizeof(T));
  using Word = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;
  using Values = Vector<T, bytes>;
  using Words = Vector<Word, bytes>;

  template <class V = Values>
  YOKE_HD static V at(const void* from) {
    V vector;
    load(vector, from);
    return vector;
  }

  /// The mask of the lanes before this one, which may be any number.
  YOKE_HD static Words below(Index lane) {
    static constexpr auto steps = [] {
      std::array<Word, std::size_t{2} * count> words{};
      std::fill_n(words.begin(), count, Word{-1});
      return words;
    }();
    return at<Words>(steps.data() + count - std::clamp<Index>(lane, 0, count));
  }

  /// Each lane of the mask has all its bits set, or none.
  YOKE_HD static Values select(Words mask, Values yes, Values no) {
    return reinterpret_cast<Values>((mask & reinterpret_cast<Words>(yes)) |
                                    (~mask & reinterpret_cast<Words>(no)));
  }

  /// A gauge for each lane.
  YOKE_HD static void raise(Words& gauges, Values values) {
    const Words bits = reinterpret_cast<Words>(values) & highest<Word>;
    gauges = gauges < bits ? bits : gauges;
  }

  YOKE_HD static void raise(Gauge& gauge, Words gauges) {
    for (int lane = 0; lane < count; ++lane) gauge = std::max(gauge, static_cast<Gauge>(gauges[lane]));
  }
};

}  // namespace yoke::detail::slabs
