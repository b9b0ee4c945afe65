// Linked in place of cuda.cpp and nvtx.cpp when there is no CUDA toolkit.
#include "runtime/accelerator.hpp"
#include "runtime/nvtx.hpp"

namespace yoke::detail {

bool is_built_with_cuda() { return false; }

Accelerators find_gpus(const ContextOptions& /*options*/) {
  return {{}, "this yoke was built without CUDA; put nvcc on the PATH and build it in a fresh folder"};
}

void push_range(const char* /*name*/) {}
void pop_range() {}

}  // namespace yoke::detail
