// How a call's parameters reach a recurrence that was written in Python.
#pragma once

#include "yoke/core/config.hpp"

namespace yoke::python {

union Parameter {
  Index whole;
  double real;
};

/// An array of any size, of which each kind of device has a copy.
struct LookupTable {
  const void* on_host;
  const void* on_gpu;

  template <class T>
  YOKE_HD T at(int place) const {
#ifdef __CUDA_ARCH__
    return __ldg(static_cast<const T*>(on_gpu) + place);
#else
    return static_cast<const T*>(on_host)[place];
#endif
  }
};

}  // namespace yoke::python
