// A scan's operator as a plain record, against which the drivers are compiled once.
//
// A Rule has a type `Value`, the operator, `enter` and `leave`, which turn elements into the form that the
// operator takes and back, and `overflow(before, element, after)`, which is negative if that step overflowed.
// Totals and carries are in the operator's form.
#pragma once

#include <functional>
#include <string>

#include "yoke/jobs/detail/numbers.hpp"
#include "yoke/runtime/context.hpp"
#include "yoke/runtime/work.hpp"

namespace yoke::detail {

struct ScanPiece {
  const void* in;
  void* out;  ///< May be `in`.
  Index size;
  Index checked;      ///< The first so many steps must not overflow: an exclusive scan drops its last.
  bool is_exclusive;  ///< There is then a carry.
  const void* carry;  ///< All that came before, in host memory; or null.
};

/// What a GPU keeps from one piece to the next. The latest piece's last value follows it.
struct alignas(64) ScanState {
  unsigned has_overflowed;
};

struct GpuScan : ScanPiece {
  bool continues;  ///< The carry is the one after `state`.
  ScanState* state;
  void* scratch;
  Stream stream;
};

struct CpuScan : ScanPiece {
  const void* ahead = nullptr;  ///< As many elements, which will be read next.
  bool bypasses_cache = false;
  void* last = nullptr;  ///< For the carry of the next piece. It may be this one's.
};

/// A GPU's block takes `rows` packs of `pack` elements in each thread.
struct ScanShape {
  static constexpr int threads = 128;
  static constexpr Index header_bytes = 64;
  int pack, rows, words;

  YOKE_HD explicit constexpr ScanShape(Index element_bytes)
      : pack(16 % element_bytes == 0 && element_bytes >= 4 ? static_cast<int>(16 / element_bytes) : 1),
        rows(element_bytes <= 8    ? 16
             : element_bytes <= 16 ? 8
             : element_bytes <= 64 ? 2
                                   : 1),
        words(static_cast<int>((element_bytes + 3) / 4)) {}

  YOKE_HD constexpr int tile() const { return threads * pack * rows; }
  constexpr Index tiles(Index size) const { return (size + tile() - 1) / tile(); }
  constexpr Index scratch_bytes(Index size) const { return header_bytes + tiles(size) * words * 8; }
};

struct ScanKernels {
  std::string name;  ///< Equal for operators that are as fast.
  std::function<void(const void* in, Index size, void* total)> reduce;
  std::function<void(const void* left, const void* right, void* joined)> join;
  std::function<bool(const CpuScan&)> scan;  ///< Returns whether a step overflowed.
  std::function<void(const GpuScan&)> launch{};
};

/// With `first`, the scan is exclusive.
Report run_scan(const Context& context, const ScanKernels& kernels, RawArray in, RawArray out,
                const void* first);

/// The elements from `first` on, given all that came before them.
template <class Rule, class T>
bool scan_one_by_one(const Rule& rule, const ScanPiece& piece, Index first, Index end, T& running) {
  bool has_overflowed = false;
  for (Index k = first; k < end; ++k) {
    const T element = rule.enter(static_cast<const T*>(piece.in)[k]);
    const T next = rule(running, element);
    has_overflowed |= k < piece.checked && rule.overflow(running, element, next) < 0;
    static_cast<T*>(piece.out)[k] = rule.leave(piece.is_exclusive ? running : next);
    running = next;
  }
  return has_overflowed;
}

template <class Rule>
ScanKernels scalar_scan_kernels(std::string name, const Rule& rule) {
  using T = typename Rule::Value;
  return {std::move(name),
          [rule](const void* in, Index size, void* total) {
            T running = rule.enter(*static_cast<const T*>(in));
            for (Index k = 1; k < size; ++k)
              running = rule(running, rule.enter(static_cast<const T*>(in)[k]));
            *static_cast<T*>(total) = running;
          },
          [rule](const void* left, const void* right, void* joined) {
            *static_cast<T*>(joined) = rule(*static_cast<const T*>(left), *static_cast<const T*>(right));
          },
          [rule](const CpuScan& piece) {
            const bool has_carry = piece.carry != nullptr;
            T running = has_carry ? *static_cast<const T*>(piece.carry)
                                  : rule.enter(*static_cast<const T*>(piece.in));
            if (!has_carry) *static_cast<T*>(piece.out) = rule.leave(running);
            const bool has_overflowed = scan_one_by_one(rule, piece, has_carry ? 0 : 1, piece.size, running);
            if (piece.last != nullptr) *static_cast<T*>(piece.last) = running;
            return has_overflowed;
          }};
}

/// A user's operator as a Rule.
template <class T, class Operator>
struct PlainScanRule {
  using Value = T;
  Operator op;

  YOKE_HD T operator()(const T& left, const T& right) const { return op(left, right); }
  YOKE_HD T enter(const T& element) const { return element; }
  YOKE_HD T leave(const T& value) const { return value; }
  YOKE_HD int overflow(const T& /*before*/, const T& /*element*/, const T& /*after*/) const { return 0; }
};

}  // namespace yoke::detail
