// For the files that stand for the .cu files in a build without CUDA.
#pragma once

#include "yoke/core/error.hpp"

namespace yoke::detail {

[[noreturn]] inline void refuse() { throw DeviceError("this yoke was built without CUDA"); }

}  // namespace yoke::detail
