// Plain integers that many threads use at once, on either processor. Nothing else is ordered by these.
#pragma once

#include <type_traits>

#include "yoke/core/config.hpp"

namespace yoke::detail::relaxed {

template <class T>
YOKE_HD T load(const T* place) {
#ifdef __CUDA_ARCH__
  return *static_cast<const volatile T*>(place);
#else
  return __atomic_load_n(place, __ATOMIC_RELAXED);
#endif
}

template <class T>
YOKE_HD void store(T* place, T value) {
#ifdef __CUDA_ARCH__
  *static_cast<volatile T*>(place) = value;
#else
  __atomic_store_n(place, value, __ATOMIC_RELAXED);
#endif
}

/// Returns the value before. A GPU does it in one access. The CPU takes two, and another thread may come
/// between.
template <class T>
YOKE_HD T overwrite(T* place, T value) {
#ifdef __CUDA_ARCH__
  using Bits = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;
  return static_cast<T>(atomicExch(reinterpret_cast<Bits*>(place), static_cast<Bits>(value)));
#else
  const T before = load(place);
  store(place, value);
  return before;
#endif
}

/// Returns whether the place held `expected`.
template <class T>
YOKE_HD bool replace(T* place, T expected, T value) {
#ifdef __CUDA_ARCH__
  return atomicCAS(place, expected, value) == expected;
#else
  return __atomic_compare_exchange_n(place, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
#endif
}

template <class T>
YOKE_HD void set_bits(T* place, T bits) {
#ifdef __CUDA_ARCH__
  atomicOr(place, bits);
#else
  __atomic_fetch_or(place, bits, __ATOMIC_RELAXED);
#endif
}

/// What a GPU can add to.
using Counter = unsigned long long;

/// Returns the value before.
YOKE_HD Counter add(Counter* place, Counter amount) {  // NOLINT(readability-non-const-parameter)
#ifdef __CUDA_ARCH__
  return atomicAdd(place, amount);
#else
  return __atomic_fetch_add(place, amount, __ATOMIC_RELAXED);
#endif
}

}  // namespace yoke::detail::relaxed
