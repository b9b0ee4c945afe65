#include "runtime/nvtx.hpp"

#include <nvtx3/nvToolsExt.h>

namespace yoke::detail {

void push_range(const char* name) { nvtxRangePushA(name); }
void pop_range() { nvtxRangePop(); }

}  // namespace yoke::detail
