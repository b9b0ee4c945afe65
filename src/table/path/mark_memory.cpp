#include "table/path/mark_memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>

#include "yoke/core/math.hpp"

namespace yoke::detail {
namespace {

constexpr Index large_page = Index{2} << 20;
constexpr Index most_idle_bytes = Index{32} << 20;
// A larger block would not be kept for reuse, and locking it takes longer than staging it.
constexpr Index most_page_locked_bytes = Index{224} << 20;
constexpr std::align_val_t alignment{64};

// On the whole large pages of a block. It is only advice, so a kernel that does not know it may refuse.
void advise(void* block, Index bytes, int advice) {
  const Index skipped = large_page - static_cast<Index>(reinterpret_cast<std::uintptr_t>(block) % large_page);
  madvise(static_cast<char*>(block) + skipped,
          static_cast<std::size_t>((bytes - skipped) / large_page * large_page), advice);
}

}  // namespace

MarkMemory::MarkMemory(Runtime& runtime, Index budget)
    : runtime_(runtime),
      small_blocks_({[](Index bytes) { return ::operator new(static_cast<std::size_t>(bytes), alignment); },
                     [](void* block) { ::operator delete(block, alignment); }},
                    highest<Index> / 2, std::clamp<Index>(budget / 16, 0, most_idle_bytes)) {}

std::shared_ptr<void> MarkMemory::take(Index bytes, Location writer) {
  if (!writer.is_host() && bytes <= most_page_locked_bytes)
    return runtime_.owner(writer).allocate_page_locked(bytes);
  if (bytes <= 2 * large_page) return small_blocks_.take(bytes);
  std::shared_ptr<void> block = allocate_host(bytes);
  advise(block.get(), bytes, MADV_HUGEPAGE);
#ifdef MADV_POPULATE_WRITE
  if (!writer.is_host()) {  // an idle thread can touch it while the GPU computes
    runtime_.cpu().offer([weak = std::weak_ptr(block), bytes] {
      if (const auto held = weak.lock()) advise(held.get(), bytes, MADV_POPULATE_WRITE);
    });
  }
#endif
  return block;
}

}  // namespace yoke::detail
