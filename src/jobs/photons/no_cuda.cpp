// In a build without CUDA, this stands for cuda.cu.
#include "jobs/arrays/no_cuda.hpp"

#include "jobs/photons/scene.hpp"

namespace yoke::detail::photons {

void launch_photons(const Scene& /*scene*/, const Medium* /*media*/, Interval /*numbers*/, Sum* /*sums*/,
                    int /*processors*/, Stream /*stream*/) {
  refuse();
}

}  // namespace yoke::detail::photons
