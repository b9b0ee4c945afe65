// Attributes that compile a CPU kernel's entry point for one instruction set. They are for yoke's own use.
#pragma once

// `flatten` pulls the whole kernel and the user's rule into the entry point, and so into its instruction set.
// At -O2, g++ would leave most of these loops scalar.
#if defined(__GNUC__) && !defined(__clang__) && defined(__OPTIMIZE__)
#define YOKE_ENTRY __attribute__((flatten, optimize("O3", "fp-contract=off", "no-trapping-math")))
#else
#define YOKE_ENTRY __attribute__((flatten))
#endif

#if !defined(__x86_64__)
#define YOKE_AVX2
#define YOKE_AVX512
#elif defined(__clang__)
#define YOKE_AVX2 __attribute__((target("avx2,fma,bmi2")))
#define YOKE_AVX512 \
  __attribute__((target("avx512f,avx512bw,avx512vl,avx512dq,fma,bmi2"), min_vector_width(512)))
#else
#define YOKE_AVX2 __attribute__((target("avx2,fma,bmi2")))
#define YOKE_AVX512 \
  __attribute__((target("avx512f,avx512bw,avx512vl,avx512dq,fma,bmi2,prefer-vector-width=512")))
#endif
