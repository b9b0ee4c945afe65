// In a build without CUDA, this stands for cuda.cu.
#include "jobs/arrays/no_cuda.hpp"

#include "jobs/raycast/kernels.hpp"

namespace yoke::detail::rays {

void launch_projection(const Frame& /*frame*/, Stream /*stream*/) { refuse(); }

void launch_counting(const Frame& /*frame*/, Index* /*total*/, Stream /*stream*/) { refuse(); }

void launch_listing(const Frame& /*frame*/, Candidate* /*spare*/, Stream /*stream*/) { refuse(); }

void launch_entries(const Frame& /*frame*/, Interval /*tiles*/, FirstEntry* /*entries*/, Stream /*stream*/) {
  refuse();
}

void launch_walk(const Frame& /*frame*/, const Film& /*film*/, Interval /*tiles*/,
                 const FirstEntry* /*entries*/, Stream /*stream*/) {
  refuse();
}

}  // namespace yoke::detail::rays
