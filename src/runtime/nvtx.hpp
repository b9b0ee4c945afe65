// Named ranges for NVIDIA's profilers. Without one attached they cost a few nanoseconds, and start nothing.
#pragma once

namespace yoke::detail {

void push_range(const char* name);
void pop_range();

class NvtxRange {
 public:
  explicit NvtxRange(const char* name) { push_range(name); }
  NvtxRange(const NvtxRange&) = delete;
  NvtxRange& operator=(const NvtxRange&) = delete;
  ~NvtxRange() { pop_range(); }
};

}  // namespace yoke::detail
