#include "jobs/histogram/tally.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "jobs/arrays/counting.hpp"
#include "jobs/arrays/vectors.hpp"

namespace yoke::detail {
namespace {

constexpr unsigned most_copied_slots = 2048;
constexpr unsigned padding = 16;  // so that a slot's copies fall into different sets of the cache

constexpr unsigned copies_for(unsigned slots, int channels) {
  return slots > most_copied_slots ? 1 : channels == 1 ? 8 : channels == 2 ? 4 : 2;
}

template <class T, int Channels>
void count_row(LevelSlots<T, Channels> slots, Isa /*isa*/, const T* samples, Index length,
               std::uint32_t* counters) {
  constexpr unsigned levels = slots.levels, copies = copies_for(Channels * levels, Channels);
  constexpr Index in_a_word = 8 / sizeof(T), words = Channels == 3 ? 3 : 4, step = words * in_a_word;
  const auto count = [counters](Index place, unsigned level) {
    ++counters[place / Channels % copies * (Channels * levels + padding) + place % Channels * levels + level];
  };
  Index first = 0;
  for (; first + step <= length; first += step) {
    __builtin_prefetch(samples + std::min<Index>(first + 2048, length - 1));
    std::uint64_t ahead[words];  // see counting.hpp
    for (Index k = 0; k < words; ++k) load(ahead[k], samples + first + k * in_a_word);
#pragma GCC unroll 32
    for (Index k = 0; k < step; ++k) {
      const Index place =
          std::endian::native == std::endian::little ? k % in_a_word : in_a_word - 1 - k % in_a_word;
      count(k, static_cast<T>(ahead[k / in_a_word] >> 8 * sizeof(T) * place));
    }
  }
  for (Index k = 0; first + k < length; ++k) count(k, samples[first + k]);
}

template <class T>
void count_row(BinSlots<T> slots, Isa isa, const T* samples, Index length, std::uint32_t* counters) {
  constexpr Index batch = 256;
  const unsigned last_copy = copies_for(slots.count(), 1) - 1, pitch = slots.count() + padding;
  with_isa(isa, [=](auto /*set*/) {
    for (Index first = 0; first < length; first += batch) {
      const auto size = static_cast<unsigned>(std::min(batch, length - first));
      unsigned places[batch];
      for (unsigned k = 0; k < size; ++k) places[k] = (k & last_copy) * pitch + slots(samples[first + k]);
      for (Index k = 0; k < batch && first + 3 * batch <= length; k += 64 / Index{sizeof(T)})
        __builtin_prefetch(samples + first + 2 * batch + k);
      count_each(places, size, counters);
    }
  });
}

}  // namespace

Tally::Tally(const Slots& slots, Isa isa)
    : slots_(slots),
      isa_(isa),
      count_(with_slots(slots, [](auto typed) { return typed.count(); })),
      copies_(copies_for(count_, slots.channels)),
      pitch_(count_ + padding),
      counters_(std::size_t{copies_} * pitch_) {}

void Tally::add(const void* samples, Index length) {
  with_slots(slots_, [&]<class Typed>(Typed typed) {
    count_row(typed, isa_, static_cast<const typename Typed::Sample*>(samples), length, counters_.data());
  });
  counted_ += length;
}

void Tally::empty_into(Index* counts) {
  for (unsigned copy = 0; copy < copies_; ++copy) {
    std::uint32_t* own = &counters_[std::size_t{copy} * pitch_];
    for (unsigned slot = 0; slot < count_; ++slot) counts[slot] += std::exchange(own[slot], 0);
  }
  counted_ = 0;
}

Extent extent_of(Number type, Isa isa, const void* values, Index size) {
  return with_number(type, [&]<class T>(T /*zero*/) {
    return with_isa(isa, [=](auto /*set*/) {
      Extent extent{};
      for (Index k = 0; k < size; ++k) extent.add(static_cast<double>(static_cast<const T*>(values)[k]));
      return extent;
    });
  });
}

}  // namespace yoke::detail
