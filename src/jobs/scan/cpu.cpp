// The ready scans in vectors. Each vector is scanned by shifts, and only its total waits for the one before.
#include <cstdint>

#include "jobs/arrays/vectors.hpp"
#include "jobs/scan/rules.hpp"

namespace yoke::detail {
namespace {

constexpr int vector_bytes = 32;  // wider ones need more shifts, and memory is the limit
constexpr Index line_bytes = 64;

template <class Rule>
struct VectorScan {
  using T = typename Rule::Value;
  using V = Vector<T, vector_bytes>;
  static constexpr Index lanes = vector_bytes / sizeof(T), line = line_bytes / sizeof(T);

  Rule rule;

  void scan_lanes(V& x, const V& none) const {
    if constexpr (lanes == 8) {
      x = rule(__builtin_shufflevector(x, none, 8, 0, 1, 2, 12, 4, 5, 6), x);
      x = rule(__builtin_shufflevector(x, none, 8, 9, 0, 1, 12, 13, 4, 5), x);
      x = rule(__builtin_shufflevector(x, none, 8, 9, 10, 11, 3, 3, 3, 3), x);
    } else {
      x = rule(__builtin_shufflevector(x, none, 4, 0, 6, 2), x);
      x = rule(__builtin_shufflevector(x, none, 4, 5, 1, 1), x);
    }
  }

  // Moves each lane up by one, and fills the first from `first`.
  static void shift(V& shifted, const V& x, const V& first) {
    if constexpr (lanes == 8) {
      shifted = __builtin_shufflevector(x, first, 8, 0, 1, 2, 3, 4, 5, 6);
    } else {
      shifted = __builtin_shufflevector(x, first, 4, 0, 1, 2);
    }
  }

  static void spread(V& all, T value) {
    if constexpr (lanes == 8) {
      all = V{value, value, value, value, value, value, value, value};
    } else {
      all = V{value, value, value, value};
    }
  }

  T reduce(const T* in, Index size) const {
    constexpr Index chains = 4;
    V totals[chains];
    for (V& each : totals) spread(each, Rule::identity);
    Index k = 0;
    for (; k + chains * lanes <= size; k += chains * lanes) {
      for (Index chain = 0; chain < chains; ++chain) {
        V x;
        load(x, in + k + chain * lanes);
        totals[chain] = rule(totals[chain], rule.enter(x));
      }
    }
    const V all = rule(rule(totals[0], totals[1]), rule(totals[2], totals[3]));
    T total = Rule::identity;
    for (Index lane = 0; lane < lanes; ++lane) total = rule(total, T{all[lane]});
    for (; k < size; ++k) total = rule(total, rule.enter(in[k]));
    return total;
  }

  // Whole lines of the output. The carry joins each result last, lest a large float swallow every step.
  template <bool IsExclusive>
  bool scan_lines(const CpuScan& piece, Index first, Index end, T& running) const {
    const T* in = static_cast<const T*>(piece.in);
    const T* ahead = piece.ahead != nullptr ? static_cast<const T*>(piece.ahead) : in;
    T* out = static_cast<T*>(piece.out);
    const bool bypasses_cache = piece.bypasses_cache;
    const Rule own = rule;
    V none, carry, overflow{};
    spread(none, Rule::identity);
    spread(carry, running);
    V so_far = none;
    for (Index start = first; start < end; start += line) {
      __builtin_prefetch(ahead + start, 0, 2);
      for (Index k = start; k < start + line; k += lanes) {
        V x, total, before;
        load(x, in + k);
        V sums = own.enter(x);
        scan_lanes(sums, none);
        const V after = own(carry, own(so_far, sums));
        if constexpr (Rule::can_overflow) {
          before = after - x;
          overflow |= own.overflow_bit(before, x, after);
        } else if constexpr (IsExclusive) {
          shift(before, after, own(carry, so_far));
        }
        const V result = own.leave(IsExclusive ? before : after);
        bypasses_cache ? stream(out + k, &result, sizeof result) : store(out + k, result);
        spread(total, sums[lanes - 1]);
        so_far = own(so_far, total);
      }
    }
    finish_streaming();
    running = own(running, T{so_far[0]});
    bool has_overflowed = false;
    if constexpr (Rule::can_overflow) {
      for (Index lane = 0; lane < lanes; ++lane) has_overflowed |= overflow[lane] > highest<T> / 2;
    }
    return has_overflowed;
  }

  bool scan(const CpuScan& piece) const {
    T running = piece.carry != nullptr ? *static_cast<const T*>(piece.carry) : Rule::identity;
    const auto to_line =
        static_cast<Index>(-reinterpret_cast<std::uintptr_t>(piece.out) % line_bytes / sizeof(T));
    const Index first = yoke::min(piece.bypasses_cache ? to_line : 0, piece.checked);
    const Index end = first + (piece.checked - first) / line * line;
    bool has_overflowed = scan_one_by_one(rule, piece, 0, first, running);
    has_overflowed |= piece.is_exclusive ? scan_lines<true>(piece, first, end, running)
                                         : scan_lines<false>(piece, first, end, running);
    has_overflowed |= scan_one_by_one(rule, piece, end, piece.size, running);
    if (piece.last != nullptr) *static_cast<T*>(piece.last) = running;
    return has_overflowed;
  }
};

}  // namespace

ScanKernels vector_scan_kernels(Number type, ScanOp op, Isa isa) {
  return with_scan_rule(type, op, [&]<class Rule, class T>(const Rule& rule, T /*first*/) {
    const VectorScan<Rule> vectors{rule};
    return ScanKernels{name_of(type) + (op == ScanOp::sum ? " sum" : " extreme"),
                       [=](const void* in, Index size, void* total) {
                         *static_cast<T*>(total) = with_isa(isa, [&](auto /*set*/) {
                           return vectors.reduce(static_cast<const T*>(in), size);
                         });
                       },
                       scalar_scan_kernels("", rule).join,
                       [=](const CpuScan& piece) {
                         return with_isa(isa, [&](auto /*set*/) { return vectors.scan(piece); });
                       }};
  });
}

}  // namespace yoke::detail
