// Advice to the system on large blocks of host memory.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>

namespace yoke::detail {

/// For the huge pages that lie wholly in the memory.
inline void advise_on_huge_pages(void* memory, std::size_t size, int advice) {
  constexpr std::size_t page = 2 << 20;
  if (std::align(page, page, memory, size) != nullptr) ::madvise(memory, size / page * page, advice);
}

/// For memory that is about to be filled. Small pages cost more than the filling itself.
inline void prefer_huge_pages(void* memory, std::size_t size) {
  advise_on_huge_pages(memory, size, MADV_HUGEPAGE);
}

/// Gives them back to the system, and so loses their content.
inline void discard_huge_pages(void* memory, std::size_t size) {
  advise_on_huge_pages(memory, size, MADV_DONTNEED);
}

}  // namespace yoke::detail
