// Convolution on the CPU. A block of sums stays in registers. For a large kernel it has four rows, and each
// vector that is loaded serves all four: unaligned loads would otherwise be the limit.
#include <utility>

#include "jobs/arrays/vectors.hpp"
#include "jobs/filters/patch.hpp"

namespace yoke::detail::filters {
namespace {

constexpr int least_tall_kernel = 4;

template <class Set, int Height>
class Block {
  using Floats = typename Set::Floats;
  static constexpr int vectors = Height == 1 ? 8 : Set::registers > 16 ? 4 : 3;

 public:
  static constexpr int rows = Height, samples = vectors * Set::lanes;
  static_assert(rows <= Patch::spare_rows && samples <= Patch::spare_samples);

  // `step` floats lie between one column and the next.
  void sum(const float* in, Index pitch, Index step, Taps taps) {
    for (int left = 0; left < taps.columns; left += panel_columns) {
      const int columns = std::min(panel_columns, taps.columns - left);
      const float* line = in + left * step;
      const float* weights = taps.weights + left;
      const auto add = [&]<int First, int End>() {
        add_line<First, End>(line, step, weights, taps.columns, columns);
        line += pitch;
        weights += taps.columns;
      };
      // The first lines are above the lower rows' windows, and the last are below the upper rows'.
      [&]<int... K>(std::integer_sequence<int, K...> /*edge*/) {
        (add.template operator()<0, K + 1>(), ...);
        for (int y = rows - 1; y < taps.rows; ++y) add.template operator()<0, rows>();
        (add.template operator()<K + 1, rows>(), ...);
      }(std::make_integer_sequence<int, rows - 1>());
    }
  }

  void write(float* out, Index pitch) const {
#pragma GCC unroll 8
    for (int r = 0; r < rows; ++r) {
#pragma GCC unroll 8
      for (int v = 0; v < vectors; ++v) store(out + r * pitch + v * Set::lanes, Floats(sums_[r][v]));
    }
  }

 private:
  // `weights` are those of the block's first row.
  template <int First, int End>
  void add_line(const float* line, Index step, const float* weights, Index kernel_pitch, int columns) {
    for (int x = 0; x < columns; ++x) {
      Floats pixels[vectors];
#pragma GCC unroll 8
      for (int v = 0; v < vectors; ++v) load(pixels[v], line + x * step + v * Set::lanes);
#pragma GCC unroll 8
      for (int r = First; r < End; ++r) {
        Floats weight;
        Set::spread(weight, weights[x - r * kernel_pitch]);
#pragma GCC unroll 8
        for (int v = 0; v < vectors; ++v) Set::add_product(sums_[r][v], weight, pixels[v]);
      }
    }
  }

  Floats sums_[rows][vectors]{};
};

template <int Height>
void correlate_in_blocks(Isa isa, const Patch& in, Taps taps, Index step, Index rows, Index samples,
                         Patch& out) {
  with_isa(isa, [&]<class Set>(Set /*set*/) {
    for (Index y = 0; y < rows; y += Height) {
      for (Index x = 0; x < samples; x += Block<Set, Height>::samples) {
        Block<Set, Height> block;
        block.sum(in.row(y) + x, in.pitch(), step, taps);
        block.write(out.row(y) + x, out.pitch());
      }
    }
  });
}

void correlate(Isa isa, const Patch& in, Taps taps, Index channels, Index rows, Index samples, Patch& out) {
  const bool is_large = taps.rows >= least_tall_kernel;
  (is_large ? correlate_in_blocks<4> : correlate_in_blocks<1>)(isa, in, taps, channels, rows, samples, out);
}

}  // namespace

void correlate_on_cpu(Isa isa, const Band& band, Taps first, const Taps* second) {
  const Index up = first.rows / 2, left = (second != nullptr ? second->columns : first.columns) / 2;
  const PatchShape shape(band);
  const Index wide = (shape.columns + 2 * left) * band.channels;
  Patch in(shape.rows + 2 * up, wide), out(shape.rows, wide);
  shape.for_each(band, [&](Interval rows, Interval columns) {
    const Index samples = columns.size() * band.channels;
    in.load(isa, band, {rows.first - up, rows.end + up}, {columns.first - left, columns.end + left});
    if (second == nullptr) {
      correlate(isa, in, first, band.channels, rows.size(), samples, out);
      return out.store(isa, band, rows, columns);
    }
    correlate(isa, in, first, band.channels, rows.size(), samples + 2 * left * band.channels, out);
    correlate(isa, out, *second, band.channels, rows.size(), samples, in);
    in.store(isa, band, rows, columns);
  });
}

}  // namespace yoke::detail::filters
