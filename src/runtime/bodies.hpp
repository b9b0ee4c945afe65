// Which of a user's bodies a device runs.
#pragma once

#include "runtime/runtime.hpp"
#include "yoke/runtime/uses.hpp"

namespace yoke::detail {

inline const RawBody& accelerator_body(const Runtime& runtime, const RawBodies& bodies) {
  return runtime.uses_test_devices() ? bodies.test : bodies.gpu;
}

inline const char* why_no_accelerator_body(const Runtime& runtime) {
  return runtime.uses_test_devices() ? "there is no body for a test device"
                                     : "there is no GPU body (each_item makes one only under nvcc)";
}

}  // namespace yoke::detail
