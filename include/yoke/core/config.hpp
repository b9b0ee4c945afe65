// What kernel headers need from the compiler and the standard library.
//
// Kernel headers include this and nothing else from outside yoke: NVRTC has no standard library, and
// `yoke::detail::stdlib` names whichever library is there.
#pragma once

#ifdef __CUDACC_RTC__
#include "yoke/core/bare_library.hpp"
#else
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>
#include <utility>
#endif

/// Marks a function of a recurrence: it is compiled for both processors, and always inlined.
#ifdef __CUDACC__
#define YOKE_HD __host__ __device__ __forceinline__
#else
#define YOKE_HD inline __attribute__((always_inline))
#endif

// Where GPU code calls a host function, nvcc would only warn, and leave the whole rule out of the kernel.
#if defined(__NVCC__) && !defined(__CUDACC_RTC__)
#pragma nv_diag_error 20011, 20013, 20014, 20015
#endif

// Goes before a YOKE_HD template that host code gives a host function to call.
#if defined(__NVCC__) && !defined(__CUDACC_RTC__)
#define YOKE_MAY_CALL_HOST _Pragma("nv_exec_check_disable")
#else
#define YOKE_MAY_CALL_HOST
#endif

namespace yoke {

namespace detail {
#ifdef __CUDACC_RTC__
namespace stdlib = bare;
#else
namespace stdlib = ::std;
#endif
}  // namespace detail

/// Every size and index at an interface.
using Index = detail::stdlib::int64_t;

}  // namespace yoke
