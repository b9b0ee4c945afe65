// CPU kernels that are written once over vectors, and compiled for each instruction set.
// Vectors go by reference here, since their way of being passed depends on the instruction set.
#pragma once

#include <cstring>

#include "yoke/core/math.hpp"
#include "yoke/core/targets.hpp"
#include "yoke/runtime/context.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace yoke::detail {

template <class T, int Bytes>
struct VectorOf {
  using Type [[gnu::vector_size(Bytes)]] = T;
};
template <class T, int Bytes>
using Vector = typename VectorOf<T, Bytes>::Type;

template <class V>
void load(V& vector, const void* from) {
  std::memcpy(&vector, from, sizeof vector);
}

template <class V>
void store(void* to, const V& vector) {
  std::memcpy(to, &vector, sizeof vector);
}

/// Writes around the cache, which saves reading the line first. Both are multiples of 16. The thread must
/// call `finish_streaming` before another reads it.
inline void stream(void* to, const void* from, std::size_t bytes) {
#ifdef __x86_64__
  for (std::size_t k = 0; k < bytes / 16; ++k)
    _mm_stream_si128(static_cast<__m128i*>(to) + k, _mm_loadu_si128(static_cast<const __m128i*>(from) + k));
#else
  std::memcpy(to, from, bytes);
#endif
}

inline void finish_streaming() {
#ifdef __x86_64__
  _mm_sfence();
#endif
}

/// An output so large would not stay in the cache anyway.
inline constexpr Index least_streamed_bytes = Index{16} << 20;

/// What an instruction set can do with floats, beyond the operators.
struct Baseline {
  static constexpr int lanes = 4, registers = 16;
  using Floats = Vector<float, 16>;

  static void add_product(Floats& sum, const Floats& a, const Floats& b) {
    for (int k = 0; k < lanes; ++k) sum[k] = yoke::fma(a[k], b[k], sum[k]);
  }
  static void spread(Floats& all, float value) { all = Floats{value, value, value, value}; }
};

#ifdef __x86_64__
struct Avx2 {
  static constexpr int lanes = 8, registers = 16;
  using Floats = Vector<float, 32>;

  YOKE_AVX2 static void add_product(Floats& sum, const Floats& a, const Floats& b) {
    sum = _mm256_fmadd_ps(a, b, sum);
  }
  YOKE_AVX2 static void spread(Floats& all, float value) { all = _mm256_set1_ps(value); }
};

struct Avx512 {
  static constexpr int lanes = 16, registers = 32;
  using Floats = Vector<float, 64>;

  YOKE_AVX512 static void add_product(Floats& sum, const Floats& a, const Floats& b) {
    sum = _mm512_fmadd_ps(a, b, sum);
  }
  YOKE_AVX512 static void spread(Floats& all, float value) { all = _mm512_set1_ps(value); }
};
#else
using Avx2 = Baseline;
using Avx512 = Baseline;
#endif

template <class Kernel>
YOKE_ENTRY auto with_baseline(const Kernel& kernel) {
  return kernel(Baseline{});
}
template <class Kernel>
YOKE_ENTRY YOKE_AVX2 auto with_avx2(const Kernel& kernel) {
  return kernel(Avx2{});
}
template <class Kernel>
YOKE_ENTRY YOKE_AVX512 auto with_avx512(const Kernel& kernel) {
  return kernel(Avx512{});
}

/// Calls `kernel` with one of the three structs above. All that it calls is compiled into it.
template <class Kernel>
auto with_isa(Isa isa, const Kernel& kernel) {
  return isa == Isa::avx512 ? with_avx512(kernel)
         : isa == Isa::avx2 ? with_avx2(kernel)
                            : with_baseline(kernel);
}

}  // namespace yoke::detail
