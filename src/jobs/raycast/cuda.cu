// A thread for each point, face or ray. A warp's rays are 8 x 4, so that they meet few different cells.
#include "jobs/arrays/grid.cuh"
#include "jobs/raycast/kernels.hpp"

namespace yoke::detail::rays {
namespace {

constexpr int block_side = 8, block_rays = block_side * block_side, blocks_in_tile = tile_rays / block_rays;
constexpr int walking_blocks = 16;  // on a multiprocessor: with more, registers spill
constexpr int sum_threads = 1024;

// Where there are few faces they are large, and several threads share each one's tiles.
int parts_for(const Frame& frame) {
  return static_cast<int>(std::clamp<Index>(65536 / (frame.mesh.face_count + 1), 1, 64));
}

__global__ void project_points(Frame frame) {
  grid::for_each(frame.mesh.point_count,
                 [&](Index point) { frame.vertices[point] = frame.lens.project(frame.mesh.points[point]); });
}

__global__ void count_faces(Frame frame, int parts) {
  grid::for_each(frame.mesh.face_count * parts,
                 [&](Index k) { count_face(frame, k / parts, static_cast<int>(k % parts), parts); });
}

__global__ void __launch_bounds__(sum_threads)
    sum_counts(relaxed::Counter* counts, Index size, Index* total) {
  __shared__ relaxed::Counter warp_sums[sum_threads / 32];
  relaxed::Counter before = 0;
  for (Index first = 0; first < size; first += sum_threads) {
    const Index k = first + threadIdx.x;
    const relaxed::Counter own = k < size ? counts[k] : 0, in_warp = grid::warp_running_sum(own);
    if (threadIdx.x % 32 == 31) warp_sums[threadIdx.x / 32] = in_warp;
    __syncthreads();
    const relaxed::Counter of_warp = warp_sums[threadIdx.x % 32];
    const relaxed::Counter earlier = grid::warp_sum(threadIdx.x % 32 < threadIdx.x / 32 ? of_warp : 0);
    if (k < size) counts[k] = before + earlier + in_warp - own;
    before += grid::warp_sum(of_warp);
    __syncthreads();
  }
  if (threadIdx.x == 0) *total = static_cast<Index>(before);
}

__global__ void list_faces(Frame frame, Candidate* lists, int parts) {
  grid::for_each(frame.mesh.face_count * parts,
                 [&](Index k) { list_face(frame, lists, k / parts, static_cast<int>(k % parts), parts); });
}

// Batcher's bitonic network, in the form whose exchanges all go one way, so that any size will do.
__device__ void sort_in_block(Candidate* list, Index size) {
  for (Index run = 2; run < 2 * size; run *= 2) {
    for (Index distance = run / 2; distance > 0; distance /= 2) {
      __syncthreads();
      for (Index k = threadIdx.x; k < size; k += blockDim.x) {
        const Index other = k ^ (2 * distance == run ? run - 1 : distance);
        if (other < k || other >= size || list[k] < list[other]) continue;
        const Candidate own = list[k];
        list[k] = list[other];
        list[other] = own;
      }
    }
  }
}

// Most lists have some tens of faces, so each counts those that come before it.
__global__ void sort_lists(Frame frame, const Candidate* lists) {
  const relaxed::Counter first = frame.bounds[blockIdx.x], end = frame.bounds[blockIdx.x + 1];
  if (constexpr int longest_counted = 256; end - first > longest_counted) {
    for (relaxed::Counter k = first + threadIdx.x; k < end; k += blockDim.x) frame.candidates[k] = lists[k];
    return sort_in_block(frame.candidates + first, static_cast<Index>(end - first));
  }
  for (relaxed::Counter k = first + threadIdx.x; k < end; k += blockDim.x) {
    const Candidate own = lists[k];
    unsigned place = 0;
    for (relaxed::Counter other = first; other < end; ++other) place += lists[other] < own;
    frame.candidates[first + place] = own;
  }
}

__device__ int ray_number() {
  constexpr int across = tile_side / block_side;
  const int block = blockIdx.x % blocks_in_tile;
  return (block / across * block_side + threadIdx.x / block_side) * tile_side + block % across * block_side +
         threadIdx.x % block_side;
}

__global__ void __launch_bounds__(block_rays)
    find_first_entries(Frame frame, Index first, FirstEntry* entries) {
  const Index tile = blockIdx.x / blocks_in_tile;
  entries[tile * tile_rays + ray_number()] = first_entry(frame, tile_at(frame, first + tile), ray_number());
}

template <class Gathering>
__global__ void __launch_bounds__(block_rays, walking_blocks)
    walk_rays(Frame frame, Film film, Index first, const FirstEntry* entries) {
  const Index tile = blockIdx.x / blocks_in_tile;
  walk_ray<Gathering>(frame, film, tile_at(frame, first + tile), ray_number(),
                      entries[tile * tile_rays + ray_number()]);
}

unsigned blocks_for(Interval tiles) { return static_cast<unsigned>(tiles.size() * blocks_in_tile); }

}  // namespace

void launch_projection(const Frame& frame, Stream stream) {
  project_points<<<grid::blocks_for(frame.mesh.point_count), grid::threads, 0, stream>>>(frame);
}

void launch_counting(const Frame& frame, Index* total, Stream stream) {
  const int parts = parts_for(frame);
  count_faces<<<grid::blocks_for(frame.mesh.face_count * parts), grid::threads, 0, stream>>>(frame, parts);
  sum_counts<<<1, sum_threads, 0, stream>>>(frame.bounds + 1, frame.lens.tiles(), total);
}

void launch_listing(const Frame& frame, Candidate* spare, Stream stream) {
  const int parts = parts_for(frame);
  list_faces<<<grid::blocks_for(frame.mesh.face_count * parts), grid::threads, 0, stream>>>(frame, spare,
                                                                                            parts);
  sort_lists<<<static_cast<unsigned>(frame.lens.tiles()), 128, 0, stream>>>(frame, spare);
}

void launch_entries(const Frame& frame, Interval tiles, FirstEntry* entries, Stream stream) {
  find_first_entries<<<blocks_for(tiles), block_rays, 0, stream>>>(frame, tiles.first, entries);
}

void launch_walk(const Frame& frame, const Film& film, Interval tiles, const FirstEntry* entries,
                 Stream stream) {
  const auto kernel = film.tones != nullptr ? walk_rays<Compositing> : walk_rays<Integrating>;
  kernel<<<blocks_for(tiles), block_rays, 0, stream>>>(frame, film, tiles.first, entries);
}

}  // namespace yoke::detail::rays
