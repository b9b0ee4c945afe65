// The bilateral filter on the CPU: a vector of pixels at a time, from a plane for each channel.
#include "jobs/arrays/vectors.hpp"
#include "jobs/filters/patch.hpp"

namespace yoke::detail::filters {
namespace {

template <class Set, int Channels>
class Pixels {
  using Floats = typename Set::Floats;
  using Words = Vector<std::int32_t, sizeof(Floats)>;

 public:
  // `corner` is that of the first pixel's window, and the planes are `plane` floats apart.
  void filter(const float* corner, Index pitch, Index plane, const BilateralWeights& weights) {
    const Taps& space = weights.space;
    for (int c = 0; c < Channels; ++c) load(centre_[c], corner + c * plane + space.rows / 2 * (pitch + 1));
    for (int left = 0; left < space.columns; left += panel_columns) {
      const int right = std::min(left + panel_columns, space.columns);
      for (Index y = 0; y < space.rows; ++y) {
        for (int x = left; x < right; ++x)
          add(corner + y * pitch + x, plane, space.weights[y * space.columns + x], weights);
      }
    }
  }

  void write(float* out) const {
    float means[Channels][Set::lanes];
    for (int c = 0; c < Channels; ++c) store(means[c], sums_[c] / total_);
    for (int lane = 0; lane < Set::lanes; ++lane) {
      for (int c = 0; c < Channels; ++c) out[lane * Channels + c] = means[c][lane];
    }
  }

 private:
  void add(const float* neighbour, Index plane, float nearness, const BilateralWeights& weights) {
    Floats samples[Channels], difference, weight;
#pragma GCC unroll 4
    for (int c = 0; c < Channels; ++c) {
      load(samples[c], neighbour + c * plane);
      Floats apart = samples[c] - centre_[c];
      if (Channels > 1) apart = reinterpret_cast<Floats>(reinterpret_cast<Words>(apart) & 0x7fffffff);
      difference = c == 0 ? apart : difference + apart;
    }
    float each[Set::lanes];
    store(each, difference);
#pragma GCC unroll 1  // or it would be unrolled before it could be vectorised
    for (float& lane : each) lane = weights.range(lane);
    load(weight, each);
    weight *= nearness;
    total_ += weight;
#pragma GCC unroll 4
    for (int c = 0; c < Channels; ++c) Set::add_product(sums_[c], weight, samples[c]);
  }

  Floats centre_[Channels], sums_[Channels]{}, total_{};
};

template <int Channels>
void filter_band(Isa isa, const Band& band, const BilateralWeights& weights) {
  const Index reach = weights.space.rows / 2;
  const PatchShape shape(band);
  const Index high = shape.rows + 2 * reach, wide = shape.columns + 2 * reach;
  Patch in(high, wide * Channels), planes(Channels > 1 ? high * Channels : 0, wide);
  Patch out(shape.rows, shape.columns * Channels);
  shape.for_each(band, [&](Interval rows, Interval columns) {
    in.load(isa, band, {rows.first - reach, rows.end + reach}, {columns.first - reach, columns.end + reach});
    for (Index y = 0; Channels > 1 && y < rows.size() + 2 * reach; ++y) {
      for (Index c = 0; c < Channels; ++c) {
        for (Index x = 0; x < columns.size() + 2 * reach; ++x)
          planes.row(c * high + y)[x] = in.row(y)[x * Channels + c];
      }
    }
    const Patch& source = Channels > 1 ? planes : in;
    with_isa(isa, [&, own = weights]<class Set>(Set /*set*/) {
      for (Index y = 0; y < rows.size(); ++y) {
        for (Index x = 0; x < columns.size(); x += Set::lanes) {
          Pixels<Set, Channels> pixels;
          pixels.filter(source.row(y) + x, source.pitch(), high * source.pitch(), own);
          pixels.write(out.row(y) + x * Channels);
        }
      }
    });
    out.store(isa, band, rows, columns);
  });
}

}  // namespace

void bilateral_on_cpu(Isa isa, const Band& band, const BilateralWeights& weights) {
  switch (band.channels) {
    case 1: return filter_band<1>(isa, band, weights);
    case 2: return filter_band<2>(isa, band, weights);
    case 3: return filter_band<3>(isa, band, weights);
    default: return filter_band<4>(isa, band, weights);
  }
}

}  // namespace yoke::detail::filters
