// Which counter a sample goes to, on both processors.
#pragma once

#include <cstdint>

#include "jobs/arrays/numbers.hpp"
#include "yoke/core/exponential.hpp"
#include "yoke/runtime/work.hpp"

namespace yoke::detail {

/// Rows of samples, each of which starts with a pixel's first channel.
struct SampleRows {
  const void* data;
  Index rows, length, stride;
};

/// Each channel's levels follow the last one's.
template <class T, int Channels>
struct LevelSlots {
  using Sample = T;
  static constexpr int channels = Channels;
  static constexpr unsigned levels = 1U << (8 * sizeof(T));

  YOKE_HD unsigned count() const { return Channels * levels; }
  YOKE_HD unsigned operator()(T sample) const { return sample; }
};

/// The edges are those of NumPy's linspace. There is a last slot for what is outside.
struct EvenBins {
  double low, high, step, per_unit;
  unsigned bins;

  YOKE_HD double edge(double number) const { return number * step + low; }

  // The nearest edge is found to well within half a bin, and one comparison with it is then exact.
  YOKE_HD unsigned slot(double value) const {
    const double rounded = (value - low) * per_unit + rounder<double>;
    const auto nearest = static_cast<unsigned>(bits_as<std::uint64_t>(rounded));
    const unsigned bin = yoke::min(nearest - (value < edge(rounded - rounder<double>) ? 1U : 0U), bins - 1);
    return where((value >= low) & (value <= high), bin, bins);
  }
};

template <class T>
struct BinSlots {
  using Sample = T;
  static constexpr int channels = 1;
  static constexpr unsigned levels = 0;
  EvenBins even;

  YOKE_HD unsigned count() const { return even.bins + 1; }
  YOKE_HD unsigned operator()(T sample) const { return even.slot(static_cast<double>(sample)); }
};

/// One of the two kinds.
struct Slots {
  int sample_bytes = 0, channels = 1;  ///< Of an image.
  Number type = Number::float64;       ///< Otherwise.
  EvenBins even{};
};

template <class Visit>
auto with_slots(const Slots& slots, const Visit& visit) {
  const auto with_channels = [&]<class T>(T /*zero*/) {
    switch (slots.channels) {
      case 1: return visit(LevelSlots<T, 1>{});
      case 2: return visit(LevelSlots<T, 2>{});
      case 3: return visit(LevelSlots<T, 3>{});
      default: return visit(LevelSlots<T, 4>{});
    }
  };
  if (slots.sample_bytes == 1) return with_channels(std::uint8_t{});
  if (slots.sample_bytes == 2) return with_channels(std::uint16_t{});
  return with_number(slots.type, [&]<class T>(T /*zero*/) { return visit(BinSlots<T>{slots.even}); });
}

/// The least and the greatest finite value, each as a number that only grows, from 0 for none.
struct Extent {
  static constexpr std::uint64_t sign = std::uint64_t{1} << 63;
  unsigned long long below, above;

  YOKE_HD void add(double value) {
    const auto bits = bits_as<std::uint64_t>(value);
    const unsigned long long rank = bits ^ (sign | (0 - bits / sign));
    const bool is_finite = (bits & ~sign) < bits_as<std::uint64_t>(highest<double>);
    add({where(is_finite, ~rank, 0ULL), where(is_finite, rank, 0ULL)});
  }
  YOKE_HD void add(Extent other) {
    below = yoke::max(below, other.below);
    above = yoke::max(above, other.above);
  }

  bool is_empty() const { return above == 0; }
  double least() const { return value_of(~below); }
  double greatest() const { return value_of(above); }

  static double value_of(std::uint64_t rank) { return bits_as<double>(rank ^ (sign | (rank / sign - 1))); }
};

/// These are in cuda.cu, and add to what is on the GPU.
void launch_counting(const Slots& slots, SampleRows samples, Index* counts, int processors, Stream stream);
void launch_extent(Number type, const void* values, Index size, Extent* extent, Stream stream);

}  // namespace yoke::detail
