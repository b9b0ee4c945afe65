#include "jobs/filters/patch.hpp"

#include "jobs/arrays/vectors.hpp"

namespace yoke::detail::filters {
namespace {

constexpr Index line = 16;  // floats

}  // namespace

// An odd number of lines, so that a column's rows fall into different sets of the cache.
Patch::Patch(Index rows, Index samples)
    : pitch_((divide_up(samples + spare_samples, line) | 1) * line),
      memory_(static_cast<std::size_t>((rows + spare_rows) * pitch_ + line)),
      first_(memory_.data() + -reinterpret_cast<std::uintptr_t>(memory_.data()) / sizeof(float) % line) {}

void Patch::load(Isa isa, const Band& band, Interval rows, Interval columns) {
  const Index channels = band.channels;
  const Interval inside{std::max<Index>(columns.first, 0), std::min(columns.end, band.width)};
  with_sample(band.in.type, [&]<class T>(T /*zero*/) {
    for (Index y = rows.first; y < rows.end; ++y) {
      const T* from = band.in.row<T>(mirrored(y, band.height));
      const T* later = band.in.row<T>(mirrored(std::min(y + 2, rows.end - 1), band.height));
      for (Index k = inside.first * channels; k < inside.end * channels; k += 64 / Index{sizeof(T)})
        __builtin_prefetch(later + k);
      const auto place = [&, first = row(y - rows.first)](Index x) {
        return first + (x - columns.first) * channels;
      };
      with_isa(isa, [in = from + inside.first * channels, out = place(inside.first),
                     count = inside.size() * channels](auto /*set*/) { std::copy_n(in, count, out); });
      for (const Interval beyond :
           {Interval{columns.first, inside.first}, Interval{inside.end, columns.end}}) {
        for (Index x = beyond.first; x < beyond.end; ++x)
          std::copy_n(from + mirrored(x, band.width) * channels, channels, place(x));
      }
    }
  });
}

void Patch::store(Isa isa, const Band& band, Interval rows, Interval columns) const {
  with_sample(band.out.type, [&]<class T>(T /*zero*/) {
    for (Index y = rows.first; y < rows.end; ++y) {
      with_isa(isa, [in = row(y - rows.first), out = band.out.row<T>(y) + columns.first * band.channels,
                     count = columns.size() * band.channels](auto /*set*/) {
        std::transform(in, in + count, out, [](float value) { return to_sample<T>(value); });
      });
    }
  });
}

}  // namespace yoke::detail::filters
