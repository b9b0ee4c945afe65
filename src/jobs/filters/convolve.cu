// Convolution on the GPU, a block for each channel of a tile. A thread's 16 sums share their loads, so that
// shared memory gives one word for every eight multiply-adds.
#include "jobs/filters/tile.cuh"

namespace yoke::detail::filters {
namespace {

constexpr int width = 16;
using Own = Tile<width>;

__global__ void __launch_bounds__(Own::threads, 4) correlate(Band band, Taps taps) {
  __shared__ __align__(16) float shared[Own::words], square[Own::weights];
  const Own tile(band, blockIdx.x / band.channels);
  const unsigned channel = blockIdx.x % band.channels;
  float sums[width]{};
  tile.walk(
      taps, shared, square,
      [&](int down, int across, int high, int wide) {
        with_sample(band.in.type, [&](auto zero) {
          tile.load<decltype(zero)>(band, down, across, high, wide, shared, [&](const auto* pixel) {
            return static_cast<float>(__ldg(pixel + channel));
          });
        });
      },
      [&](const float* words, const float* weights, int wide) {
        for_each_tap<width>(words, weights, wide, [&](float weight, const float* neighbours) {
#pragma unroll
          for (int k = 0; k < width; ++k) sums[k] = yoke::fma(weight, neighbours[k], sums[k]);
        });
      });
  auto* own = reinterpret_cast<Quad<float>*>(shared + Own::own_row() * Own::pitch + Own::own_column());
#pragma unroll
  for (int k = 0; k < width; k += 4) own[k / 4] = {sums[k], sums[k + 1], sums[k + 2], sums[k + 3]};
  with_sample(band.out.type, [&](auto zero) {
    using T = decltype(zero);
    tile.store<T>(band, shared, [&](T* pixel, float sum) { pixel[channel] = to_sample<T>(sum); });
  });
}

}  // namespace

void launch_correlation(const Band& band, Taps taps, Stream stream) {
  correlate<<<Own::blocks(band) * band.channels, Own::threads, 0, stream>>>(band, taps);
}

}  // namespace yoke::detail::filters
