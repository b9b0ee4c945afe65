// The bilateral filter on the GPU. An 8-bit pixel is one word in shared memory, and one instruction gives its
// difference from another. The table has several copies side by side: for grey, one in each lane's own bank.
#include "jobs/filters/tile.cuh"
#include "runtime/cuda_support.hpp"

namespace yoke::detail::filters {
namespace {

template <int Channels>
struct Bytes {
  static constexpr int width = Channels == 1 ? 8 : 4;
  static constexpr int copies = Channels == 1 ? 32 : 8, entry_bytes = copies * sizeof(float);
  static constexpr int entries = (255 * Channels + 1) * copies;
  using Own = Tile<width>;
  static constexpr int shared_bytes = (Own::words + Own::weights + entries) * sizeof(float);
  // A grey is kept times this, so that a difference is its entry's offset. A power of two changes no
  // rounding.
  static constexpr unsigned scale = Channels == 1 ? entry_bytes : 1;

  __device__ static unsigned word_of(const std::uint8_t* pixel) {
    unsigned word = 0;
    for (int c = 0; c < Channels; ++c) word |= unsigned{__ldg(pixel + c)} << 8 * c;
    return word * scale;
  }
  __device__ static float sample(unsigned word, int channel) {
    return static_cast<float>(Channels == 1 ? word : word >> 8 * channel & 255);
  }
  __device__ static unsigned offset(unsigned a, unsigned b, unsigned own_copy) {
    return Channels == 1 ? __usad(a, b, own_copy) : __vsadu4(a, b) * entry_bytes + own_copy;
  }
};

template <int Channels>
__global__ void __launch_bounds__(256, 3) filter_bytes(Band band, BilateralWeights weights) {
  using Form = Bytes<Channels>;
  using Own = typename Form::Own;
  constexpr int width = Form::width;
  extern __shared__ __align__(16) float table[];
  float* square = table + Form::entries;
  auto* shared = reinterpret_cast<unsigned*>(square + Own::weights);
  for (int k = threadIdx.x; k < Form::entries; k += Own::threads)
    table[k] = weights.range_table[k / Form::copies];

  const Own tile(band, blockIdx.x);
  const std::uint8_t* row = band.in.row<std::uint8_t>(tile.top + yoke::min(Own::own_row(), tile.height - 1));
  const unsigned own_copy = threadIdx.x % Form::copies * sizeof(float);
  unsigned centres[width];
  float sums[width][Channels]{}, totals[width]{};
#pragma unroll
  for (int k = 0; k < width; ++k)
    centres[k] = Form::word_of(row + yoke::min(tile.left + Own::own_column() + k, band.width - 1) * Channels);

  const auto tap = [&](float nearness, const unsigned* neighbours) {
#pragma unroll
    for (int k = 0; k < width; ++k) {
      const unsigned offset = Form::offset(neighbours[k], centres[k], own_copy);
      const float weight =
          *reinterpret_cast<const float*>(reinterpret_cast<const char*>(table) + offset) * nearness;
      totals[k] += weight;
      for (int c = 0; c < Channels; ++c)
        sums[k][c] = yoke::fma(weight, Form::sample(neighbours[k], c), sums[k][c]);
    }
  };
  tile.walk(
      weights.space, shared, square,
      [&](int down, int across, int high, int wide) {
        tile.template load<std::uint8_t>(band, down, across, high, wide, shared,
                                         [](const std::uint8_t* pixel) { return Form::word_of(pixel); });
      },
      [&](const unsigned* words, const float* nearness, int wide) {
        for_each_tap<width>(words, nearness, wide, tap);
      });

#pragma unroll
  for (int k = 0; k < width; ++k) {
    unsigned word = 0;
    for (int c = 0; c < Channels; ++c)
      word |= unsigned{to_sample<std::uint8_t>(sums[k][c] / totals[k] * (1.0F / Form::scale))} << 8 * c;
    shared[Own::own_row() * Own::pitch + Own::own_column() + k] = word;
  }
  tile.template store<std::uint8_t>(band, shared, [](std::uint8_t* pixel, unsigned word) {
    for (int c = 0; c < Channels; ++c) pixel[c] = static_cast<std::uint8_t>(word >> 8 * c);
  });
}

// Wider samples, a thread for each pixel. The exponentials outweigh the loads.
template <class T, int Channels>
__global__ void filter_pixels(Band band, BilateralWeights weights) {
  const Index pixel = Index{blockIdx.x} * blockDim.x + threadIdx.x;
  const Index y = band.first + pixel / band.width, x = pixel % band.width;
  if (y >= band.end) return;
  const Taps& space = weights.space;
  const int reach = space.rows / 2;
  const bool is_inside = x >= reach && x + reach < band.width;
  float centre[Channels], sums[Channels]{}, total = 0;
  for (int c = 0; c < Channels; ++c) centre[c] = band.in.row<T>(y)[x * Channels + c];
  for (int left = 0; left < space.columns; left += panel_columns) {
    const int right = yoke::min(left + panel_columns, space.columns);
    for (int down = 0; down < space.rows; ++down) {
      const T* row = band.in.row<T>(mirrored(y + down - reach, band.height));
      for (int across = left; across < right; ++across) {
        const Index column = is_inside ? x + across - reach : mirrored(x + across - reach, band.width);
        float samples[Channels], difference = 0;
        for (int c = 0; c < Channels; ++c) {
          samples[c] = __ldg(row + column * Channels + c);
          difference += fabsf(samples[c] - centre[c]);
        }
        const float weight = weights.range(difference) * __ldg(space.weights + down * space.columns + across);
        total += weight;
        for (int c = 0; c < Channels; ++c) sums[c] = yoke::fma(weight, samples[c], sums[c]);
      }
    }
  }
  for (int c = 0; c < Channels; ++c) band.out.row<T>(y)[x * Channels + c] = to_sample<T>(sums[c] / total);
}

template <int Channels>
void launch(const Band& band, const BilateralWeights& weights, Stream stream) {
  using Form = Bytes<Channels>;
  constexpr int threads = Form::Own::threads;
  if (band.in.type == Sample::uint8) {
    check(cudaFuncSetAttribute(filter_bytes<Channels>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               Form::shared_bytes),
          "load a kernel");
    return filter_bytes<Channels>
        <<<Form::Own::blocks(band), threads, Form::shared_bytes, stream>>>(band, weights);
  }
  const auto blocks = static_cast<unsigned>(divide_up(band.size() * band.width, threads));
  auto* kernel = band.in.type == Sample::uint16 ? filter_pixels<std::uint16_t, Channels>
                                                : filter_pixels<float, Channels>;
  kernel<<<blocks, threads, 0, stream>>>(band, weights);
}

}  // namespace

void launch_bilateral(const Band& band, const BilateralWeights& weights, Stream stream) {
  switch (band.channels) {
    case 1: return launch<1>(band, weights, stream);
    case 2: return launch<2>(band, weights, stream);
    case 3: return launch<3>(band, weights, stream);
    default: return launch<4>(band, weights, stream);
  }
}

}  // namespace yoke::detail::filters
